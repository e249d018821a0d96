// URLSearchParams and Headers: lists of names and values. Headers have their names in lower case and in
// order, and one value for each name but `set-cookie`.
#include "run/interp/reliance.h"
#include "run/platform/url/url.h"

static const char PAIRS_BRAND[] = "Pairs";

typedef struct {
  const void *brand;
  Values items; // Names and values in turn. They are replaced, never changed.
  Value url;    // The URL whose query they are, or undefined.
  Value rest;   // An unknown, if there may be more of them.
  bool is_headers;
} Pairs;

static Pairs *pairs_of(Vm *vm, Value value) {
  Pairs *pairs = is_object(value) ? branded_data(as_object(value), PAIRS_BRAND) : NULL;
  if (!pairs || !vm_tick(vm, pairs->items.count / 16)) return NULL;
  object_touch(&vm->heap, as_object(value));
  return pairs;
}

static Pairs *add_pairs(Vm *vm, Object *object) {
  Pairs *pairs = object_add_data(&vm->heap, object, sizeof *pairs);
  pairs->brand = PAIRS_BRAND;
  return pairs;
}

static void admit_unknown(Vm *vm, Pairs *pairs, Value cause) {
  pairs->rest = unknown_new(&vm->heap, TYPE_OBJECT, seed_of(&vm->heap, cause));
}

static void read_query(Vm *vm, Pairs *pairs, Value query, bool may_have_mark) {
  Text text;
  pairs->rest = UNDEFINED;
  if (!known_text(vm, query, &text)) admit_unknown(vm, pairs, query);
  pairs->items = query_split(vm, text_part(text, may_have_mark && *text.bytes == '?', text.length),
                             text_of("&"), text_of("="));
}

Value search_params_new(Vm *vm, Value url) {
  Object *params = vm_new_builtin(vm, OBJECT_HOST, vm->intrinsics[INTRINSIC_SEARCH_PARAMS_PROTOTYPE],
                                  UNDEFINED, HOLEY_ELEMENTS);
  add_pairs(vm, params)->url = url;
  return object_value(params);
}

void search_params_reset(Vm *vm, Value params, Value query) {
  Pairs *pairs = pairs_of(vm, params);
  if (pairs) read_query(vm, pairs, query, false);
}

static Value serialised(Vm *vm, const Pairs *pairs) {
  Buffer query = {.arena = vm->heap.arena};
  bool is_known = is_undefined(pairs->rest);
  for (uint32_t i = 0; i < pairs->items.count; i++) {
    Text text;
    is_known &= known_text(vm, pairs->items.items[i], &text);
    if (i > 0) buffer_add_char(&query, i % 2 ? '=' : '&');
    // All of the set but the space, which is its first.
    text = percent_encode(vm, text, &(COMPONENT_SET "!'()~")[1]);
    for (uint32_t at = 0; at < text.length; at++)
      buffer_add_char(&query, (char)(text.bytes[at] == ' ' ? '+' : text.bytes[at]));
  }
  return is_known ? vm_string(vm, text_built(&query))
                  : unknown_new(&vm->heap, TYPE_STRING, hash_mix(query.count, TYPE_STRING));
}

static Value name_of(Vm *vm, const Pairs *pairs, Value given) {
  Text text;
  return pairs->is_headers && known_text(vm, given, &text) ? vm_string(vm, text_lowered(vm, text))
                                                           : vm_to_string(vm, given);
}

// NONE if there is none.
static uint32_t find_name(const Pairs *pairs, Value name, uint32_t start) {
  for (uint32_t i = start; i < pairs->items.count; i += 2)
    if (surely_same(pairs->items.items[i], name)) return i;
  return NONE;
}

static bool comes_after(Value left, Value right) {
  return is_string(left) && is_string(right) && string_compare(as_string(left), as_string(right)) > 0;
}

static void insert(Vm *vm, Pairs *pairs, uint32_t at, Value name, Value value) {
  if (!vm_tick(vm, pairs->items.count / 16)) return;
  Values items = {.items = ARENA_ARRAY(vm->heap.arena, Value, pairs->items.count + 2)};
  for (uint32_t i = 0; i < pairs->items.count; i++) items.items[i < at ? i : i + 2] = pairs->items.items[i];
  items.items[at] = name;
  items.items[at + 1] = value;
  items.count = items.capacity = pairs->items.count + 2;
  pairs->items = items;
}

// `value` is HOLE for any.
static void remove_all(Vm *vm, Pairs *pairs, Value name, Value value) {
  Values kept = {0};
  for (uint32_t i = 0; i < pairs->items.count; i++) {
    const Value *pair = pairs->items.items + i - i % 2;
    if (!surely_same(pair[0], name) || (!is_hole(value) && !surely_same(pair[1], value)))
      vec_push(vm->heap.arena, &kept, pairs->items.items[i]);
  }
  pairs->items = kept;
}

static uint32_t sorted_place(const Pairs *pairs, Value name) {
  uint32_t at = pairs->items.count;
  while (at > 0 && comes_after(pairs->items.items[at - 2], name)) at -= 2;
  return at;
}

static Value joined(Vm *vm, Value first, Value second) {
  return vm_concat(vm, vm_concat(vm, first, name_value(vm, ", ")), second);
}

static void append(Vm *vm, Pairs *pairs, Value name, Value value) {
  name = name_of(vm, pairs, name);
  value = vm_to_string(vm, value);
  if (is_unknown(name)) admit_unknown(vm, pairs, name);
  uint32_t found = find_name(pairs, name, 0);
  if (pairs->is_headers && found != NONE && !surely_same(name, name_value(vm, "set-cookie"))) {
    value = joined(vm, pairs->items.items[found + 1], value);
    remove_all(vm, pairs, name, HOLE);
  }
  insert(vm, pairs, pairs->is_headers ? sorted_place(pairs, name) : pairs->items.count, name, value);
}

static void append_all(Vm *vm, Pairs *pairs, Value source) {
  if (!is_nullish(vm_get(vm, source, name_key(SYMBOL_ITERATOR)))) {
    Value iterator = vm_iterate(vm, source);
    for (Value pair; vm_next(vm, iterator, &pair);) {
      Value name = vm_get(vm, pair, index_key(0));
      append(vm, pairs, name, vm_get(vm, pair, index_key(1)));
    }
    return;
  }
  rely_on_keys(vm, source, RELIES_ON_KEYS);
  KeyVec keys = vm_own_keys(vm, as_object(source), 0);
  for (uint32_t i = 0; i < keys.count && vm_tick(vm, 1); i++)
    append(vm, pairs, key_to_value(&vm->heap, keys.items[i]), vm_get(vm, source, keys.items[i]));
}

// The variant says whether they are headers.
static Value construct_pairs(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  Object *object = new_instance(vm, call, OBJECT_HOST, HOLEY_ELEMENTS);
  Pairs *pairs = add_pairs(vm, object);
  pairs->is_headers = call->variant;
  Value source = argument(call, 0);
  if (is_unknown(source)) rely_on_unseen_code(vm, source);
  if (is_object(source)) append_all(vm, pairs, source);
  if (!is_object(source) && !is_nullish(source)) read_query(vm, pairs, source, true);
  if (is_object(source) && (as_object(source)->flags & OBJECT_OPEN)) admit_unknown(vm, pairs, source);
  return object_value(object);
}

typedef enum { APPEND, SET, DELETE, SORT } Change;

static Value change_pairs(Vm *vm, const Call *call) {
  Pairs *pairs = pairs_of(vm, call->self);
  if (!pairs) return wrong_receiver(vm, call, TYPE_UNDEFINED);
  Value name = name_of(vm, pairs, argument(call, 0)), value = vm_to_string(vm, argument(call, 1));
  uint32_t found = find_name(pairs, name, 0);
  if (call->variant == SORT) {
    Values items = pairs->items;
    pairs->items = (Values){0};
    for (uint32_t i = 0; i < items.count; i += 2)
      insert(vm, pairs, sorted_place(pairs, items.items[i]), items.items[i], items.items[i + 1]);
  } else if (call->variant == DELETE) {
    remove_all(vm, pairs, name, is_undefined(argument(call, 1)) ? HOLE : value);
  } else if (call->variant == SET && found != NONE) {
    remove_all(vm, pairs, name, HOLE);
    insert(vm, pairs, found, name, value);
  } else {
    append(vm, pairs, name, value);
  }
  if (is_object(pairs->url)) url_update_query(vm, pairs->url, serialised(vm, pairs));
  return UNDEFINED;
}

typedef enum { GET, GET_ALL, GET_COOKIES, HAS, SIZE, TO_STRING } Query;

static Values values_named(Vm *vm, const Pairs *pairs, Value name) {
  Values found = {0};
  for (uint32_t at = find_name(pairs, name, 0); at != NONE; at = find_name(pairs, name, at + 2))
    vec_push(vm->heap.arena, &found, pairs->items.items[at + 1]);
  return found;
}

static Value query_pairs(Vm *vm, const Call *call) {
  static const Types results[] = {
      TYPE_STRING | TYPE_NULL, TYPE_ARRAY, TYPE_ARRAY, TYPE_BOOLEAN, TYPE_SMI, TYPE_STRING};
  const Pairs *pairs = pairs_of(vm, call->self);
  if (!pairs) return wrong_receiver(vm, call, results[call->variant]);
  if (call->variant == TO_STRING) return serialised(vm, pairs);
  Value name =
      call->variant == GET_COOKIES ? name_value(vm, "set-cookie") : name_of(vm, pairs, argument(call, 0));
  Values found = values_named(vm, pairs, name);
  if (found.count == 0 && (is_unknown(pairs->rest) || is_unknown(name)))
    return unknown_new(&vm->heap, results[call->variant],
                       hash_mix(seed_of(&vm->heap, pairs->rest), vm_call_seed(vm, call)));
  if (call->variant == SIZE) return number_value(pairs->items.count / 2.0);
  if (call->variant == GET_ALL || call->variant == GET_COOKIES)
    return object_value(vm_new_array(vm, found.items, found.count, PACKED_SMI_ELEMENTS));
  if (call->variant == HAS) {
    Value wanted = is_undefined(argument(call, 1)) ? HOLE : vm_to_string(vm, argument(call, 1));
    bool has = false;
    for (uint32_t i = 0; i < found.count; i++) has |= is_hole(wanted) || surely_same(found.items[i], wanted);
    return boolean_value(has);
  }
  for (uint32_t i = 1; pairs->is_headers && i < found.count; i++)
    found.items[0] = joined(vm, found.items[0], found.items[i]);
  return found.count ? found.items[0] : NULL_VALUE;
}

// One more, of unknown strings, stands for those that are not known.
static bool pair_at(Vm *vm, Value object, uint32_t index, Value pair[2]) {
  const Pairs *pairs = branded_data(as_object(object), PAIRS_BRAND);
  uint32_t count = pairs->items.count / 2;
  if (index >= count + is_unknown(pairs->rest)) return false;
  for (uint32_t i = 0; i < 2; i++) {
    pair[i] = index < count
                  ? pairs->items.items[2 * index + i]
                  : unknown_new(&vm->heap, TYPE_STRING, hash_mix(seed_of(&vm->heap, pairs->rest), i));
  }
  return true;
}

static bool next_pair(Vm *vm, IteratorState *state, Value *value) {
  Value pair[2];
  if (!pair_at(vm, state->source, state->position, pair)) return false;
  state->position++;
  *value = state->variant == ITERATE_ENTRIES ? new_pair(vm, pair[0], pair[1])
                                             : pair[state->variant == ITERATE_VALUES];
  return true;
}

static Value iterate_pairs(Vm *vm, const Call *call) {
  if (!pairs_of(vm, call->self)) return wrong_receiver(vm, call, TYPE_OBJECT);
  return vm_new_iterator(vm, vm->intrinsics[INTRINSIC_ITERATOR_PROTOTYPE],
                         (IteratorState){.step = next_pair, .source = call->self, .variant = call->variant});
}

static Value visit_pairs(Vm *vm, const Call *call) {
  if (!pairs_of(vm, call->self)) return wrong_receiver(vm, call, TYPE_UNDEFINED);
  Value pair[2];
  for (uint32_t i = 0; vm_tick(vm, 1) && pair_at(vm, call->self, i, pair); i++)
    vm_call_each(vm, argument(call, 0), argument(call, 1), (Value[]){pair[1], pair[0], call->self}, 3);
  return UNDEFINED;
}

static void install_pairs(Vm *vm, const char *name, Object *prototype, bool is_headers) {
  static const NativeMethod methods[] = {
      {"append", change_pairs, 2, APPEND},
      {"set", change_pairs, 2, SET},
      {"delete", change_pairs, 1, DELETE},
      {"get", query_pairs, 1, GET},
      {"has", query_pairs, 1, HAS},
      {"forEach", visit_pairs, 1, 0},
      {"keys", iterate_pairs, 0, ITERATE_KEYS},
      {"values", iterate_pairs, 0, ITERATE_VALUES},
      {"entries", iterate_pairs, 0, ITERATE_ENTRIES},
      {"Symbol(Symbol.iterator)", iterate_pairs, 0, ITERATE_ENTRIES},
  };
  install_class(vm, &(NativeMethod){name, construct_pairs, 0, is_headers}, prototype);
  install_tag(vm, prototype, name);
  install_methods(vm, prototype, methods, COUNT_OF(methods));
}

void install_search_params(Vm *vm) {
  static const NativeMethod methods[] = {{"getAll", query_pairs, 1, GET_ALL},
                                         {"sort", change_pairs, 0, SORT},
                                         {"toString", query_pairs, 0, TO_STRING}};
  Object *prototype = vm->intrinsics[INTRINSIC_SEARCH_PARAMS_PROTOTYPE];
  install_pairs(vm, "URLSearchParams", prototype, false);
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_getters(vm, prototype, &(NativeMethod){"size", query_pairs, 0, SIZE}, 1);
}

void install_headers(Vm *vm) {
  Object *prototype = install_object(vm, "Headers", NULL);
  install_pairs(vm, "Headers", prototype, true);
  install_methods(vm, prototype, &(NativeMethod){"getSetCookie", query_pairs, 0, GET_COOKIES}, 1);
}
