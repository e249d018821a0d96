// The mean of the verdicts on several samples.
#include "verdict/poll.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

// A sample whose second access was not reached.
static void add_sample(Poll *poll, float unstable, float megamorphic) {
  MapId map = {0};
  Site sites[] = {{.maps = {&map, 1, 1}, .unstable = unstable, .megamorphic = megamorphic}, {.unstable = 1}};
  poll_add(poll, &(Facts){.sites = {sites, 2, 2}});
}

static void only_samples_with_a_verdict_count(void **state) {
  (void)state;
  Arena arena = {0};
  Poll *poll = poll_new(&arena, 2);
  add_sample(poll, 1, 0.5F);
  add_sample(poll, 0.5F, 0);
  Site unreached[2] = {0};
  poll_add(poll, &(Facts){.sites = {unreached, 2, 2}});
  Odds mean;
  assert_true(poll_mean(poll, 0, &mean));
  assert_true(mean.unstable == 0.75 && mean.megamorphic == 0.25);
  assert_false(poll_mean(poll, 1, &mean));
  arena_free(&arena);
}

static void the_order_of_the_samples_changes_no_bit(void **state) {
  (void)state;
  enum { SAMPLES = 32 };
  Arena arena = {0};
  Poll *forward = poll_new(&arena, 2), *backward = poll_new(&arena, 2);
  for (int i = 0; i < SAMPLES; i++) {
    add_sample(forward, 1 / (float)(1 + i), 0);
    add_sample(backward, 1 / (float)(SAMPLES - i), 0);
  }
  Odds first, second;
  assert_true(poll_mean(forward, 0, &first) && poll_mean(backward, 0, &second));
  assert_true(first.unstable > 0 && first.unstable == second.unstable);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_samples_with_a_verdict_count),
      cmocka_unit_test(the_order_of_the_samples_changes_no_bit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
