// What the votes of samples say of the warnings of their mean.
#include "engine/votes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const Place STORE = {0, {10, 20}}, READ = {0, {30, 35}}, ELSEWHERE = {1, {10, 20}};

typedef struct {
  uint32_t samples;
  uint32_t store, read, elsewhere; // A bit for each sample that warns there.
} Outcome;

typedef struct {
  bool is_outvoted, is_clear;
} Result;

// For a mean whose one warning is at the store, and names the read.
static Result count(Outcome outcome) {
  Arena arena = {0};
  Facts mean = {.samples = outcome.samples};
  for (uint32_t sample = 0; sample < outcome.samples; sample++) {
    if (outcome.store >> sample & 1) vec_push(&arena, &mean.votes, (Vote){STORE, sample});
    if (outcome.read >> sample & 1) vec_push(&arena, &mean.votes, (Vote){READ, sample});
    if (outcome.elsewhere >> sample & 1) vec_push(&arena, &mean.votes, (Vote){ELSEWHERE, sample});
  }
  Finding warning = {.place = STORE};
  vec_push(&arena, &warning.related, (Related){.kind = RELATED_ACCESS, .place = READ});
  Findings warnings = {0};
  vec_push(&arena, &warnings, warning);
  Ballot ballot = ballot_open(&arena, &mean);
  Result result = {ballot_outvotes(&ballot, &warning),
                   outcome.samples > 0 && ballot_is_clear(&ballot, &warnings, 32)};
  arena_free(&arena);
  return result;
}

static void a_warning_needs_a_quarter_of_the_samples(void **state) {
  (void)state;
  assert_false(count((Outcome){32, .store = 0xff000000}).is_outvoted);
  assert_true(count((Outcome){32, .store = 0x7f000000, .elsewhere = UINT32_MAX}).is_outvoted);
  assert_false(count((Outcome){0}).is_outvoted);
}

static void a_sample_counts_once_at_any_of_its_places(void **state) {
  (void)state;
  assert_false(count((Outcome){32, .store = 0x0f, .read = 0xf0}).is_outvoted);
  assert_true(count((Outcome){32, .store = 0x0f, .read = 0x0f}).is_outvoted);
}

static void fewer_samples_must_agree_better(void **state) {
  (void)state;
  assert_true(count((Outcome){4, .store = 0xf}).is_clear);
  assert_false(count((Outcome){4, .store = 0x7}).is_clear);
  assert_true(count((Outcome){16, .store = 0xfff}).is_clear);
  assert_false(count((Outcome){16, .store = 0x1ff}).is_clear);
  assert_true(count((Outcome){16, .store = 0x1}).is_clear);
  assert_false(count((Outcome){4, .store = 0}).is_clear);
}

static void votes_for_another_place_leave_it_open(void **state) {
  (void)state;
  assert_false(count((Outcome){4, .store = 0xf, .elsewhere = 0x1}).is_clear);
  assert_true(count((Outcome){16, .store = 0xffff, .elsewhere = 0x1}).is_clear);
  assert_false(count((Outcome){16, .store = 0x00ff, .read = 0xff00}).is_clear);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_warning_needs_a_quarter_of_the_samples),
      cmocka_unit_test(a_sample_counts_once_at_any_of_its_places),
      cmocka_unit_test(fewer_samples_must_agree_better),
      cmocka_unit_test(votes_for_another_place_leave_it_open),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
