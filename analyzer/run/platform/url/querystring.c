// `node:querystring`.
#include "run/builtins/arrays/list.h"
#include "run/interp/reliance.h"
#include "run/platform/url/url.h"

static Value unescaped(Vm *vm, Text text, bool plus_is_space) {
  return decode_raw(vm, percent_decode(vm, text, plus_is_space), ENCODING_UTF8);
}

// The text's length if the mark is not there.
static uint32_t find_mark(Text text, Text mark) {
  uint32_t at = text_find(text, mark);
  return at == NONE ? text.length : at;
}

Values query_split(Vm *vm, Text query, Text separator, Text equals) {
  Values items = {0};
  for (uint32_t start = 0, end; start < query.length && vm_tick(vm, 1); start = end + separator.length) {
    end = start + find_mark(text_part(query, start, query.length), separator);
    if (end == start) continue;
    Text pair = text_part(query, start, end);
    uint32_t middle = find_mark(pair, equals), after = clamp_position(middle + equals.length, pair.length);
    vec_push(vm->heap.arena, &items, unescaped(vm, text_part(pair, 0, middle), true));
    vec_push(vm->heap.arena, &items, unescaped(vm, text_part(pair, after, pair.length), true));
  }
  return items;
}

// The separator and the sign of equality, from the second argument on. False if one is unknown.
static bool read_marks(Vm *vm, const Call *call, Text marks[2]) {
  for (uint32_t i = 0; i < 2; i++) {
    marks[i] = text_of("");
    if (!is_nullish(argument(call, i + 1)) && !known_text(vm, argument(call, i + 1), &marks[i])) return false;
    if (!marks[i].length) marks[i] = text_of(i ? "=" : "&");
  }
  return true;
}

static Value parse(Vm *vm, const Call *call) {
  Text query = text_of(""), marks[2];
  bool is_text = types_of(argument(call, 0)) & TYPE_STRING;
  if (!read_marks(vm, call, marks) || (is_text && !known_text(vm, argument(call, 0), &query)))
    return vm_unknown_result(vm, call, TYPE_OBJECT);
  Values items = query_split(vm, query, marks[0], marks[1]);
  Object *record = vm_object_create(vm, NULL_VALUE);
  for (uint32_t i = 0; i < items.count; i += 2) {
    Key key = vm_to_key(vm, items.items[i]);
    Value value = items.items[i + 1], present = vm_get(vm, object_value(record), key);
    if (is_kind(present, OBJECT_ARRAY)) {
      object_set_element(&vm->heap, as_object(present), as_object(present)->length, value);
    } else {
      vm_define(vm, record, key, is_undefined(present) ? value : new_pair(vm, present, value),
                STEP_KEYED_STORE);
    }
  }
  return object_value(record);
}

Value querystring_parse(Vm *vm, Value query) { return parse(vm, &(Call){.arguments = &query, .count = 1}); }

// False if it is unknown. What is no string, finite number or boolean adds nothing.
static bool add_escaped(Vm *vm, Buffer *query, Value value) {
  if (is_object(value) || is_nullish(value) || is_symbol(value) ||
      (is_number(value) && !isfinite(as_number(value))))
    return true;
  Text text;
  bool is_known = known_text(vm, value, &text);
  buffer_add_string(query, percent_encode(vm, text, COMPONENT_SET).bytes);
  return is_known;
}

static Value stringify(Vm *vm, const Call *call) {
  Value record = argument(call, 0);
  Text marks[2];
  bool is_known = read_marks(vm, call, marks) && !is_unknown(record) &&
                  !(is_object(record) && (as_object(record)->flags & OBJECT_OPEN));
  if (is_unknown(record)) rely_on_unseen_code(vm, record);
  rely_on_keys(vm, record, RELIES_ON_KEYS);
  KeyVec keys = is_known && is_object(record) ? vm_own_keys(vm, as_object(record), 0) : (KeyVec){0};
  Buffer query = {.arena = vm->heap.arena};
  for (uint32_t i = 0; i < keys.count; i++) {
    Value value = vm_get(vm, record, keys.items[i]);
    Values values = is_kind(value, OBJECT_ARRAY) ? list_as_arguments(vm, value) : (Values){&value, 1, 1};
    for (uint32_t j = 0; j < values.count && charge_characters(vm, marks[0].length + marks[1].length + 16);
         j++) {
      if (query.count) buffer_add(&query, marks[0].bytes, marks[0].length);
      add_escaped(vm, &query, key_to_value(&vm->heap, keys.items[i]));
      buffer_add(&query, marks[1].bytes, marks[1].length);
      is_known &= add_escaped(vm, &query, values.items[j]);
    }
  }
  return is_known ? vm_string(vm, text_built(&query)) : unknown_string_result(vm, call);
}

Value querystring_stringify(Vm *vm, Value record) {
  return stringify(vm, &(Call){.arguments = &record, .count = 1});
}

// The variant says whether it is `unescape`.
static Value escape(Vm *vm, const Call *call) {
  Text text;
  if (!known_text(vm, argument(call, 0), &text)) return unknown_string_result(vm, call);
  return call->variant ? unescaped(vm, text, false) : vm_string(vm, percent_encode(vm, text, COMPONENT_SET));
}

void install_querystring(Vm *vm) {
  static const NativeMethod methods[] = {{"parse", parse, 4, 0},         {"decode", parse, 4, 0},
                                         {"stringify", stringify, 4, 0}, {"encode", stringify, 4, 0},
                                         {"escape", escape, 1, false},   {"unescape", escape, 2, true}};
  install_methods(vm, install_open_object(vm, vm->intrinsics[INTRINSIC_HOST_MODULES], "querystring"), methods,
                  COUNT_OF(methods));
}
