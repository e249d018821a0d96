#include "project/settings/json.h"

#include "project/settings/manifest.h"
#include "tree.h"

static void comments_and_trailing_commas_keep_positions(void **state) {
  (void)state;
  Arena arena = {0};
  JsonDocument document = json_parse(
      &arena,
      text_of(
          "\xEF\xBB\xBF{ \"a\": \"x\\\\\" /* \" */, // b\r\n \"b\": [1, [], {\"c\": \"//\",}, /**/ ],\r\n}"));
  assert_null(document.error);
  assert_string_equal(json_string(json_get(document.root, "a")), "x\\");
  const Json *c = json_get(json_get(document.root, "b")->first->next->next, "c");
  assert_string_equal(c->string, "//");
  assert_string_equal(json_position(&arena, &document, c->key_offset), "2:16");
  assert_string_equal(json_position(&arena, &document, c->offset), "2:21");
  arena_free(&arena);
}

static void errors_have_positions(void **state) {
  (void)state;
  Arena arena = {0};
  assert_string_equal(json_parse(&arena, text_of("{\"a\": 1\n \"b\": 2}")).error, "2:2: not valid JSON");
  assert_string_equal(json_parse(&arena, text_of("{} x")).error, "1:4: not valid JSON");
  assert_string_equal(json_parse(&arena, text_of("{\"a\": 1")).error,
                      "1:8: not valid JSON: it ends too early");
  assert_non_null(json_parse(&arena, text_of("[,]")).error);
  assert_non_null(json_parse(&arena, text_of("{} /* open")).error);
  arena_free(&arena);
}

static void pnpm_lists_come_in_both_styles(void **state) {
  (void)state;
  static const char *const texts[] = {"catalog:\n  - no\npackages: # all\r\n  - 'a/*'\r\n\r\n  # more\r\n  - "
                                      "b/** # deep\r\n  - \"!c\"\r\nother:\n  - no",
                                      "packages: ['a/*',\n  b/** , \"!c\", ]"};
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    Strings globs = pnpm_workspace_globs(&arena, text_of(texts[i]));
    assert_int_equal(globs.count, 3);
    assert_string_equal(globs.items[0], "a/*");
    assert_string_equal(globs.items[1], "b/**");
    assert_string_equal(globs.items[2], "!c");
  }
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(comments_and_trailing_commas_keep_positions),
                                     cmocka_unit_test(errors_have_positions),
                                     cmocka_unit_test(pnpm_lists_come_in_both_styles)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
