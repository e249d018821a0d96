// Guesses at unknown keys of known objects.
#include "run/policy/guesses.h"
#include "run/policy/policy.h"

static bool is_candidate(const Vm *vm, const Property *property) {
  return !key_info(&vm->heap, property->key)->is_symbol && property->key != NAME_CONSTRUCTOR &&
         property->key != NAME_PROTOTYPE;
}

// The candidate with the highest hash, so that another key in the table changes few choices.
static void pick_name(const Vm *vm, const Object *object, uint64_t seed, uint64_t *best, Key *key) {
  enum { MOST_CANDIDATES = 256 };
  for (uint32_t i = 0; i < object->property_count && i < MOST_CANDIDATES; i++) {
    uint64_t rank = hash_mix(seed, key_info(&vm->heap, object->properties[i].key)->hash);
    if (rank <= *best || !is_candidate(vm, &object->properties[i])) continue;
    *best = rank;
    *key = name_key(object->properties[i].key);
  }
}

Key guess_key(Vm *vm, Object *object, Key unknown, bool is_store) {
  uint64_t seed = hash_mix(unknown.id, path_of(vm)->salt);
  if (object->kind == OBJECT_ARRAY || object->kind == OBJECT_TYPED_ARRAY ||
      object->kind == OBJECT_ARGUMENTS) {
    return index_key(coin_choose(vm, seed, object->length + (is_store && object->kind == OBJECT_ARRAY)));
  }
  Key key = key_invent(&vm->heap, unknown.id);
  if (object_find(object, key.id) || (object->flags & OBJECT_AMBIENT)) return key;
  if (!coin_flip(vm, seed, is_store ? STORE_FINDS_KEY : LOAD_FINDS_KEY)) return key;
  if (object->used > 0 && object->property_count == 0) {
    Key index = index_key(coin_choose(vm, seed, object->length));
    return is_hole(object_get_element(object, index.id)) ? key : index;
  }
  uint64_t best = 0;
  Key found = key;
  pick_name(vm, object, seed, &best, &found);
  // `this[name]()` dispatches to a method.
  for (Value link = object->prototype;
       !is_store && is_object(link) && !(as_object(link)->flags & OBJECT_BUILTIN);
       link = as_object(link)->prototype) {
    pick_name(vm, as_object(link), seed, &best, &found);
  }
  // A store may replace an entry of a table, but never a field of a record.
  return is_store && !key_info(&vm->heap, found.id)->is_invented ? key : found;
}

// The choice holds for the rest of the path.
Key guess_meaning(Vm *vm, const Object *object, Key key, bool is_store) {
  if ((object->flags & (OBJECT_INPUT | OBJECT_AMBIENT)) || object->kind != OBJECT_PLAIN ||
      object_find(object, key.id))
    return key;
  uint32_t meaning = table_get(&path_of(vm)->meanings, key.id);
  if (meaning != NONE) return name_key(meaning);
  uint64_t seed = hash_mix(key_info(&vm->heap, key.id)->hash, path_of(vm)->salt), best = 0;
  if (is_store || !coin_flip_biased(vm, seed, NAME_MEANS_KEY)) return key;
  Key found = key;
  for (Value link = object_value(object); is_object(link) && !(as_object(link)->flags & OBJECT_BUILTIN);
       link = as_object(link)->prototype) {
    pick_name(vm, as_object(link), seed, &best, &found);
  }
  if (key_info(&vm->heap, found.id)->is_invented) return key;
  table_set(vm->heap.arena, &path_of(vm)->meanings, key.id, found.id);
  return found;
}

void guess_options(Vm *vm, Object *target, Unknown *source) {
  enum { MOST_DEFAULTS = 64 };
  for (uint32_t i = 0; i < target->property_count && i < MOST_DEFAULTS; i++) {
    const Property *property = &target->properties[i];
    Key key = name_key(property->key);
    if (property->attributes || property->is_accessor || is_object(property->value) ||
        is_unknown(property->value))
      continue;
    if (hash_fraction(hash_mix(hash_mix(source->seed, key_info(&vm->heap, key.id)->hash),
                               path_of(vm)->salt)) >= OVERRIDES_DEFAULT)
      continue;
    Value value = opaque_get(vm, source, key);
    Types types = is_nullish(property->value) ? TYPE_ANY & ~TYPE_NULLISH : types_of(property->value);
    if (is_unknown(value)) unknown_narrow(&vm->heap, as_unknown(value), types);
    object_overwrite(&vm->heap, target, property, value);
  }
}
