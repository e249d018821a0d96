// Packed lists give back what was added.
#include "base/packed.h"

#include "base/hash.h"
#include "check.h"

enum { LARGEST_ITEM = 83, ITEMS = 3000 };

// Most bytes stay as they were in the item before, and some of the others become 0 or 255.
static void advance(uint8_t *item, size_t size, uint64_t seed) {
  for (size_t at = 0; at < size; at++) {
    uint64_t draw = hash_mix(seed, at);
    if (draw % 4 == 0) item[at] = draw % 3 ? (uint8_t)(draw >> 32) : (uint8_t)(draw % 8 ? 0 : 255);
  }
}

static void items_of_any_size_come_back_in_order(void **state) {
  (void)state;
  for (size_t size = 1; size <= LARGEST_ITEM; size++) {
    Arena arena = {0};
    Packed list = {0};
    uint8_t *added = arena_alloc(&arena, size), *expected = arena_alloc(&arena, size),
            *read = arena_alloc(&arena, size);
    for (uint32_t i = 0; i < ITEMS; i++) {
      advance(added, size, i);
      packed_add(&arena, &list, added, size);
    }
    uint32_t count = 0;
    for (Text unread = packed_start(&list); packed_next(&unread, read, size); count++) {
      advance(expected, size, count);
      assert_memory_equal(read, expected, size);
    }
    assert_int_equal(count, ITEMS);
    arena_free(&arena);
  }
}

static void what_repeats_takes_a_byte_for_each_word(void **state) {
  (void)state;
  Arena arena = {0};
  Packed list = {0};
  uint64_t item[10] = {0};
  Text nothing = packed_start(&list);
  assert_false(packed_next(&nothing, item, sizeof item));
  for (int i = 0; i < 100; i++) packed_add(&arena, &list, item, sizeof item);
  assert_int_equal(packed_start(&list).length, 100 * COUNT_OF(item));
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(items_of_any_size_come_back_in_order),
      cmocka_unit_test(what_repeats_takes_a_byte_for_each_word),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
