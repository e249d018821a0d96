// Writing a fixed file, which may have changed since it was analysed.
#include "cli/fixing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <unistd.h>

#include <cmocka.h>

static void save(const char *path, const char *text) {
  FILE *stream = fopen(path, "wb");
  assert_non_null(stream);
  fputs(text, stream);
  assert_int_equal(fclose(stream), 0);
}

// `now` is what the file holds when the fix is written; NULL if it is gone.
static void expect_write(const char *now, const char *reason, const char *afterwards) {
  Arena arena = {0};
  char folder[] = "/tmp/shapelint-test-XXXXXX";
  assert_non_null(mkdtemp(folder));
  const char *path = arena_format(&arena, "%s/a.js", folder);
  if (now) save(path, now);

  RevisedFile file = {.real_path = path, .original = text_of("old"), .text = text_of("fixed")};
  const char *given = fixing_write(&arena, &file);
  assert_string_equal(given ? given : "", reason);
  Text text = text_of("");
  assert_int_equal(disk_read(&arena, path, 100, &text) == 0, now != NULL);
  assert_string_equal(text.bytes, afterwards);
  remove(path);
  assert_int_equal(rmdir(folder), 0); // So no draft was left in it.
  arena_free(&arena);
}

static void replaces_what_was_analysed(void **state) {
  (void)state;
  expect_write("old", "", "fixed");
}

static void leaves_a_file_that_changed(void **state) {
  (void)state;
  static const char changed[] = "it has changed since it was analysed";
  expect_write("new", changed, "new");
  expect_write("older", changed, "older");
  expect_write(NULL, changed, "");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(replaces_what_was_analysed),
                                     cmocka_unit_test(leaves_a_file_that_changed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
