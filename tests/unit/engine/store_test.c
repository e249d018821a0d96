// The store's bound on its size, and its export.
#include "engine/cache/store.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { MEGABYTE = 1 << 20 };

static Digest key_of(uint32_t number) {
  Digest key = {0};
  digest_add_number(&key, number);
  return key;
}

static bool has(const Store *store, uint32_t number) { return store_find(store, key_of(number)).bytes; }

static void edits_do_not_make_it_grow(void **state) {
  (void)state;
  Arena arena = {0};
  Text bytes = {arena_alloc(&arena, MEGABYTE), MEGABYTE};
  Store store = {0};
  for (store.run = 1; store.run <= 60; store.run++) {
    store_keep(&store, key_of(0), bytes);
    store_keep(&store, key_of(store.run), bytes);
    store_trim(&store);
    assert_in_range(store.records.count, 2, 18);
    assert_in_range(store.arena.size, 0, 32 * MEGABYTE); // The arena grows by whole huge pages.
  }
  assert_true(has(&store, 0) && has(&store, 60) && has(&store, 55));
  assert_false(has(&store, 1));
  arena_free(&store.arena);
  arena_free(&arena);
}

static void no_damage_to_an_export_alters_a_record(void **state) {
  (void)state;
  const char *const texts[] = {"first", "the second record"};
  Store store = {.run = 1};
  for (uint32_t i = 0; i < COUNT_OF(texts); i++) store_keep(&store, key_of(i), text_of(texts[i]));
  Text intact = store_export(&store, &store.arena);
  for (uint32_t bit = 0; bit <= intact.length * 8; bit++) {
    uint8_t *bytes = arena_copy(&store.arena, intact.bytes, intact.length);
    bytes[bit / 8] ^= 1 << bit % 8; // The last is past the end.
    Store imported = {0};
    store_import(&imported, (Text){(const char *)bytes, intact.length});
    assert_int_equal(imported.records.count == COUNT_OF(texts), bit == intact.length * 8);
    for (uint32_t i = 0; i < imported.records.count; i++)
      assert_true(i < COUNT_OF(texts) && text_is(store_find(&imported, key_of(i)), texts[i]));
    arena_free(&imported.arena);
  }
  arena_free(&store.arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(edits_do_not_make_it_grow),
                                     cmocka_unit_test(no_damage_to_an_export_alters_a_record)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
