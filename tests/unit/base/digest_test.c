// Digests tell apart whatever a cache must not confuse.
#include "base/digest.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static Digest of_pair(const char *first, const char *second) {
  Digest digest = {0};
  digest_add_string(&digest, first);
  digest_add_string(&digest, second);
  return digest;
}

static void order_and_bounds_count(void **state) {
  (void)state;
  const char *pairs[][2] = {{"a", "b"}, {"b", "a"}, {"ab", ""}, {"", "ab"}, {"ab", NULL}, {NULL, "ab"}};
  for (size_t i = 0; i < COUNT_OF(pairs); i++) {
    for (size_t j = 0; j < COUNT_OF(pairs); j++) {
      bool equal = digest_equal(of_pair(pairs[i][0], pairs[i][1]), of_pair(pairs[j][0], pairs[j][1]));
      assert_int_equal(equal, i == j);
    }
  }
}

static void every_byte_changes_both_halves(void **state) {
  (void)state;
  char bytes[2000] = {0};
  Digest plain = {0};
  digest_add_bytes(&plain, bytes, sizeof bytes);
  for (size_t i = 0; i < sizeof bytes; i++) {
    Digest changed = {0};
    bytes[i] = 1;
    digest_add_bytes(&changed, bytes, sizeof bytes);
    bytes[i] = 0;
    assert_true(changed.low != plain.low && changed.high != plain.high);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(order_and_bounds_count),
                                     cmocka_unit_test(every_byte_changes_both_halves)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
