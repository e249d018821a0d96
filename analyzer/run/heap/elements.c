// An object's indexed properties. Near indices go in a vector and far ones in a table, whatever kind V8 gives
// them.
#include "run/heap/bytes.h"

enum { FARTHEST_GAP = 4096 };

static bool is_collection(const Object *object) {
  return object->kind == OBJECT_MAP || object->kind == OBJECT_SET;
}

Value object_get_far_element(const Object *object, uint32_t index) {
  if (object->kind == OBJECT_TYPED_ARRAY && index < object->length)
    return bytes_load_known(typed_array_element(object, index), object->elements_kind, false);
  return object->dict && !is_collection(object) ? dict_get(object->dict, number_value(index)) : HOLE;
}

static void reallocate(Heap *heap, Object *object, uint32_t size) {
  Value *elements = ARENA_ARRAY(heap->arena, Value, size);
  if (object->allocated) memcpy(elements, object->elements, object->allocated * sizeof(Value));
  for (uint32_t i = object->allocated; i < size; i++) elements[i] = HOLE;
  object->elements = elements;
  object->allocated = size;
  object->flags &= (uint16_t)~OBJECT_SHARES_ELEMENTS;
}

static void unshare(Heap *heap, Object *object) {
  object_touch(heap, object);
  heap->older_changes += object->birth_call < heap->watched_call;
  if (object->flags & OBJECT_SHARES_ELEMENTS) reallocate(heap, object, object->allocated);
}

// Returns what was there.
static Value swap(Heap *heap, Object *object, uint32_t index, Value value) {
  unshare(heap, object);
  Value previous = HOLE;
  if (object->dict && !is_collection(object)) {
    previous = dict_get(object->dict, number_value(index));
    dict_delete(heap, object->dict, number_value(index));
  }
  bool is_near = index / 4 <= object->used + FARTHEST_GAP / 4;
  if (index >= object->allocated && is_near && !is_hole(value))
    reallocate(heap, object, index + index / 2 + 4);
  if (index < object->allocated) {
    if (is_hole(previous)) previous = object->elements[index];
    object->elements[index] = value;
  } else if (!is_hole(value) && !is_collection(object)) {
    if (!object->dict) object->dict = dict_new(heap);
    dict_set(heap, object->dict, number_value(index), value);
  }
  return previous;
}

void object_put_element(Heap *heap, Object *object, uint32_t index, Value value) {
  value = resolved(value);
  Value previous = swap(heap, object, index, value);
  object->used += (uint32_t)is_hole(previous) - (uint32_t)is_hole(value);
  if (index >= object->length) object->length = index + 1;
  if (object->backing_capacity < object->length && elements_is_fast(object->elements_kind)) {
    object->backing_capacity = object->length;
  }
  value_publish(heap, value);
}

void object_set_elements_kind(Heap *heap, Object *object, ElementsKind kind) {
  if (kind == object->elements_kind) return;
  object_transition(heap, object, map_set_elements(heap->maps, object->map, kind), STEP_ELEMENTS, NONE);
  object_touch(heap, object);
  object->elements_kind = (uint8_t)kind;
  if (object->property_count > 0) object_find_owners(heap, object);
}

void object_keep_sparse(Heap *heap, Object *object) {
  if (object->elements_kind > DICTIONARY_ELEMENTS) return;
  object_set_elements_kind(heap, object, DICTIONARY_ELEMENTS);
  object_touch(heap, object);
  object->stays_sparse = true;
}

static Backing backing_of(const Object *object) {
  return (Backing){.kind = object->elements_kind,
                   .is_array = object->kind == OBJECT_ARRAY,
                   .length = object->length,
                   .capacity = object->backing_capacity,
                   .used = object->used,
                   .stays_sparse = object->stays_sparse};
}

static ElementsKind widened_for_values(const Heap *heap, const Object *array, ElementsKind kind) {
  for (uint32_t i = 0; i < array->allocated && kind < PACKED_ELEMENTS; i++) {
    if (!is_hole(array->elements[i]))
      kind = elements_with_value(kind, element_representation(heap, array->elements[i]));
  }
  for (uint32_t i = 0; array->dict && i < array->dict->count; i++) {
    Value value = array->dict->entries[i].value;
    if (!is_hole(value)) kind = elements_with_value(kind, element_representation(heap, value));
  }
  return kind;
}

// Whether a store only replaces a value in a fast store, by one of a kind that it holds already.
static bool changes_only_the_value(const Object *object, uint32_t index, Representation representation) {
  return index < object->allocated && index < object->backing_capacity && !is_hole(object->elements[index]) &&
         !object->dict && object->integrity == INTEGRITY_OPEN && elements_is_fast(object->elements_kind) &&
         elements_with_value(object->elements_kind, representation) == object->elements_kind;
}

bool object_set_element(Heap *heap, Object *object, uint32_t index, Value value) {
  value = resolved(value);
  if (object->kind == OBJECT_TYPED_ARRAY) {
    heap->older_changes += object->birth_call < heap->watched_call;
    if (index < object->length)
      bytes_store(heap, typed_array_element(object, index), object->elements_kind, false, value);
    return true;
  }
  Representation representation = element_representation(heap, value);
  if (changes_only_the_value(object, index, representation)) {
    unshare(heap, object);
    object->elements[index] = value;
    value_publish(heap, value);
  } else {
    bool is_new = is_hole(object_get_element(object, index));
    if (object->integrity >= (is_new ? INTEGRITY_NONEXTENSIBLE : INTEGRITY_FROZEN)) return false;
    Backing backing = backing_store(backing_of(object), index, representation, is_new);
    if (object->elements_kind == DICTIONARY_ELEMENTS && elements_is_fast(backing.kind))
      backing.kind = widened_for_values(heap, object, backing.kind);
    object_set_elements_kind(heap, object, backing.kind);
    object_put_element(heap, object, index, value);
    object->backing_capacity = backing.capacity;
  }
  if (representation == REPRESENTATION_NONE && object->elements_kind < PACKED_ELEMENTS)
    object->flags |= OBJECT_UNSURE;
  return true;
}

void object_delete_element(Heap *heap, Object *object, uint32_t index) {
  if (is_hole(object_get_element(object, index))) return;
  if (object->integrity >= INTEGRITY_SEALED || object->kind == OBJECT_TYPED_ARRAY) return;
  bool is_locked = object->elements_kind == PACKED_NONEXTENSIBLE_ELEMENTS;
  object_set_elements_kind(
      heap, object, is_locked ? HOLEY_NONEXTENSIBLE_ELEMENTS : elements_with_holes(object->elements_kind));
  object_put_element(heap, object, index, HOLE);
}

static void truncate_elements(Heap *heap, Object *array, uint32_t length) {
  uint32_t end = array->length < array->allocated ? array->length : array->allocated;
  for (uint32_t i = length; i < end; i++) object_put_element(heap, array, i, HOLE);
  for (uint32_t i = 0; array->dict && i < array->dict->count; i++) {
    Value key = array->dict->entries[i].key;
    if (!is_hole(key) && as_number(key) >= length)
      object_put_element(heap, array, (uint32_t)as_number(key), HOLE);
  }
}

// One past the last element.
static uint32_t occupied_length(const Object *array) {
  uint32_t end = array->allocated;
  while (end > 0 && is_hole(array->elements[end - 1])) end--;
  for (uint32_t i = 0; array->dict && i < array->dict->count; i++) {
    Value key = array->dict->entries[i].key;
    if (!is_hole(key) && as_number(key) >= end) end = (uint32_t)as_number(key) + 1;
  }
  return end;
}

void object_set_length(Heap *heap, Object *array, uint32_t length) {
  if (length == array->length || array->integrity == INTEGRITY_FROZEN) return;
  Backing backing = backing_set_length(backing_of(array), length);
  if (array->integrity == INTEGRITY_SEALED && length < occupied_length(array))
    length = occupied_length(array);
  if (length < array->length) truncate_elements(heap, array, length);
  object_set_elements_kind(heap, array, backing.kind);
  object_touch(heap, array);
  array->length = length;
  array->backing_capacity = backing.capacity;
}

void object_pop_locked(Heap *heap, Object *array) {
  object_delete_element(heap, array, array->length - 1);
  object_touch(heap, array);
  array->length--;
}

void object_finish_array(Heap *heap, Object *array, ElementsKind at_least, StepKind creation) {
  ElementsKind kind = array->used < array->length ? elements_with_holes(at_least) : at_least;
  bool unsure = false;
  for (uint32_t i = 0; i < array->allocated && i < array->length && kind < PACKED_ELEMENTS; i++) {
    if (is_hole(array->elements[i])) continue;
    Representation representation = element_representation(heap, array->elements[i]);
    kind = elements_with_value(kind, representation);
    unsure |= representation == REPRESENTATION_NONE;
  }
  object_touch(heap, array);
  if (unsure && kind < PACKED_ELEMENTS) array->flags |= OBJECT_UNSURE;
  bool is_ordinary = is_object(array->prototype) && as_object(array->prototype)->id == ARRAY_PROTOTYPE_ID;
  array->map =
      is_ordinary ? map_root_array(heap->maps, kind) : map_set_elements(heap->maps, array->map, kind);
  array->elements_kind = (uint8_t)kind;
  array->step = record_step(heap->recorder, NONE, creation, 0, array->map, NONE);
  record_root_name(heap->recorder, array->map, "Array");
}
