// What a comparison with V8 cannot show: limits, refusals and samples. For matching itself, see
// tests/builtins/regexp*.js.
#include "regexp/regexp.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
// cmocka needs the headers above.
#include <cmocka.h>

#include "base/hash.h"
#include "base/text.h"

enum { BUDGET = 1 << 20 };

static int make_arena(void **state) {
  *state = calloc(1, sizeof(Arena));
  return 0;
}

static int free_arena(void **state) {
  arena_free(*state);
  free(*state);
  return 0;
}

static Utf16 wide(Arena *arena, const char *utf8) {
  Text text = text_of(utf8);
  uint16_t *units = ARENA_ARRAY(arena, uint16_t, text.length + 1);
  uint32_t length = 0;
  for (uint32_t at = 0; at < text.length;) length += utf16_encode(utf8_next(text, &at), units + length);
  return (Utf16){units, length};
}

static const char *repeated(Arena *arena, const char *part, uint32_t count) {
  Buffer buffer = {.arena = arena};
  while (count-- > 0) buffer_add_string(&buffer, part);
  return buffer_string(&buffer);
}

static const Regexp *compile(Arena *arena, const char *source, const char *letters) {
  uint32_t flags;
  assert_true(regexp_parse_flags(wide(arena, letters), &flags));
  return regexp_compile(arena, wide(arena, source), flags);
}

static RegexpOutcome match(Arena *arena, const char *source, const char *flags, const char *subject) {
  RegexpMatcher matcher = {.arena = arena};
  return regexp_match(&matcher, compile(arena, source, flags), wide(arena, subject), 0, BUDGET);
}

static void bad_flags_are_refused(void **state) {
  uint32_t flags;
  assert_false(regexp_parse_flags(wide(*state, "gg"), &flags));
  assert_false(regexp_parse_flags(wide(*state, "x"), &flags));
  assert_false(regexp_parse_flags(wide(*state, "uv"), &flags));
}

static void what_needs_unicode_tables_is_undecided(void **state) {
  assert_int_equal(match(*state, "\\p{L}", "u", "1a"), REGEXP_MATCH);
  assert_int_equal(match(*state, "\\p{L}", "u", "1-"), REGEXP_NO_MATCH);
  assert_int_equal(match(*state, "\\p{L}", "u", "é"), REGEXP_UNDECIDED);
  assert_int_equal(match(*state, "é", "i", "é"), REGEXP_MATCH);
  assert_int_equal(match(*state, "é", "i", "É"), REGEXP_MATCH);
  assert_int_equal(match(*state, "é", "i", "ü松"), REGEXP_NO_MATCH);
  assert_int_equal(match(*state, "ǆ", "i", "Ǆ"), REGEXP_UNDECIDED);
  assert_int_equal(match(*state, "\\p{Script=Ogham}", "u", "a"), REGEXP_UNDECIDED);
  assert_int_equal(match(*state, "[\\w--a]", "v", "b"), REGEXP_UNDECIDED);
}

static void an_unsupported_pattern_still_lists_its_groups(void **state) {
  const Regexp *regexp = compile(*state, "(\\p{Script=Ogham})[(](?<name>a)(?:b)", "u");
  assert_int_equal(regexp->status, REGEXP_UNSUPPORTED);
  assert_int_equal(regexp->groups.count, 3);
  assert_true(utf16_equal(regexp->groups.items[2], wide(*state, "name")));
}

static void runaway_backtracking_ends(void **state) {
  assert_int_equal(match(*state, "^(a+)+b", "", repeated(*state, "a", 64)), REGEXP_UNDECIDED);
  assert_int_equal(match(*state, "(?:){2000000000}", "", ""), REGEXP_UNDECIDED);
}

static void size_needs_no_recursion(void **state) {
  assert_int_equal(match(*state, "^(?:a|b)*$", "", repeated(*state, "ab", 30000)), REGEXP_MATCH);
  assert_int_equal(match(*state, repeated(*state, "a|", 50000), "", "b"), REGEXP_MATCH);
  assert_int_equal(compile(*state, repeated(*state, "(", 50000), "")->status, REGEXP_UNSUPPORTED);
}

static void samples_match_and_vary(void **state) {
  static const char *const sources[] = {
      "^(\\d{4})-(\\d\\d)-(\\d\\d)$", "^[a-z][\\w.]*@[^\\s@]+\\.(?:com|org)$", "(['\"])(.+?)\\1",
      "(?<=\\$)\\d+(?=px)",           "^\\s*#([\\da-f]{3}){1,2}\\b",           "[α-ω]+\\r?\\n",
  };
  RegexpMatcher matcher = {.arena = *state};
  for (size_t i = 0; i < COUNT_OF(sources); i++) {
    const Regexp *regexp = compile(*state, sources[i], "");
    uint64_t previous = 0;
    uint32_t changes = 0;
    for (uint64_t seed = 0; seed < 50; seed++) {
      uint16_t units[REGEXP_SAMPLE_LENGTH];
      Utf16 sample = {units, regexp_sample(regexp, seed, units)};
      assert_int_equal(regexp_match(&matcher, regexp, sample, 0, BUDGET), REGEXP_MATCH);
      uint64_t hash = hash_bytes(units, sample.length * sizeof *units);
      changes += hash != previous;
      previous = hash;
    }
    assert_true(changes > 25);
  }
}

static void samples_stay_short(void **state) {
  uint16_t units[REGEXP_SAMPLE_LENGTH];
  uint32_t length = regexp_sample(compile(*state, "((😀{9999}){9999}\\2){9999}", "u"), 1, units);
  assert_in_range(length, 1, REGEXP_SAMPLE_LENGTH);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bad_flags_are_refused),
      cmocka_unit_test(what_needs_unicode_tables_is_undecided),
      cmocka_unit_test(an_unsupported_pattern_still_lists_its_groups),
      cmocka_unit_test(runaway_backtracking_ends),
      cmocka_unit_test(size_needs_no_recursion),
      cmocka_unit_test(samples_match_and_vary),
      cmocka_unit_test(samples_stay_short),
  };
  return cmocka_run_group_tests(tests, make_arena, free_arena);
}
