#include "world.h"

int open_heap(void **state) {
  Heap *heap = test_malloc(sizeof *heap);
  heap_init(heap, DEFAULT_TARGET);
  *state = heap;
  return 0;
}

int close_heap(void **state) {
  Heap *heap = *state;
  facts_free(heap->facts);
  heap_free(heap);
  test_free(heap);
  return 0;
}

String *string_of(Heap *heap, const char *text) { return string_from_text(heap, text_of(text)); }

uint32_t name_of(Heap *heap, const char *text) { return key_from_text(heap, text_of(text)).id; }

Object *new_record(Heap *heap) {
  return object_new(heap, OBJECT_PLAIN, NULL_VALUE, map_root_literal(heap->maps, 0, 0), STEP_LITERAL);
}

Object *new_numbers(Heap *heap, uint32_t length) {
  MapId root = map_root_array(heap->maps, PACKED_SMI_ELEMENTS);
  Object *array = object_new(heap, OBJECT_ARRAY, NULL_VALUE, root, STEP_ARRAY);
  for (uint32_t i = 0; i < length; i++) object_set_element(heap, array, i, number_value(i));
  return array;
}

void put(Heap *heap, Object *object, const char *name, Value value) {
  object_define(heap, object, name_of(heap, name), value, 0, STEP_NAMED_STORE);
}

Value get(Heap *heap, const Object *object, const char *name) {
  const Property *property = object_find(object, name_of(heap, name));
  return property ? property->value : HOLE;
}
