#include "realm.h"

static Backing packed_smis(uint32_t length) {
  return (Backing){
      .kind = PACKED_SMI_ELEMENTS, .is_array = true, .length = length, .capacity = length, .used = length};
}

static ElementsKind kind_after_store(Backing backing, uint32_t index) {
  return backing_store(backing, index, REPRESENTATION_SMI, true).kind;
}

static void kinds_only_widen(void **state) {
  (void)state;
  assert_int_equal(elements_with_value(PACKED_SMI_ELEMENTS, REPRESENTATION_DOUBLE), PACKED_DOUBLE_ELEMENTS);
  assert_int_equal(elements_with_value(HOLEY_DOUBLE_ELEMENTS, REPRESENTATION_HEAP_OBJECT), HOLEY_ELEMENTS);
  assert_int_equal(elements_with_value(PACKED_ELEMENTS, REPRESENTATION_SMI), PACKED_ELEMENTS);
  assert_int_equal(elements_with_value(PACKED_SMI_ELEMENTS, REPRESENTATION_NONE), PACKED_SMI_ELEMENTS);
  assert_int_equal(elements_with_value(UINT8_ELEMENTS, REPRESENTATION_DOUBLE), UINT8_ELEMENTS);
  assert_int_equal(elements_join(HOLEY_SMI_ELEMENTS, PACKED_DOUBLE_ELEMENTS), HOLEY_DOUBLE_ELEMENTS);
  assert_string_equal(elements_kind_name(elements_with_holes(PACKED_ELEMENTS)), "HOLEY_ELEMENTS");
}

static void gaps_and_growing_lengths_make_holes(void **state) {
  (void)state;
  assert_int_equal(kind_after_store(packed_smis(3), 3), PACKED_SMI_ELEMENTS);
  assert_int_equal(kind_after_store(packed_smis(3), 4), HOLEY_SMI_ELEMENTS);
  assert_int_equal(backing_set_length(packed_smis(3), 4).kind, HOLEY_SMI_ELEMENTS);
  assert_int_equal(backing_set_length(packed_smis(3), 1).kind, PACKED_SMI_ELEMENTS);
  assert_int_equal(backing_presized(0).kind, HOLEY_SMI_ELEMENTS);
}

static void far_stores_and_huge_lengths_are_sparse(void **state) {
  (void)state;
  assert_int_equal(kind_after_store(packed_smis(3), 3 + 1023), HOLEY_SMI_ELEMENTS);
  assert_int_equal(kind_after_store(packed_smis(3), 3 + 1024), DICTIONARY_ELEMENTS);
  assert_int_equal(kind_after_store(backing_presized(4000), 4000), DICTIONARY_ELEMENTS);
  assert_int_equal(backing_presized(1 << 25).kind, HOLEY_SMI_ELEMENTS);
  assert_int_equal(backing_presized((1 << 25) + 1).kind, DICTIONARY_ELEMENTS);
  assert_int_equal(kind_after_store((Backing){.kind = HOLEY_ELEMENTS}, 1023), HOLEY_ELEMENTS);
  assert_int_equal(kind_after_store((Backing){.kind = HOLEY_ELEMENTS}, 1024), DICTIONARY_ELEMENTS);
}

static void a_sparse_array_that_fills_up_is_dense_again(void **state) {
  (void)state;
  Backing backing = backing_store(packed_smis(0), 2000, REPRESENTATION_SMI, true);
  uint32_t index = 0;
  while (backing.kind == DICTIONARY_ELEMENTS)
    backing = backing_store(backing, index++, REPRESENTATION_SMI, true);
  assert_int_equal(index, 172);
  assert_int_equal(backing.kind, HOLEY_SMI_ELEMENTS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(kinds_only_widen),
      cmocka_unit_test(gaps_and_growing_lengths_make_holes),
      cmocka_unit_test(far_stores_and_huge_lengths_are_sparse),
      cmocka_unit_test(a_sparse_array_that_fills_up_is_dense_again),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
