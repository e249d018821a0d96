// An episode leaves no trace in what is older than itself. Each test runs two, as the second starts from what
// the first restored.
#include "world.h"

#define IN_TWO_EPISODES(heap) \
  for (int episode = 0; episode < 2 && (heap_begin_episode(heap), true); episode++)

static void properties_and_maps_come_back(void **state) {
  Heap *heap = *state;
  Object *object = new_record(heap);
  // Past eight, the properties have an index.
  for (char name[] = "a"; name[0] <= 'l'; name[0]++) put(heap, object, name, smi_value(name[0]));
  MapId map = object->map;
  IN_TWO_EPISODES(heap) {
    put(heap, object, "a", TRUE_VALUE);
    put(heap, object, "z", TRUE_VALUE);
    assert_true(object_delete(heap, object, name_of(heap, "c")));
    object_set_integrity(heap, object, INTEGRITY_FROZEN);
    assert_true(map_is_dictionary(heap->maps, object->map));
    assert_value(get(heap, object, "c"), HOLE);
    heap_undo_episode(heap);
    assert_int_equal(object->map.index, map.index);
    assert_int_equal(object->integrity, INTEGRITY_OPEN);
    assert_value(get(heap, object, "z"), HOLE);
    for (char name[] = "a"; name[0] <= 'l'; name[0]++)
      assert_value(get(heap, object, name), smi_value(name[0]));
  }
}

static void near_and_far_elements_come_back(void **state) {
  Heap *heap = *state;
  Object *dense = new_numbers(heap, 3), *sparse = new_numbers(heap, 1);
  object_set_element(heap, sparse, 1000000, TRUE_VALUE);
  IN_TWO_EPISODES(heap) {
    object_set_element(heap, dense, 1, number_value(0.5));
    object_set_element(heap, dense, 9, NULL_VALUE);
    object_set_length(heap, sparse, 0);
    assert_int_equal(dense->elements_kind, HOLEY_ELEMENTS);
    assert_value(object_get_element(sparse, 1000000), HOLE);
    heap_undo_episode(heap);
    assert_int_equal(dense->elements_kind, PACKED_SMI_ELEMENTS);
    assert_int_equal(dense->length, 3);
    assert_value(object_get_element(dense, 1), smi_value(1));
    assert_value(object_get_element(dense, 9), HOLE);
    assert_value(object_get_element(sparse, 1000000), TRUE_VALUE);
  }
}

static void cells_tables_unknowns_and_data_come_back(void **state) {
  Heap *heap = *state;
  Cell *cell = cell_new(heap, smi_value(1));
  Dict *dict = dict_new(heap);
  dict_set(heap, dict, smi_value(1), TRUE_VALUE);
  Value unknown = unknown_new(heap, TYPE_ANY, 1);
  Object *object = new_record(heap);
  int *data = object_add_data(heap, object, sizeof *data);
  IN_TWO_EPISODES(heap) {
    cell_set(heap, cell, smi_value(2));
    cell_set(heap, cell, smi_value(3));
    dict_clear(heap, dict);
    dict_set(heap, dict, smi_value(2), TRUE_VALUE);
    unknown_narrow(heap, as_unknown(unknown), TYPE_NULL);
    assert_value(resolved(unknown), NULL_VALUE);
    object_touch(heap, object);
    *data = 7;
    heap_undo_episode(heap);
    assert_value(cell->value, smi_value(1));
    assert_value(dict_get(dict, smi_value(1)), TRUE_VALUE);
    assert_value(dict_get(dict, smi_value(2)), HOLE);
    assert_int_equal(types_of(unknown), TYPE_ANY);
    assert_int_equal(*data, 0);
  }
}

static void a_copy_changes_apart_from_its_original(void **state) {
  Heap *heap = *state;
  Object *original = new_record(heap);
  put(heap, original, "a", smi_value(1));
  Object *copy = object_copy(heap, original);
  put(heap, copy, "a", smi_value(2));
  put(heap, original, "b", smi_value(3));
  assert_value(get(heap, original, "a"), smi_value(1));
  assert_value(get(heap, copy, "b"), HOLE);
}

static void each_episode_hands_out_the_same_identities(void **state) {
  Heap *heap = *state;
  uint32_t at_startup = heap_identity(heap, 5), first[2] = {0}, second[2] = {0};
  IN_TWO_EPISODES(heap) {
    first[episode] = heap_identity(heap, 5);
    second[episode] = heap_identity(heap, 5);
    heap_undo_episode(heap);
  }
  assert_int_equal(first[0], first[1]);
  assert_int_equal(second[0], second[1]);
  assert_int_not_equal(first[0], second[0]);
  assert_int_not_equal(first[0], at_startup);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HEAP_TEST(properties_and_maps_come_back),
      HEAP_TEST(near_and_far_elements_come_back),
      HEAP_TEST(cells_tables_unknowns_and_data_come_back),
      HEAP_TEST(a_copy_changes_apart_from_its_original),
      HEAP_TEST(each_episode_hands_out_the_same_identities),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
