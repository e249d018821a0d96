// No callback comes while pins are checked. So this program has a `try_pins` of its own, which the linker
// takes in place of the engine's, and which can cancel the run at just that point.
#include "engine/detours.h"
#include "engine/engine.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static atomic_bool cancelled;
static bool cancels_in_pins;
static uint32_t tried_pins;

Unseen try_pins(Arena *scratch, const Run *run, const Program *program, Pins *pins) {
  (void)scratch, (void)run, (void)program;
  tried_pins += pins->count;
  atomic_store(&cancelled, cancels_in_pins);
  return (Unseen){.eval = NOWHERE};
}

static void expect_run(EngineCache *cache, bool cancels, bool is_cached) {
  static const char *const paths[] = {"/shapelint-test-tree/main.js"};
  const Overlay overlay = {paths[0], text_of("// shapelint-expect monomorphic\n"
                                             "for (const o of [{ x: 1 }, { x: 2 }]) o.x;")};
  atomic_store(&cancelled, false);
  cancels_in_pins = cancels;
  tried_pins = 0;
  Analysis *analysis = engine_analyse(&(Request){.paths = paths,
                                                 .path_count = 1,
                                                 .overlays = &overlay,
                                                 .overlay_count = 1,
                                                 .cache = cache,
                                                 .cancelled = &cancelled});
  assert_null(analysis->error);
  assert_int_equal(analysis->was_cancelled, cancels);
  assert_int_equal(analysis->statistics.cached_groups, is_cached);
  assert_int_equal(tried_pins, is_cached ? 0 : 1);
  analysis_free(analysis);
}

static void results_are_not_kept_if_their_pins_were_cut_short(void **state) {
  (void)state;
  EngineCache *cache = engine_cache_new();
  expect_run(cache, true, false);
  expect_run(cache, false, false);
  expect_run(cache, false, true);
  engine_cache_free(cache);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(results_are_not_kept_if_their_pins_were_cut_short)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
