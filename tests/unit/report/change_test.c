// The margins that keep a new draw of the exploration from failing a change.
#include "report/compare/change.h"

#include "sample.h"

static int set_up_pair(void **state) {
  void **pair = *state = calloc(2, sizeof(void *));
  if (!pair || sample_set_up(&pair[0]) || sample_set_up(&pair[1])) return -1;
  for (int i = 0; i < 2; i++) sample_file(pair[i], "a.js", "o.x = 1; o.y = 2;");
  return 0;
}

static int tear_down_pair(void **state) {
  void **pair = *state;
  sample_tear_down(&pair[0]);
  sample_tear_down(&pair[1]);
  free(pair);
  return 0;
}

static bool is_known(Sample **pair) {
  return change_compare(&pair[1]->analysis.arena, &pair[0]->analysis, &pair[1]->analysis, "/repo",
                        &(Renames){0})[0];
}

static Finding *add_finding(Sample *sample) { return sample_finding(sample, sample_place(sample, 0, "x")); }

static SiteReport *add_site(Sample *sample, uint32_t map_count) {
  SiteReport site = {.place = sample_place(sample, 0, "x"),
                     .property = "x",
                     .function = "f",
                     .state = cache_state(DEFAULT_TARGET, map_count),
                     .heat = 100};
  for (uint32_t i = 0; i < map_count; i++) vec_push(&sample->analysis.arena, &site.maps, i);
  vec_push(&sample->analysis.arena, &sample->analysis.sites, site);
  return vec_last(&sample->analysis.sites);
}

static void a_note_must_gain_much_weight_to_fail(void **state) {
  Sample **pair = *state;
  Finding *old = add_finding(pair[0]), *current = add_finding(pair[1]);
  old->level = LEVEL_NOTE;
  old->weight = 10;
  current->weight = 40;
  assert_true(is_known(pair));
  current->weight = 41;
  assert_false(is_known(pair));
}

static void an_access_that_was_as_bad_is_not_new_until_it_is_hotter(void **state) {
  Sample **pair = *state;
  add_site(pair[0], 6);
  SiteReport *site = add_site(pair[1], 7);
  add_finding(pair[1])->rule = "megamorphic-site";
  assert_true(is_known(pair));
  site->heat = 401;
  assert_false(is_known(pair));
}

static void an_old_finding_returns_when_its_access_becomes_megamorphic(void **state) {
  Sample **pair = *state;
  add_site(pair[0], 3);
  add_finding(pair[0]);
  Finding *finding = add_finding(pair[1]);
  sample_relate(pair[1], finding, RELATED_ACCESS, add_site(pair[1], 5)->place, "read");
  assert_false(is_known(pair));
  assert_string_equal(finding->related.items[0].message, "read (was 3 maps, now 5)");
}

static void a_cause_in_another_function_counts_only_if_its_code_is_new(void **state) {
  Sample **pair = *state;
  add_finding(pair[0]);
  Finding *finding = add_finding(pair[1]);
  sample_relate(pair[1], finding, RELATED_CAUSE, sample_place(pair[1], 0, "o.y = 2"), "also");
  finding->related.items[0].function = "g";
  assert_true(is_known(pair));
  pair[0]->analysis.files.items[0].text = text_of("o.x = 1;");
  assert_false(is_known(pair));
  assert_string_equal(finding->function, "g");
}

#define PAIR_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_pair, tear_down_pair)

int main(void) {
  const struct CMUnitTest tests[] = {
      PAIR_TEST(a_note_must_gain_much_weight_to_fail),
      PAIR_TEST(an_access_that_was_as_bad_is_not_new_until_it_is_hotter),
      PAIR_TEST(an_old_finding_returns_when_its_access_becomes_megamorphic),
      PAIR_TEST(a_cause_in_another_function_counts_only_if_its_code_is_new),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
