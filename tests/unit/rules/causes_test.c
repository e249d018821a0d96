// How evidence and heat decide a level, and how causes become few findings.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "cost/hot_marks.h"
#include "scene.h"

static const double HOT = 1e6, COLD = 20;
static const Tally OWN_RUN = {.startup = 100000};
static const Tally BRIEF_RUN = {.startup = 10};
static const Tally EXPLORED = {.explored = 900, .repeated = 900, .episodes = 300, .credible = 300};
static const Tally GLIMPSED = {.explored = 15, .repeated = 15, .episodes = 5, .credible = 5};
static const Tally FORCED = {.explored = 900, .repeated = 900, .episodes = 300};

// A job that may get `error` late, and one read of both shapes.
static Site *late_field(Scene *scene, uint32_t flags, Tally tally, double heat) {
  uint32_t job = scene_construct(scene, "Job");
  uint32_t failed = scene_store(scene, job, "error", scene_function(scene, "fail"), flags);
  return scene_read(scene, (uint32_t[]){job, failed}, 2, tally, heat);
}

static void assert_only(Scene *scene, const char *rule, Level level) {
  assert_int_equal(scene_check(scene), 1);
  assert_string_equal(scene->findings.items[0].rule, rule);
  assert_int_equal(scene->findings.items[0].level, level);
}

static void a_hot_split_is_one_warning_at_the_store(void **state) {
  (void)state;
  Scene scene = scene_new();
  Place access = late_field(&scene, 0, OWN_RUN, HOT)->place;
  assert_only(&scene, "late-field", LEVEL_WARNING);
  const Finding *finding = &scene.findings.items[0];
  assert_true(place_equal(finding->place, vec_last(&scene.facts->steps)->place));
  assert_true(place_equal(finding->related.items[0].place, access));
  assert_string_equal(finding->function, "fail");
  assert_string_equal(finding->subject, "error");
  assert_true(finding->shapes.items[1].properties.items[0].differs);
  scene_free(&scene);
}

static void a_cold_split_is_a_note_until_it_is_marked_hot(void **state) {
  (void)state;
  Scene scene = scene_new();
  Place access = late_field(&scene, STEP_BUILDING | STEP_CONSTRUCTING, BRIEF_RUN, COLD)->place;
  assert_only(&scene, "conditional-field", LEVEL_NOTE);
  mark_hot_code(scene.facts, &access, 1);
  assert_only(&scene, "conditional-field", LEVEL_WARNING);
  scene_free(&scene);
}

static void error_paths_generated_code_and_exports_draw_nothing(void **state) {
  (void)state;
  Scene scene = scene_new();
  late_field(&scene, STEP_ERROR_PATH, OWN_RUN, HOT);
  late_field(&scene, STEP_GENERATED, OWN_RUN, HOT);
  late_field(&scene, STEP_EXPORTS, OWN_RUN, HOT);
  late_field(&scene, 0, OWN_RUN, HOT)->on_error_path = true;
  assert_int_equal(scene_check(&scene), 0);
  scene_free(&scene);
}

static void unexpected_maps_and_forced_paths_draw_nothing(void **state) {
  (void)state;
  Scene scene = scene_new();
  late_field(&scene, 0, OWN_RUN, HOT)->maps.count = 1;
  late_field(&scene, 0, FORCED, HOT);
  assert_int_equal(scene_check(&scene), 0);
  scene_free(&scene);
}

static void exploration_needs_probable_accesses_and_evidence_for_a_warning(void **state) {
  (void)state;
  Scene scene = scene_new();
  late_field(&scene, 0, GLIMPSED, HOT)->unstable = 0.4F;
  assert_only(&scene, "late-field", LEVEL_NOTE);
  float glimpsed = scene.findings.items[0].confidence;
  for (int i = 0; i < 2; i++) scene_read(&scene, (uint32_t[]){0, 1}, 2, EXPLORED, HOT);
  assert_only(&scene, "late-field", LEVEL_WARNING);
  assert_int_equal(scene.findings.items[0].access_count, 3);
  assert_true(glimpsed < scene.findings.items[0].confidence && scene.findings.items[0].confidence < 1);
  scene_free(&scene);
}

static void objects_that_only_the_client_brought_split_nothing(void **state) {
  (void)state;
  Scene scene = scene_new();
  Site *site = late_field(&scene, 0, EXPLORED, HOT);
  site->sightings.items[0].supplied = site->sightings.items[1].supplied = EXPLORED.explored;
  assert_only(&scene, "late-field", LEVEL_WARNING);
  // The program itself is now seen to bring something else there.
  uint32_t native = scene_construct(&scene, "Node");
  vec_push(&scene.facts->arena, &site->sightings,
           (Sighting){.step = native, .map = scene.facts->steps.items[native].map, .tally = EXPLORED});
  assert_int_equal(scene_check(&scene), 0);
  scene_free(&scene);
}

static void many_late_fields_of_one_class_are_one_finding_at_the_first_that_matters(void **state) {
  (void)state;
  Scene scene = scene_new();
  uint32_t parser = scene_construct(&scene, "Parser");
  for (int i = 1; i <= 20; i++) {
    const char *key = arena_format(&scene.arena, "flag%d", i);
    uint32_t flagged = scene_store(&scene, parser, key, scene_function(&scene, key), 0);
    scene_read(&scene, (uint32_t[]){parser, flagged}, 2, OWN_RUN, i == 1 ? HOT / 2 : HOT * i);
  }
  assert_int_equal(scene_check(&scene), 1);
  assert_string_equal(scene.findings.items[0].subject, "flag2");
  assert_int_equal(related_count(&scene.findings.items[0], RELATED_CAUSE), 19);
  scene_free(&scene);
}

static void a_family_is_one_finding_at_its_hottest_access(void **state) {
  (void)state;
  Scene scene = scene_new();
  uint32_t classes[7];
  for (uint32_t i = 0; i < COUNT_OF(classes); i++) classes[i] = scene_construct(&scene, "Node");
  scene_read(&scene, classes, 7, OWN_RUN, HOT);
  Place hottest = scene_read(&scene, classes + 1, 6, OWN_RUN, HOT * 3)->place;
  scene_read(&scene, classes + 4, 3, OWN_RUN, HOT * 9);
  assert_only(&scene, "megamorphic-site", LEVEL_WARNING);
  assert_true(place_equal(scene.findings.items[0].place, hottest));
  assert_int_equal(scene.findings.items[0].access_count, 2);
  scene_free(&scene);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_hot_split_is_one_warning_at_the_store),
      cmocka_unit_test(a_cold_split_is_a_note_until_it_is_marked_hot),
      cmocka_unit_test(error_paths_generated_code_and_exports_draw_nothing),
      cmocka_unit_test(unexpected_maps_and_forced_paths_draw_nothing),
      cmocka_unit_test(exploration_needs_probable_accesses_and_evidence_for_a_warning),
      cmocka_unit_test(objects_that_only_the_client_brought_split_nothing),
      cmocka_unit_test(many_late_fields_of_one_class_are_one_finding_at_the_first_that_matters),
      cmocka_unit_test(a_family_is_one_finding_at_its_hottest_access),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
