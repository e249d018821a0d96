#include "run/heap/unknown.h"

#include "base/hash.h"
#include "run/heap/object.h"

Value unknown_new(Heap *heap, Types types, uint64_t seed) {
  Unknown *unknown = arena_reserve(heap->arena, sizeof *unknown);
  *unknown = (Unknown){.seed = seed,
                       .resolved = HOLE,
                       .low = -INFINITY,
                       .high = INFINITY,
                       .origin = NONE,
                       .epoch = heap->epoch,
                       .types = (uint16_t)types};
  return unknown_value(unknown);
}

void unknown_touch(Heap *heap, Unknown *unknown) {
  if (unknown->epoch == heap->epoch) return;
  heap_save(heap, unknown, sizeof *unknown);
  unknown->epoch = heap->epoch;
}

void unknown_resolve(Heap *heap, Unknown *unknown, Value value) {
  value = resolved(value);
  if (value_is(value, unknown_value(unknown))) return;
  unknown_touch(heap, unknown);
  unknown->resolved = value;
}

void unknown_narrow(Heap *heap, Unknown *unknown, Types types) {
  uint16_t left = unknown->types & types;
  if (left == 0 || left == unknown->types) return;
  unknown_touch(heap, unknown);
  unknown->types = left;
  if (left == TYPE_UNDEFINED) unknown->resolved = UNDEFINED;
  if (left == TYPE_NULL) unknown->resolved = NULL_VALUE;
}

Types types_of_known(Value value) {
  if (is_object(value)) {
    ObjectKind kind = as_object(value)->kind;
    return kind == OBJECT_FUNCTION ? TYPE_FUNCTION : kind == OBJECT_ARRAY ? TYPE_ARRAY : TYPE_OBJECT;
  }
  if (is_number(value)) return is_smi(value) ? TYPE_SMI : TYPE_DOUBLE;
  if (is_string(value)) return TYPE_STRING;
  if (is_symbol(value)) return TYPE_SYMBOL;
  if (is_boolean(value)) return TYPE_BOOLEAN;
  return value_is(value, NULL_VALUE) ? TYPE_NULL : TYPE_UNDEFINED;
}

Representation representation_of(const Heap *heap, Value value) {
  value = resolved(value);
  if (is_number(value)) return is_target_smi(heap, value) ? REPRESENTATION_SMI : REPRESENTATION_DOUBLE;
  if (!is_unknown(value)) return REPRESENTATION_HEAP_OBJECT;
  Types types = as_unknown(value)->types;
  if (types == TYPE_SMI) return REPRESENTATION_SMI;
  if (types == TYPE_DOUBLE) return REPRESENTATION_DOUBLE;
  return types & TYPE_NUMBER ? REPRESENTATION_NONE : REPRESENTATION_HEAP_OBJECT;
}

Representation element_representation(const Heap *heap, Value value) {
  bool fits = is_undefined(resolved(value)) && target_traits(heap->facts->target)->doubles_hold_undefined;
  return fits ? REPRESENTATION_UNDEFINED_DOUBLE : representation_of(heap, value);
}

uint64_t seed_of(const Heap *heap, Value value) {
  value = resolved(value);
  if (is_unknown(value)) return as_unknown(value)->seed;
  if (is_string(value)) return string_hash(as_string(value));
  if (is_symbol(value)) return key_info(heap, as_symbol(value))->hash;
  if (!is_object(value)) return hash_mix(0, value.bits);
  const Object *object = as_object(value);
  uint64_t first_key = object->property_count ? key_info(heap, object->properties[0].key)->hash : 0;
  return hash_mix(first_key + object->kind, table_pair(object->property_count, object->length));
}
