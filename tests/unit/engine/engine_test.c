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

static void unchanged_facts_are_shared_and_outlive_the_cache(void **state) {
  (void)state;
  Request request = {.keeps_facts = true, .cache = engine_cache_new()};
  Analysis *first = analyse(request, "export const all = [{ x: 1 }];");
  Analysis *same = analyse(request, "export const all = [{ x: 1 }];");
  Analysis *edited = analyse(request, "export const all = [{ x: 2 }];");
  assert_ptr_equal(same->facts.items[0], first->facts.items[0]);
  assert_ptr_not_equal(edited->facts.items[0], first->facts.items[0]);
  assert_int_equal(same->statistics.instructions, first->statistics.instructions);
  analysis_free(first);
  analysis_free(edited);
  engine_cache_free(request.cache);
  assert_true(same->facts.items[0]->sites.count >= 1);
  analysis_free(same);
}

// It has an optional field, and enough work for its facts to be kept.
static Analysis *analyse_library(Request request) {
  static const char *const library[] = {ROOT "/total.js"};
  const Overlay overlay = {library[0], text_of("export function total(rows) { let sum = 0;\n"
                                               "  for (const row of rows) {\n"
                                               "    const record = { id: 1 }; if (row.a) record.a = 1;\n"
                                               "    for (let i = 0; i < 9; i++) sum += record.id; }\n"
                                               "  return sum; }\n"
                                               "let turns = 0; for (let i = 0; i < 1e6; i++) turns += i;")};
  request.paths = library;
  request.overlays = &overlay;
  request.path_count = request.overlay_count = 1;
  return engine_analyse(&request);
}

static void expect_answer(Request request, bool lacks_samples, bool is_cached) {
  Analysis *analysis = analyse_library(request);
  assert_int_equal(analysis->lacks_samples, lacks_samples);
  assert_int_equal(analysis->statistics.further_samples > 0, !lacks_samples);
  assert_int_equal(analysis->statistics.cached_groups, is_cached);
  analysis_free(analysis);
}

static void a_quick_answer_serves_only_a_quick_request(void **state) {
  (void)state;
  Request full = {.cache = engine_cache_new()},
          quick = {.cache = full.cache, .further_samples = SAMPLES_IF_CACHED};
  expect_answer(quick, true, false);
  expect_answer(quick, true, true);
  expect_answer(full, false, false);
  expect_answer(quick, false, true);
  engine_cache_free(full.cache);
}

typedef struct {
  atomic_bool cancelled;
  uint32_t reports_left;
} Countdown;

static void count_down(void *context, Phase phase, uint32_t done, uint32_t total) {
  (void)phase, (void)done, (void)total;
  Countdown *countdown = context;
  if (countdown->reports_left-- == 0) atomic_store(&countdown->cancelled, true);
}

static void a_cancelled_run_leaves_the_cache_sound(void **state) {
  (void)state;
  const char *library = "export const all = [{ x: 1 }, { y: 2 }];";
  for (uint32_t reports = 0; reports < 3; reports++) {
    Countdown countdown = {false, reports};
    Request request = {.cache = engine_cache_new(), .cancelled = &countdown.cancelled};
    request.progress = count_down;
    request.progress_context = &countdown;
    Analysis *cancelled = analyse(request, library);
    assert_true(cancelled->was_cancelled);
    analysis_free(cancelled);
    assert_int_equal(state_with(request.cache, library), CACHE_POLYMORPHIC);
    engine_cache_free(request.cache);
  }
}

static void cancel_sampling(void *context, Phase phase, uint32_t done, uint32_t total) {
  (void)done, (void)total;
  if (phase == PHASE_SAMPLING) atomic_store((atomic_bool *)context, true);
}

static void cancelled_samples_are_not_kept(void **state) {
  (void)state;
  atomic_bool cancelled = false;
  Request full = {.cache = engine_cache_new()};
  Request cut = {.cache = full.cache,
                 .progress = cancel_sampling,
                 .progress_context = &cancelled,
                 .cancelled = &cancelled};
  Analysis *analysis = analyse_library(cut);
  assert_true(analysis->was_cancelled);
  analysis_free(analysis);
  expect_answer(full, false, false);
  engine_cache_free(full.cache);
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
                                     cmocka_unit_test(unchanged_facts_are_shared_and_outlive_the_cache),
                                     cmocka_unit_test(a_quick_answer_serves_only_a_quick_request),
                                     cmocka_unit_test(a_cancelled_run_leaves_the_cache_sound),
                                     cmocka_unit_test(cancelled_samples_are_not_kept),
                                     cmocka_unit_test(cancelling_ends_the_run)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
