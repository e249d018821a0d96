#include "engine/engine.h"

#include <time.h>

#include "engine/observed/observed.h"
#include "os/parallel.h"
#include "os/path.h"
#include "rules/rule.h"

enum {
  // Sizes the array of arenas, one for each thread.
  MAX_JOBS = 256,
  // Parsing and analysing each take some 40 bytes of memory for a byte of source.
  MAX_SOURCE_AT_ONCE = 20 << 20,
};

// An analysis, with the arenas that threads filled for it and the facts that it holds.
typedef struct {
  Analysis analysis;
  Arena worker_arenas[MAX_JOBS];
  Vec(SharedFacts *) held;
} Result;

static Result *result_new(void) {
  Arena arena = {0};
  Result *result = ARENA_NEW(&arena, Result);
  result->analysis.arena = arena;
  result->analysis.findings.arena = &result->analysis.arena;
  return result;
}

void analysis_free(Analysis *analysis) {
  if (!analysis) return;
  Result *result = (Result *)analysis;
  for (uint32_t i = 0; i < result->held.count; i++) shared_facts_release(result->held.items[i]);
  for (uint32_t i = 0; i < MAX_JOBS; i++) arena_free(&result->worker_arenas[i]);
  Arena arena = analysis->arena;
  arena_free(&arena);
}

// Seconds since `*start`, which moves up to now.
static double lap(struct timespec *start) {
  struct timespec previous = *start;
  clock_gettime(CLOCK_MONOTONIC, start);
  return (double)(start->tv_sec - previous.tv_sec) + (double)(start->tv_nsec - previous.tv_nsec) / 1e9;
}

static void open_project(Run *run) {
  const Request *request = run->request;
  Project *project = &run->project;
  project_open(project, request->directory);
  run->arena = &project->arena;
  project->target = request->has_target ? target_traits(request->target) : NULL;
  project->may_lack_entries = request->is_old_revision;
  for (uint32_t i = 0; i < rule_count(); i++) vec_push(run->arena, &project->rules, rule_at(i)->id);
  for (uint32_t i = 0; i < request->overlay_count; i++) {
    project_overlay(project, request->overlays[i].path, request->overlays[i].text);
  }
  if (request->config_path) project->config_file = project_named_file(project, request->config_path);
  for (uint32_t i = 0; i < request->path_count; i++) {
    // An empty path usually comes from an unset shell variable, so it must not mean the working directory.
    if (!*request->paths[i]) project->error = "an empty path was given";
    vec_push(run->arena, &run->named, project_named_file(project, request->paths[i]));
  }
  if (request->path_count == 0) vec_push(run->arena, &run->named, project->directory);
  vec_sort(&run->named, file_compare);
}

// What a report says of the run as a whole comes from the folder that holds all the paths.
static void read_settings(Run *run) {
  const File *folder = run->named.items[0];
  if (file_kind(folder) != FILE_FOLDER && folder->parent) folder = folder->parent;
  for (uint32_t i = 1; i < run->named.count; i++) {
    while (folder->parent && !path_within(folder->path, run->named.items[i]->path)) folder = folder->parent;
  }
  const Config *config = run->config = config_for(&run->project, folder);
  Analysis *analysis = run->analysis;
  if (config->file)
    analysis->config_path = arena_string(&analysis->arena, project_display_path(&run->project, config->file));
}

static void require_something(Run *run) {
  for (uint32_t i = 0; i < run->modules.count; i++) {
    const Module *module = run->modules.items[i];
    if (module->is_reported && module->summary && !module->summary->is_refused_whole) return;
  }
  const char *where = project_display_path(&run->project, run->named.items[0]);
  if (run->named.count > 1) where = "these paths";
  run->project.error = run->modules.count
                           ? "nothing to analyse: every file was skipped"
                           : arena_format(run->arena,
                                          "nothing to analyse: found no JavaScript or TypeScript in %s "
                                          "(build output and ignored files count only when named)",
                                          where);
}

static bool goes_on(const Run *run) { return !run->project.error && !run_is_cancelled(run); }

static void run_stages(Run *run) {
  Statistics *statistics = &run->analysis->statistics;
  struct timespec clock = {0};
  lap(&clock);
  open_project(run);
  if (goes_on(run)) read_settings(run);
  if (goes_on(run)) add_discovered(run, discover(&run->project, run->named));
  statistics->discover_seconds = lap(&clock);
  if (goes_on(run)) load_own_modules(run);
  if (goes_on(run)) require_something(run);
  if (goes_on(run)) form_groups(run);
  if (goes_on(run)) choose_targets(run);
  if (goes_on(run)) list_files(run);
  if (goes_on(run)) place_observations(run);
  statistics->lower_seconds = lap(&clock);
  if (goes_on(run)) analyse_groups(run);
  if (goes_on(run)) merge_results(run);
  if (goes_on(run)) list_gaps(run);
  statistics->analyse_seconds = lap(&clock);
  list_skipped(run);
}

static void hand_over_facts(const Run *run, Result *result) {
  Arena *arena = &result->analysis.arena;
  for (uint32_t i = 0; i < run->groups.count; i++) {
    SharedFacts *shared = run->groups.items[i].facts;
    if (!shared) continue;
    vec_push(arena, &result->held, shared);
    vec_push(arena, &result->analysis.facts, shared->facts);
  }
}

Analysis *engine_analyse(const Request *request) {
  Result *result = result_new();
  Analysis *analysis = &result->analysis;
  Gate gate;
  gate_open(&gate, MAX_SOURCE_AT_ONCE);
  Run run = {.request = request,
             .gate = &gate,
             .analysis = analysis,
             .cache = request->cache ? request->cache : engine_cache_new(),
             .jobs = request->jobs ? request->jobs : parallel_processor_count(),
             .worker_arenas = result->worker_arenas};
  if (run.jobs > MAX_JOBS) run.jobs = MAX_JOBS;
  pthread_mutex_init(&run.project_lock, NULL);
  pthread_mutex_init(&run.progress_lock, NULL);
  cache_begin_run(run.cache);

  run_stages(&run);
  analysis->was_cancelled = run_is_cancelled(&run);
  if (run.project.error) analysis->error = arena_string(&analysis->arena, run.project.error);
  hand_over_facts(&run, result);
  if (request->lists_inputs) list_inputs(&run);
  if (request->cache && goes_on(&run)) cache_end_run(run.cache, request->keeps_facts);

  gate_close(&gate);
  pthread_mutex_destroy(&run.project_lock);
  pthread_mutex_destroy(&run.progress_lock);
  if (!request->cache) engine_cache_free(run.cache);
  project_close(&run.project);
  return analysis;
}
