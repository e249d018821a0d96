#include "project/files/glob.h"

#include "project/files/patterns.h"
#include "tree.h"

static void wildcards_stay_within_a_name(void **state) {
  (void)state;
  assert_true(glob_matches("src/*.js", "src/a.b.js"));
  assert_false(glob_matches("src/*.js", "src/a/b.js"));
  assert_true(glob_matches("?.js", "é.js"));
  assert_true(glob_matches("[a-c][!x].js", "by.js"));
  assert_false(glob_matches("[a-c][!x].js", "bx.js"));
  assert_true(glob_matches("\\[id\\].js", "[id].js"));
  assert_false(glob_matches("[id.js", "[id.js"));
}

static void a_double_star_spans_folders(void **state) {
  (void)state;
  assert_true(glob_matches("**/a.js", "a.js"));
  assert_true(glob_matches("a/**/b/c", "a/b/x/b/c"));
  assert_true(glob_matches("a/**", "a/b/c"));
  assert_false(glob_matches("a/**", "a"));
  assert_false(glob_matches("a/**/b", "a/b/c"));
}

static void backtracking_is_bounded(void **state) {
  (void)state;
  Arena arena = {0};
  Buffer stars = {.arena = &arena}, name = {.arena = &arena}, deep = {.arena = &arena},
         path = {.arena = &arena};
  Buffer braces = {.arena = &arena};
  for (int i = 0; i < 100; i++) {
    buffer_add_string(&stars, "*a");
    buffer_add_string(&name, "aa");
    buffer_add_string(&deep, "**/a/");
    buffer_add_string(&path, "a/a/");
    buffer_add_string(&braces, "{a,b}");
  }
  assert_false(glob_matches(arena_format(&arena, "%sb", buffer_string(&stars)), buffer_string(&name)));
  assert_false(glob_matches(arena_format(&arena, "%sb", buffer_string(&deep)), buffer_string(&path)));
  assert_false(glob_expand_braces(&arena, buffer_string(&braces), &(Strings){0}));
  arena_free(&arena);
}

static void lists_select_by_the_last_match(void **state) {
  (void)state;
  Arena arena = {0};
  Patterns patterns = {0};
  const char *const written[] = {"gen/", "*.{a,b{1,2}}.js", "./top.js", "src\\old", "!gen/keep.js"};
  for (size_t i = 0; i < COUNT_OF(written); i++) assert_true(patterns_add(&arena, &patterns, written[i]));
  assert_true(patterns_cover(&patterns, "x/gen/y/z.js", false));
  assert_false(patterns_cover(&patterns, "x/gen", false));
  assert_false(patterns_cover(&patterns, "gen/keep.js", false));
  assert_true(patterns_cover(&patterns, "x/y.b2.js", false));
  assert_true(patterns_cover(&patterns, "top.js", false));
  assert_false(patterns_cover(&patterns, "x/top.js", false));
  assert_true(patterns_cover(&patterns, "src/old/a.js", false));
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(wildcards_stay_within_a_name), cmocka_unit_test(a_double_star_spans_folders),
      cmocka_unit_test(backtracking_is_bounded), cmocka_unit_test(lists_select_by_the_last_match)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
