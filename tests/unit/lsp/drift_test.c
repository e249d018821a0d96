#include "lsp/drift.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

// cmocka needs the three above first.
#include <cmocka.h>

#include "base/hash.h"

// The first `code` in `from` must become the part of `to` that `marked` sets in «», or with no marks, be
// gone.
static void assert_carried(const char *from, const char *code, const char *marked) {
  Arena arena = {0};
  const char *open = strstr(marked, "«"), *close = strstr(marked, "»"), *to = marked;
  int mark = (int)strlen("«"), start = open ? (int)(open - marked) : 0,
      length = open ? (int)(close - open) - mark : 0;
  if (open) to = arena_format(&arena, "%.*s%.*s%s", start, marked, length, open + mark, close + mark);
  uint32_t offset = (uint32_t)(strstr(from, code) - from);
  Drift drift = drift_between(&arena, text_of(from), text_of(to));
  Span span = {0};
  assert_int_equal(drift_carry(&drift, (Span){offset, offset + (uint32_t)strlen(code)}, &span), open != NULL);
  assert_int_equal(span.start, start);
  assert_int_equal(span.end, start + length);
  arena_free(&arena);
}

static void a_span_follows_its_code(void **state) {
  (void)state;
  assert_carried("a;\nthis.x = 1;\n", "this.x", "a;\nthis.w = 0;\n«this.x» = 1;\n");
  assert_carried("a;\nthis.x = 1;\n", "this.x", "a;\nif (a) «this.x» = 1;\n");
  assert_carried("a;\nthis.x = 1;\nb;", "this.x = 1", "a;\n«this.xy = 1»;\nb;");
  assert_carried("a;\n  f(1);\nb;\n", "f(1)", "first;\r\n\t«f(1)»;\r\nlast;\r\n");
  assert_carried("a;\nthis.x = 1;\nthis.y = 2;\n", "this.x = 1", "a;\nthis.y = 2;\n");
  assert_carried("a;", "a", "");
}

static Text random_lines(Arena *arena, uint64_t seed) {
  static const char *const pieces[] = {"a", "b;", "c()", "\n", "\n", "  ", "}\r\n", "d\n", "e\n"};
  Buffer text = {.arena = arena};
  for (uint64_t i = 0; i < seed % 40; i++)
    buffer_add_string(&text, pieces[hash_mix(seed, i) % COUNT_OF(pieces)]);
  return text_of(buffer_string(&text));
}

static void stretches_are_equal_and_in_order(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < 5000; seed++) {
    Arena arena = {0};
    Text from = random_lines(&arena, hash_mix(seed, 1)), to = random_lines(&arena, hash_mix(seed, 2));
    Drift drift = drift_between(&arena, from, to);
    CommonRange end = {0};
    for (uint32_t i = 0; i < drift.count; i++) {
      CommonRange stretch = drift.items[i];
      assert_true(stretch.length > 0 && stretch.from >= end.from && stretch.to >= end.to);
      end = (CommonRange){.from = stretch.from + stretch.length, .to = stretch.to + stretch.length};
      assert_true(end.from <= from.length && end.to <= to.length);
      assert_memory_equal(from.bytes + stretch.from, to.bytes + stretch.to, stretch.length);
    }
    arena_free(&arena);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_span_follows_its_code),
                                     cmocka_unit_test(stretches_are_equal_and_in_order)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
