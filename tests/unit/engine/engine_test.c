// What only a caller in C can ask for: overlays, the cache, progress and cancellation.
#include "engine/engine.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define ROOT "/shapelint-test-tree"

static const char *const paths[] = {ROOT "/main.js"};

static Analysis *analyse(Request request, const char *library) {
  const Overlay overlays[] = {
      {ROOT "/main.js", text_of("import { all } from './lib.js';\nfor (const o of all) o.x;")},
      {ROOT "/lib.js", library ? text_of(library) : (Text){0}}};
  request.paths = paths;
  request.path_count = 1;
  request.overlays = overlays;
  request.overlay_count = COUNT_OF(overlays);
  request.wants_sites = true;
  return engine_analyse(&request);
}

static CacheState state_with(EngineCache *cache, const char *library) {
  Analysis *analysis = analyse((Request){.cache = cache}, library);
  assert_null(analysis->error);
  assert_int_equal(analysis->sites.count, 1);
  CacheState state = analysis->sites.items[0].state;
  analysis_free(analysis);
  return state;
}

static void a_cache_follows_edits_to_imported_files(void **state) {
  (void)state;
  EngineCache *cache = engine_cache_new();
  for (int round = 0; round < 2; round++) {
    assert_int_equal(state_with(cache, "export const all = [{ x: 1 }, { x: 2 }];"), CACHE_MONOMORPHIC);
    assert_int_equal(state_with(cache, "export const all = [{ x: 1 }, { y: 2 }];"), CACHE_POLYMORPHIC);
    assert_int_equal(state_with(cache, NULL), CACHE_UNKNOWN);
  }
  engine_cache_free(cache);
}

static void facts_are_kept_on_request(void **state) {
  (void)state;
  Analysis *analysis = analyse((Request){.keeps_facts = true}, "export const all = [{ x: 1 }];");
  assert_int_equal(analysis->files.count, 2);
  assert_false(analysis->files.items[0].is_reported);
  assert_string_equal(analysis->files.items[1].real_path, ROOT "/main.js");
  assert_int_equal(analysis->facts.count, 1);
  assert_true(analysis->facts.items[analysis->files.items[1].group]->sites.count >= 1);
  analysis_free(analysis);
}

static void cancel_on_progress(void *context, Phase phase, uint32_t done, uint32_t total) {
  if (phase == PHASE_READING && done == total) atomic_store((atomic_bool *)context, true);
}

static void cancelling_ends_the_run(void **state) {
  (void)state;
  atomic_bool cancelled = false;
  Request request = {.progress = cancel_on_progress, .progress_context = &cancelled, .cancelled = &cancelled};
  Analysis *analysis = analyse(request, "export const all = [];");
  assert_true(analysis->was_cancelled);
  assert_int_equal(analysis->sites.count, 0);
  analysis_free(analysis);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_cache_follows_edits_to_imported_files),
                                     cmocka_unit_test(facts_are_kept_on_request),
                                     cmocka_unit_test(cancelling_ends_the_run)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
