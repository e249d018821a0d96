// Arenas, and the containers that live in them.
#include "base/names.h"
#include "base/snapshot.h"
#include "check.h"

static void memory_is_zeroed_and_aligned_even_after_a_reset(void **state) {
  (void)state;
  const size_t sizes[] = {1, 7, 4096, 3, 3 << 20, 24};
  Arena arena = {0};
  for (int round = 0; round < 2; round++) {
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
      char *bytes = arena_alloc(&arena, sizes[i]);
      assert_int_equal((uintptr_t)bytes % 8, 0);
      assert_int_equal(bytes[0] | bytes[sizes[i] / 2] | bytes[sizes[i] - 1], 0);
      memset(bytes, 1, sizes[i]);
    }
    assert_true(arena.size >= 3 << 20);
    arena_reset(&arena);
    assert_int_equal(arena.size, 0);
  }
  arena_free(&arena);
}

static void copies_end_in_a_nul(void **state) {
  (void)state;
  Arena arena = {0};
  assert_string_equal(arena_copy(&arena, "abcdefghij", 8), "abcdefgh");
  assert_string_equal(arena_copy(&arena, NULL, 0), "");
  assert_int_equal(strlen(arena_format(&arena, "%9000d", 1)), 9000);
  arena_free(&arena);
}

typedef struct {
  Arena arena;
  IdVec ids;
} Owner;

static void a_snapshot_undoes_changes_and_growth_again_and_again(void **state) {
  (void)state;
  Arena first = {0}, storage = {0};
  Owner *owner = ARENA_NEW(&first, Owner);
  owner->arena = first;
  for (uint32_t i = 0; i < 5000; i++) vec_push(&owner->arena, &owner->ids, i);
  Snapshot *snapshot = snapshot_take(&storage, (Arena *[]){&owner->arena}, 1);
  size_t size = owner->arena.size;
  for (int round = 0; round < 3; round++) {
    owner->ids.items[7] = 0;
    for (uint32_t i = 0; i < 50000; i++) vec_push(&owner->arena, &owner->ids, 0);
    snapshot_restore(snapshot);
    assert_int_equal(owner->ids.count, 5000);
    assert_int_equal(owner->ids.items[7], 7);
    assert_int_equal(owner->arena.size, size);
  }
  first = owner->arena;
  arena_free(&first);
  arena_free(&storage);
}

static void a_snapshot_keeps_the_large_vectors_that_outgrow_it(void **state) {
  (void)state;
  Arena arena = {0}, storage = {0};
  IdVec *ids = ARENA_NEW(&arena, IdVec);
  for (uint32_t i = 0; i < 5000; i++) vec_push_large(&arena, ids, i);
  Snapshot *snapshot = snapshot_take(&storage, (Arena *[]){&arena}, 1);
  size_t bytes = arena_bytes(&arena);
  for (int round = 0; round < 3; round++) {
    ids->items[7] = 0;
    for (uint32_t i = 0; i < 50000; i++) vec_push_large(&arena, ids, 0);
    assert_int_equal(ids->items[4999], 4999);
    snapshot_restore(snapshot);
    assert_int_equal(ids->count, 5000);
    assert_int_equal(ids->items[7], 7);
    assert_int_equal(arena_bytes(&arena), bytes);
  }
  arena_free(&arena);
  arena_free(&storage);
}

static void large_containers_leave_nothing_behind_as_they_grow(void **state) {
  (void)state;
  enum { COUNT = 100000 };
  Arena arena = {0};
  IdVec ids = {0};
  Table table = {0};
  vec_push(&arena, &ids, 0);
  for (uint32_t i = 1; i < COUNT; i++) {
    vec_push_large(&arena, &ids, i);
    *table_slot_large(&arena, &table, i) = i;
  }
  for (uint32_t i = 1; i < COUNT; i++) assert_int_equal(table_get(&table, ids.items[i]), i);
  assert_int_equal(ids.items[ids.capacity - 1], 0);
  assert_int_equal(arena_bytes(&arena) - arena.size,
                   ids.capacity * sizeof(uint32_t) + table.capacity * sizeof(TableEntry));
  arena_free(&arena);
}

static void arenas_that_are_filled_alike_have_the_same_offsets(void **state) {
  (void)state;
  Arena one = {0}, other = {0};
  size_t last = 0;
  for (size_t size = 8; size < 100000; size *= 3) {
    size_t offset = arena_offset(&one, arena_alloc(&one, size));
    assert_int_equal(arena_offset(&other, arena_alloc(&other, size)), offset);
    assert_true(size == 8 || offset > last);
    last = offset;
  }
  assert_int_equal(arena_offset(&one, other.next - 1), SIZE_MAX);
  arena_free(&one);
  arena_free(&other);
}

static int descending(const void *left, const void *right) {
  return COMPARE(*(const uint32_t *)right, *(const uint32_t *)left);
}

static void a_vector_keeps_its_items_as_it_grows(void **state) {
  (void)state;
  Arena arena = {0};
  IdVec ids = {0};
  for (uint32_t i = 0; i < 1000; i++) vec_push(&arena, &ids, i);
  vec_sort(&ids, descending);
  assert_int_equal(ids.count, 1000);
  for (uint32_t i = 0; i < 1000; i++) assert_int_equal(ids.items[i], 999 - i);
  arena_free(&arena);
}

static void a_table_tells_both_halves_of_a_key_apart(void **state) {
  (void)state;
  Arena arena = {0};
  Table table = {0};
  assert_int_equal(table_get(&table, 0), NONE);
  for (uint32_t i = 0; i < 2500; i++) table_set(&arena, &table, table_pair(i / 50, i % 50), i);
  for (uint32_t i = 0; i < 2500; i++) assert_int_equal(table_get(&table, table_pair(i / 50, i % 50)), i);
  assert_int_equal(*table_slot(&arena, &table, 0), 0);
  assert_int_equal(table.count, 2500);
  assert_int_equal(*table_slot(&arena, &table, UINT64_MAX), NONE);
  arena_free(&arena);
}

static void equal_texts_get_one_name(void **state) {
  (void)state;
  Arena arena = {0};
  Names names = {0};
  uint32_t unique = names_add_unique(&arena, &names, text_of("a"));
  assert_int_equal(names_find(&names, text_of("a")), NONE);
  uint32_t id = names_intern(&arena, &names, (Text){"ab", 1});
  assert_int_not_equal(id, unique);
  assert_int_equal(names_intern(&arena, &names, text_of("a")), id);
  assert_int_not_equal(names_intern(&arena, &names, (Text){"a\0", 2}), id);
  assert_string_equal(names.texts.items[id].bytes, "a");
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(memory_is_zeroed_and_aligned_even_after_a_reset),
      cmocka_unit_test(copies_end_in_a_nul),
      cmocka_unit_test(a_snapshot_undoes_changes_and_growth_again_and_again),
      cmocka_unit_test(a_snapshot_keeps_the_large_vectors_that_outgrow_it),
      cmocka_unit_test(large_containers_leave_nothing_behind_as_they_grow),
      cmocka_unit_test(arenas_that_are_filled_alike_have_the_same_offsets),
      cmocka_unit_test(a_vector_keeps_its_items_as_it_grows),
      cmocka_unit_test(a_table_tells_both_halves_of_a_key_apart),
      cmocka_unit_test(equal_texts_get_one_name),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
