// Records that wait in a temporary file.
#include "cli/io/spool.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void the_last_record_of_a_name_comes_back(void **state) {
  (void)state;
  Arena arena = {0};
  Spool spool = {.lock = PTHREAD_MUTEX_INITIALIZER};
  const Text binary = {"a\0\r\nb", 5};
  assert_null(spool_read(&spool, &arena, 1).bytes);
  spool_write(&spool, 1, text_of("first"));
  spool_write(&spool, 2, binary);
  assert_true(text_is(spool_read(&spool, &arena, 1), "first"));
  spool_write(&spool, 1, text_of("again"));
  assert_true(text_equal(spool_read(&spool, &arena, 2), binary));
  assert_true(text_is(spool_read(&spool, &arena, 1), "again"));
  assert_int_equal(spool.entries.count, 2);

  spool_empty(&spool);
  assert_null(spool_read(&spool, &arena, 1).bytes);
  spool_write(&spool, 2, text_of("anew"));
  assert_true(text_is(spool_read(&spool, &arena, 2), "anew"));
  spool_empty(&spool);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_last_record_of_a_name_comes_back)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
