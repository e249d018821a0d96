#include "observe/sourcemap/source_map.h"

#include <setjmp.h>
#include <stdarg.h>

// cmocka needs the two above.
#include <cmocka.h>

#include "observe/sourcemap/comment.h"
#include "observe/sourcemap/url.h"

static const char *origin(Arena *arena, const char *json, uint32_t line, uint32_t column) {
  SourceMap map;
  const char *error = source_map_parse(arena, text_of(json), &map);
  if (error) return error;
  const Mapping *mapping = source_map_find(&map, (Position){line, column});
  if (!mapping || mapping->source == NONE) return "nowhere";
  return arena_format(arena, "%s:%u:%u", map.sources.items[mapping->source], mapping->original.line,
                      mapping->original.column);
}

static void only_the_generated_column_restarts_on_a_line(void **state) {
  (void)state;
  Arena arena = {0};
  const char *json = ")]}'\n{\"version\": 3, \"sourceRoot\": \"src\", \"sources\": [\"a.ts\", \"b.ts\"],"
                     "\"mappings\": \"EAAA,IAAgBC,E;;ACED\"}";
  assert_string_equal(origin(&arena, json, 1, 1), "src/a.ts:1:1");
  assert_string_equal(origin(&arena, json, 1, 8), "src/a.ts:1:17");
  assert_string_equal(origin(&arena, json, 1, 9), "nowhere");
  assert_string_equal(origin(&arena, json, 2, 1), "nowhere");
  assert_string_equal(origin(&arena, json, 3, 5), "src/b.ts:3:16");
  arena_free(&arena);
}

static void a_section_shifts_the_columns_of_its_first_line_only(void **state) {
  (void)state;
  Arena arena = {0};
  const char *json =
      "{\"version\": 3, \"sections\": ["
      "{\"offset\": {\"line\": 0, \"column\": 0}, \"map\": {\"sources\": [\"a\"], \"mappings\": \"AAAA\"}},"
      "{\"offset\": {\"line\": 0, \"column\": 10}, \"map\": {\"sources\": [\"b\"], \"mappings\": "
      "\"AAAA;AACA,EAAE\"}}]}";
  assert_string_equal(origin(&arena, json, 1, 10), "a:1:1");
  assert_string_equal(origin(&arena, json, 1, 11), "b:1:1");
  assert_string_equal(origin(&arena, json, 2, 3), "b:2:3");
  arena_free(&arena);
}

static void a_bad_map_is_refused_with_its_cause(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"AA", "has neither 1, 4 nor 5 fields"},
      {"AAAAAA", "has more than 5 fields"},
      {"ACAA", "names a source that is not listed"},
      {"AADA", "has a position out of range"},
      {"+/////D", "has a position out of range"},
      {"gggggggggggggggA", "is not Base64 VLQ"},
      {"AAAg", "is not Base64 VLQ"},
  };
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *json = arena_format(&arena, "{\"sources\": [null], \"mappings\": \";%s\"}", cases[i][0]);
    assert_string_equal(origin(&arena, json, 1, 1),
                        arena_format(&arena, "a segment of `mappings` for line 2 %s", cases[i][1]));
  }
  assert_string_equal(origin(&arena, "{\"version\": 2}", 1, 1),
                      "source maps of version 2 are not supported, only 3");
  assert_string_equal(origin(&arena, "[]", 1, 1), "not a source map: it lacks `mappings` or `sources`");
  assert_string_equal(origin(&arena, "{\"sections\": [{}]}", 1, 1), "a section lacks a valid `offset`");
  arena_free(&arena);
}

static void the_last_comment_names_the_map(void **state) {
  (void)state;
  Arena arena = {0};
  assert_string_equal(
      url_of_source_map(&arena, text_of("//# sourceMappingURL=a\n//# sourceMappingURL=b c.map \r\n")),
      "b c.map");
  assert_string_equal(url_of_source_map(&arena, text_of("/*# sourceMappingURL=a.map */")), "a.map");
  assert_null(url_of_source_map(&arena, text_of("write('//# sourceMappingURL=' + name);")));
  assert_null(url_of_source_map(&arena, text_of("")));
  static const char *const decoys[] = {
      "const t = `\n//# sourceMappingURL=b.map\n`;",
      "const t = `${{ a: `}` }.a}\n//# sourceMappingURL=b.map\n${1}`;",
      "const s = '/*# sourceMappingURL=b.map */';",
      "const s = 'a\\\r\n//# sourceMappingURL=b.map\\\r\n';",
      "if (a) /`/.test(b); c = d++ / 2 + `\n//# sourceMappingURL=b.map\n`;",
      "/* like this:\n//# sourceMappingURL=b.map\n*/",
  };
  for (size_t i = 0; i < COUNT_OF(decoys); i++) {
    assert_null(url_of_source_map(&arena, text_of(decoys[i])));
    const char *both = arena_format(&arena, "f(/[/`]/);\n//# sourceMappingURL=a.map\n%s", decoys[i]);
    assert_string_equal(url_of_source_map(&arena, text_of(both)), "a.map");
  }
  Text data;
  assert_true(url_data(&arena, "data:application/json;charset=utf-8;base64,eyLDqSI6MX0=", &data) &&
              text_is(data, "{\"é\":1}"));
  assert_true(url_data(&arena, "data:application/json,%7B%7D", &data) && text_is(data, "{}"));
  assert_false(url_data(&arena, "data:;base64,e!", &data));
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_the_generated_column_restarts_on_a_line),
      cmocka_unit_test(a_section_shifts_the_columns_of_its_first_line_only),
      cmocka_unit_test(a_bad_map_is_refused_with_its_cause),
      cmocka_unit_test(the_last_comment_names_the_map),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
