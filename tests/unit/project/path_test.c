#include "os/path.h"

#include "project/settings/nearest.h"
#include "tree.h"

static void joining_normalises(void **state) {
  (void)state;
  Arena arena = {0};
  assert_string_equal(path_join(&arena, "/a/b", "../c//./d/"), "/a/c/d");
  assert_string_equal(path_join(&arena, "/a", "../../.."), "/");
  assert_string_equal(path_join(&arena, "/a", "/x/../y"), "/y");
  assert_string_equal(path_join(&arena, "/", "..a/.b"), "/..a/.b");
  assert_string_equal(path_parent(&arena, "/a"), "/");
  assert_null(path_parent(&arena, "/"));
  arena_free(&arena);
}

static void relative_paths_follow_whole_names(void **state) {
  (void)state;
  Arena arena = {0};
  assert_string_equal(path_relative(&arena, "/a/b", "/a/b/c.js"), "c.js");
  assert_string_equal(path_relative(&arena, "/a/b", "/a/bc/d.js"), "../bc/d.js");
  assert_string_equal(path_relative(&arena, "/a/b", "/"), "../..");
  assert_string_equal(path_relative(&arena, "/", "/a"), "a");
  assert_string_equal(path_relative(&arena, "/a", "/a"), ".");
  assert_string_equal(path_extension("/a.b/.gitignore"), "");
  arena_free(&arena);
}

static void the_nearest_name_allows_slips_and_parts(void **state) {
  (void)state;
  const char *const names[] = {"hot", "ignore", "late-field", "delete-property"};
  assert_string_equal(nearest_name("late-feild", names, 4), "late-field");
  assert_string_equal(nearest_name("delete", names, 4), "delete-property");
  assert_string_equal(nearest_name("ignorePatterns", names, 4), "ignore");
  assert_int_equal(edit_distance(text_of("Feild"), text_of("field")), 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(joining_normalises),
                                     cmocka_unit_test(relative_paths_follow_whole_names),
                                     cmocka_unit_test(the_nearest_name_allows_slips_and_parts)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
