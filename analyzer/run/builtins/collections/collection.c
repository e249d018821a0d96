#include "run/builtins/collections/collection.h"

#include "base/hash.h"
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"

// How many entries are compared with an unknown, from the newest back.
enum { MAX_SCANNED_ENTRIES = 256 };

typedef struct {
  bool has_unknown_keys, is_weak;
} Collection;

// The variant of a constructor or a method says which class it belongs to. An IterationPart lies below that.
enum { PART_MASK = 3, OF_SETS = 4, OF_WEAK = 8 };

bool collection_is_weak(const Object *collection) { return ((const Collection *)collection->data)->is_weak; }

static Object *with_entries(Vm *vm, Object *collection) {
  object_add_data(&vm->heap, collection, sizeof(Collection));
  collection->dict = dict_new(&vm->heap);
  return collection;
}

Object *collection_new(Vm *vm, ObjectKind kind) {
  Object *prototype = vm->intrinsics[kind == OBJECT_MAP ? INTRINSIC_MAP_PROTOTYPE : INTRINSIC_SET_PROTOTYPE];
  return with_entries(vm, vm_new_builtin(vm, kind, prototype, UNDEFINED, HOLEY_ELEMENTS));
}

// The key under which the entry is stored, or HOLE. An unknown key may have been resolved since it went in.
static Value stored_key(Vm *vm, const Object *collection, Value key, bool may_guess) {
  const Dict *dict = collection->dict;
  if (!is_hole(dict_get(dict, key))) return key;
  bool has_unknown_keys = ((const Collection *)collection->data)->has_unknown_keys;
  if (!has_unknown_keys && !(may_guess && is_unknown(key))) return HOLE;

  Candidates candidates = {.wanted = key};
  uint32_t first = dict->count > MAX_SCANNED_ENTRIES ? dict->count - MAX_SCANNED_ENTRIES : 0;
  vm_tick(vm, (dict->count - first) / 16);
  for (uint32_t i = first; i < dict->count; i++) {
    if (is_hole(dict->entries[i].key)) continue;
    Value other = resolved(dict->entries[i].key);
    if (surely_same(other, key)) return dict->entries[i].key;
    if (may_guess) candidates_offer(vm, &candidates, other, i);
  }
  uint32_t position = candidates_settle(vm, &candidates);
  return position == NONE ? HOLE : dict->entries[position].key;
}

Value collection_find(Vm *vm, Object *collection, Value key) {
  Value stored = stored_key(vm, collection, key, true);
  if (!is_hole(stored)) return resolved(dict_get(collection->dict, stored));
  if (!(collection->flags & OBJECT_OPEN)) return HOLE;
  uint64_t seed = hash_mix(seed_of(&vm->heap, key), SALT_MISSING_PART);
  if (!vm_decide(vm, QUESTION_IS_FOUND, seed)) return HOLE;
  Value value = collection->kind == OBJECT_SET ? key : unknown_new(&vm->heap, TYPE_ANY, hash_mix(seed, 1));
  collection_put(vm, collection, key, value);
  return value;
}

void collection_put(Vm *vm, Object *collection, Value key, Value value) {
  if (is_double(key) && as_number(key) == 0) key = smi_value(0);
  Value stored = stored_key(vm, collection, key, false);
  if (is_hole(stored)) stored = key;
  if (is_unknown(stored)) {
    object_touch(&vm->heap, collection);
    ((Collection *)collection->data)->has_unknown_keys = true;
  }
  value_publish(&vm->heap, key);
  value_publish(&vm->heap, value);
  dict_set(&vm->heap, collection->dict, stored, collection->kind == OBJECT_SET ? stored : value);
}

static ObjectKind kind_of_class(int variant) { return variant & OF_SETS ? OBJECT_SET : OBJECT_MAP; }

static Object *receiver(const Call *call) {
  bool fits = is_kind(call->self, kind_of_class(call->variant)) &&
              collection_is_weak(as_object(call->self)) == ((call->variant & OF_WEAK) != 0);
  return fits ? as_object(call->self) : NULL;
}

static Value construct_collection(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  Object *collection = with_entries(vm, new_instance(vm, call, kind_of_class(call->variant), HOLEY_ELEMENTS));
  ((Collection *)collection->data)->is_weak = call->variant & OF_WEAK;
  Value self = object_value(collection);
  if (is_nullish(argument(call, 0))) return self;
  if (is_unknown(argument(call, 0))) object_add_flags(&vm->heap, collection, OBJECT_OPEN);

  bool is_map = collection->kind == OBJECT_MAP;
  Value add = vm_get(vm, self, vm_key(vm, is_map ? "set" : "add"));
  Value iterator = vm_iterate(vm, argument(call, 0));
  for (Value item; vm_next(vm, iterator, &item);) {
    Value entry[] = {item, UNDEFINED};
    for (uint32_t i = 0; is_map && i < 2; i++) entry[i] = vm_get(vm, item, index_key(i));
    vm_call_each(vm, add, self, entry, is_map ? 2 : 1);
  }
  return self;
}

static Value collection_get(Vm *vm, const Call *call) {
  if (!receiver(call)) return wrong_receiver(vm, call, TYPE_ANY);
  Value value = collection_find(vm, receiver(call), argument(call, 0));
  return is_hole(value) ? UNDEFINED : value;
}

static Value collection_has(Vm *vm, const Call *call) {
  if (!receiver(call)) return wrong_receiver(vm, call, TYPE_BOOLEAN);
  return boolean_value(!is_hole(collection_find(vm, receiver(call), argument(call, 0))));
}

static Value collection_set(Vm *vm, const Call *call) {
  if (!receiver(call)) return wrong_receiver(vm, call, TYPE_OBJECT);
  if ((call->variant & OF_WEAK) && !(types_of(argument(call, 0)) & (TYPE_REFERENCE | TYPE_SYMBOL)))
    return vm_fail_brand(vm);
  collection_put(vm, receiver(call), argument(call, 0), argument(call, 1));
  return call->self;
}

static Value collection_delete(Vm *vm, const Call *call) {
  if (!receiver(call)) return wrong_receiver(vm, call, TYPE_BOOLEAN);
  Value stored = stored_key(vm, receiver(call), argument(call, 0), true);
  return boolean_value(!is_hole(stored) && dict_delete(&vm->heap, receiver(call)->dict, stored));
}

static Value collection_clear(Vm *vm, const Call *call) {
  Object *collection = receiver(call);
  if (!collection) return wrong_receiver(vm, call, TYPE_UNDEFINED);
  dict_clear(&vm->heap, collection->dict);
  object_touch(&vm->heap, collection);
  collection->flags &= ~OBJECT_OPEN;
  ((Collection *)collection->data)->has_unknown_keys = false;
  return UNDEFINED;
}

static Value collection_size(Vm *vm, const Call *call) {
  return receiver(call) ? number_value(receiver(call)->dict->size) : wrong_receiver(vm, call, TYPE_SMI);
}

// Moves `*position` past the next live entry.
static bool next_entry(Vm *vm, const Object *collection, uint32_t *position, DictEntry *entry) {
  while (*position < collection->dict->count) {
    *entry = collection->dict->entries[(*position)++];
    if (!is_hole(entry->key)) return true;
    if (*position % 32 == 0 && !vm_tick(vm, 1)) break;
  }
  return false;
}

static Value collection_for_each(Vm *vm, const Call *call) {
  if (!receiver(call)) return wrong_receiver(vm, call, TYPE_UNDEFINED);
  List rounds = {.reach = MAX_LIST_ELEMENTS};
  uint32_t position = 0;
  DictEntry entry;
  for (uint32_t i = 0; next_entry(vm, receiver(call), &position, &entry) && list_goes_on(vm, &rounds, i);
       i++) {
    vm_call_each(vm, argument(call, 0), argument(call, 1), (Value[]){entry.value, entry.key, call->self}, 3);
  }
  return UNDEFINED;
}

static bool step_collection(Vm *vm, IteratorState *state, Value *value) {
  DictEntry entry;
  if (!next_entry(vm, as_object(state->source), &state->position, &entry)) {
    state->position = NONE;
    return false;
  }
  *value = resolved(state->variant == ITERATE_KEYS ? entry.key : entry.value);
  if (state->variant == ITERATE_ENTRIES) *value = new_pair(vm, resolved(entry.key), *value);
  return true;
}

static Value collection_iterate(Vm *vm, const Call *call) {
  if (!receiver(call)) return wrong_receiver(vm, call, TYPE_OBJECT);
  IteratorState state = {.step = step_collection, .source = call->self, .variant = call->variant & PART_MASK};
  return vm_new_iterator(vm, as_object(call->bound), state);
}

static Value map_group_by(Vm *vm, const Call *call) {
  const Dict *groups = group_items(vm, call, false);
  Object *map = collection_new(vm, OBJECT_MAP);
  for (uint32_t i = 0; i < groups->count; i++) {
    collection_put(vm, map, resolved(groups->entries[i].key), groups->entries[i].value);
  }
  return object_value(map);
}

static Object *install_collection(Vm *vm, const char *name, int brand, Object *prototype) {
  const NativeMethod shared[] = {{"delete", collection_delete, 1, brand}, {"has", collection_has, 1, brand}};
  const NativeMethod of_maps[] = {{"get", collection_get, 1, brand}, {"set", collection_set, 2, brand}};
  const NativeMethod add = {"add", collection_set, 1, brand};
  install_methods(vm, prototype, shared, COUNT_OF(shared));
  install_methods(vm, prototype, brand & OF_SETS ? &add : of_maps, brand & OF_SETS ? 1 : COUNT_OF(of_maps));
  install_tag(vm, prototype, name);
  return install_class(vm, &(NativeMethod){name, construct_collection, 0, brand}, prototype);
}

static void install_iteration(Vm *vm, Object *prototype, int brand, const char *iterator_name,
                              const char *by_default) {
  const NativeMethod methods[] = {
      {"clear", collection_clear, 0, brand},
      {"entries", collection_iterate, 0, brand | ITERATE_ENTRIES},
      {"forEach", collection_for_each, 1, brand},
      {"keys", collection_iterate, 0, brand | ITERATE_KEYS},
      {"values", collection_iterate, 0, brand | ITERATE_VALUES},
  };
  const NativeMethod size = {"size", collection_size, 0, brand};
  Object *iterators = install_tagged(vm, iterator_name, vm->intrinsics[INTRINSIC_ITERATOR_PROTOTYPE]);
  install_bound_methods(vm, prototype, methods, COUNT_OF(methods), object_value(iterators));
  install_getters(vm, prototype, &size, 1);
  Value iterate = object_find(prototype, vm_key(vm, by_default).id)->value;
  object_install(&vm->heap, prototype, SYMBOL_ITERATOR, iterate, ATTRIBUTE_DONT_ENUM);
}

void install_collections(Vm *vm) {
  static const NativeMethod group_by = {"groupBy", map_group_by, 2, 0};
  Object *maps = vm->intrinsics[INTRINSIC_MAP_PROTOTYPE];
  Object *sets = vm->intrinsics[INTRINSIC_SET_PROTOTYPE];
  install_methods(vm, install_collection(vm, "Map", 0, maps), &group_by, 1);
  install_iteration(vm, maps, 0, "Map Iterator", "entries");
  install_collection(vm, "Set", OF_SETS, sets);
  install_iteration(vm, sets, OF_SETS, "Set Iterator", "values");
  install_collection(vm, "WeakMap", OF_WEAK, install_object(vm, "WeakMap", NULL));
  install_collection(vm, "WeakSet", OF_SETS | OF_WEAK, install_object(vm, "WeakSet", NULL));
}
