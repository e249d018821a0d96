// The mean of several samples.
#include "facts/average.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "facts/operations.h"

enum { SAMPLES = 8 };

// Each of `logs` samples has seen it in so many credible episodes, twice in each.
static Sighting seen(uint8_t logs, uint32_t episodes) {
  uint32_t all = logs * episodes;
  return (Sighting){.tally = {.explored = 2 * all, .episodes = all, .credible = all},
                    .together = all,
                    .weight = (float)all,
                    .logs = logs};
}

static void average_facts(Facts facts) {
  facts_average(&facts, SAMPLES);
  arena_free(&facts.arena);
}

static void average(Sighting *sightings, uint32_t count) {
  Site site = {.sightings = {sightings, count, count}};
  average_facts((Facts){.sites = {&site, 1, 1}});
}

static void episodes_are_averaged_and_startup_is_not(void **state) {
  (void)state;
  Sighting sighting = seen(SAMPLES, 50);
  sighting.tally.startup = 1000;
  sighting.supplied = SAMPLES * 30;
  average(&sighting, 1);
  assert_int_equal(sighting.tally.startup, 1000);
  assert_int_equal(sighting.tally.explored, 100);
  assert_int_equal(sighting.together, 50);
  assert_int_equal(sighting.supplied, 30);
  assert_false(sighting.is_rare);
}

static void a_rare_sighting_stays_seen_but_is_no_evidence(void **state) {
  (void)state;
  Sighting sightings[] = {seen(SAMPLES, 50), seen(SAMPLES / 2, 1), seen(1, 1)};
  average(sightings, COUNT_OF(sightings));
  assert_false(sightings[1].is_rare);
  assert_true(sightings[2].is_rare);
  assert_int_equal(sightings[2].tally.explored, 1);
  assert_int_equal(sightings[2].tally.credible, 0);
}

static void of_many_seldom_sightings_as_many_count_as_one_sample_has(void **state) {
  (void)state;
  Sighting sightings[3 * SAMPLES];
  for (size_t i = 0; i < COUNT_OF(sightings); i++) sightings[i] = seen(1, 2);
  average(sightings, COUNT_OF(sightings));
  for (size_t i = 0; i < COUNT_OF(sightings); i++) {
    assert_int_equal(sightings[i].is_rare, i >= 3);
    assert_int_equal(sightings[i].together, i < 3 ? 2 : 0);
  }
}

static void sightings_that_found_no_room_count_towards_what_one_sample_has(void **state) {
  (void)state;
  Sighting sightings[SAMPLES];
  for (size_t i = 0; i < COUNT_OF(sightings); i++) sightings[i] = seen(1, 2);
  Site site = {.sightings = {sightings, SAMPLES, SAMPLES}, .crowded_out = 4 * SAMPLES};
  average_facts((Facts){.sites = {&site, 1, 1}});
  for (size_t i = 0; i < COUNT_OF(sightings); i++) assert_int_equal(sightings[i].is_rare, i >= 5);
}

static void a_part_becomes_neither_none_nor_all(void **state) {
  (void)state;
  Sighting sightings[] = {seen(SAMPLES, 50), seen(SAMPLES, 50)};
  sightings[0].absent = 1;
  sightings[1].absent = sightings[1].tally.explored - 1;
  average(sightings, COUNT_OF(sightings));
  assert_int_equal(sightings[0].absent, 1);
  assert_int_equal(sightings[1].absent, 99);
}

static void rare_names_and_operands_are_kept_behind_the_usual_ones(void **state) {
  (void)state;
  Operation operation = {.tally = {.explored = 100 * SAMPLES},
                         .logs = SAMPLES,
                         .name_count = 2,
                         .names = {10, 11},
                         .name_logs = {1, SAMPLES},
                         .logged_names = 1 + SAMPLES,
                         .operand_count = 3,
                         .operands = {{.step = 20, .count = 1, .logs = 1},
                                      {.step = 21, .count = 700, .logs = SAMPLES},
                                      {.step = 22, .count = 99, .logs = SAMPLES / 2}},
                         .logged_operands = 1 + SAMPLES + SAMPLES / 2};
  average_facts((Facts){.operations = {&operation, 1, 1}});
  assert_int_equal(operation_usual_names(&operation), 1);
  assert_int_equal(operation.names[0], 11);
  assert_int_equal(operation.names[1], 10);
  assert_int_equal(operation_usual_operands(&operation), 2);
  assert_int_equal(operation.operands[2].step, 20);
  assert_int_equal(operation.operands[2].count, 1);
}

static void operands_of_startup_take_no_room_from_seldom_ones(void **state) {
  (void)state;
  Operation operation = {.logs = SAMPLES,
                         .operand_count = 3,
                         .operands = {{.logs = MOST_LOGS}, {.logs = 1}, {.logs = 1}},
                         .logged_operands = SAMPLES};
  average_facts((Facts){.operations = {&operation, 1, 1}});
  assert_int_equal(operation_usual_operands(&operation), 2);
}

static void many_rare_steps_add_up_to_what_one_sample_has(void **state) {
  (void)state;
  Step steps[SAMPLES];
  for (size_t i = 0; i < SAMPLES; i++) steps[i] = (Step){.tally = seen(1, 1).tally};
  Facts facts = {.steps = {steps, SAMPLES, SAMPLES}};
  facts_average(&facts, SAMPLES);
  double objects = 0, takers = 0;
  for (uint32_t i = 0; i < SAMPLES; i++) {
    objects += facts_step_objects(&facts, i);
    takers += facts_step_takers(&facts, i);
  }
  assert_true(objects == 2 && takers == 1);
  arena_free(&facts.arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(episodes_are_averaged_and_startup_is_not),
      cmocka_unit_test(a_rare_sighting_stays_seen_but_is_no_evidence),
      cmocka_unit_test(of_many_seldom_sightings_as_many_count_as_one_sample_has),
      cmocka_unit_test(sightings_that_found_no_room_count_towards_what_one_sample_has),
      cmocka_unit_test(a_part_becomes_neither_none_nor_all),
      cmocka_unit_test(rare_names_and_operands_are_kept_behind_the_usual_ones),
      cmocka_unit_test(operands_of_startup_take_no_room_from_seldom_ones),
      cmocka_unit_test(many_rare_steps_add_up_to_what_one_sample_has),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
