// Running each group: the interpreter, then the rules.
#include "clients/explore.h"
#include "cost/hot_marks.h"
#include "engine/cold.h"
#include "engine/doubts.h"
#include "engine/hot.h"
#include "engine/input/fixtures.h"
#include "engine/input/order.h"
#include "engine/observed/observed.h"
#include "engine/observed/profiled.h"
#include "engine/output/review.h"
#include "engine/output/sites.h"
#include "engine/output/sources.h"
#include "engine/pins.h"
#include "os/fault.h"
#include "os/parallel.h"
#include "os/path.h"
#include "project/imports/resolve.h"
#include "rules/rule.h"
#include "verdict/verdict.h"

static const bool *unresolved_of(Arena *arena, const Module *module) {
  if (!module->ir) return NULL;
  bool *is_unresolved = ARENA_ARRAY(arena, bool, module->ir->requests.count);
  for (uint32_t i = 0; i < module->ir->requests.count; i++)
    is_unresolved[i] = !module->imports[i] && !names_no_source(module->summary->requests.items[i].specifier);
  return is_unresolved;
}

static const uint32_t *imports_of(Arena *arena, const Module *module, const Table *units) {
  if (!module->ir) return NULL;
  uint32_t *imports = ARENA_ARRAY(arena, uint32_t, module->ir->requests.count);
  for (uint32_t i = 0; i < module->ir->requests.count; i++) {
    imports[i] = module->imports[i] ? table_get(units, module->imports[i]->file->id) : NONE;
  }
  return imports;
}

static IrModule *lower_script(Arena *arena, Text script) {
  return syntax_lower(arena, script, &(SyntaxOptions){.module_kind = MODULE_KIND_COMMONJS});
}

// Whatever this file and review.c read of a module or the request must be in the key that results.c makes,
// and each field of a unit in that of archive.c.
static Program program_of(Arena *arena, Run *run, const Group *group) {
  const Modules ordered = modules_in_order(arena, group), *modules = &ordered;
  Table indices = {0};
  for (uint32_t i = 0; i < modules->count; i++) table_set(arena, &indices, modules->items[i]->file->id, i);
  Unit *units = ARENA_ARRAY(arena, Unit, modules->count);
  for (uint32_t i = 0; i < modules->count; i++) {
    const Module *module = modules->items[i];
    bool own = group_owns(run, group, module);
    units[i] = (Unit){.file = module->index,
                      .path = fixtures_path_of(arena, group, module),
                      .ir = module->ir,
                      .json = module->ir ? (Text){0} : text_without_bom(module->text),
                      .imports = imports_of(arena, module, &indices),
                      .is_unresolved = unresolved_of(arena, module),
                      .source = module->text,
                      .is_linked_by_node = module->options.module_kind == MODULE_KIND_ES &&
                                           module->language != LANGUAGE_COMPONENT,
                      .is_reported = own && module->is_reported && !module->client,
                      .is_test = own && module->is_test,
                      .client = own ? module->client : CLIENT_NONE,
                      .is_entry = own && module->is_entry && !module->client,
                      .is_public = own && module->is_public,
                      .is_component = module->language == LANGUAGE_COMPONENT,
                      .is_example = module->language == LANGUAGE_README};
  }
  return (Program){.target = group->target,
                   .seed = run->request->seed,
                   .units = units,
                   .unit_count = modules->count,
                   .fixtures = fixtures_serve(arena, group),
                   .lower = lower_script,
                   .traces_paths = run->request->traces_paths,
                   .spare_threads = &run->spare_threads,
                   .cancelled = run->request->cancelled};
}

static void read_comments(Arena *arena, Module *module, Places *hot) {
  const IrModule *ir = module->ir;
  if (config_covers(module->config, &module->config->hot, module->shown)) {
    vec_push(arena, hot, (Place){module->index, {0, module->text.length}});
  }
  module->suppressions = suppressions_read(arena, &module->lines, ir->directives.items, ir->directives.count);
  if (module->suppressions.others.count == 0) return;
  HotCandidates candidates = hot_candidates(arena, ir);
  uint32_t next_code = 0;
  for (uint32_t i = 0; i < module->suppressions.others.count; i++) {
    const Directive *directive = &module->suppressions.others.items[i];
    if (directive->kind != DIRECTIVE_HOT) continue;
    uint32_t line = directive_subject_line(&module->lines, directive->comment, &next_code);
    Span subject = hot_subject(&candidates, &module->lines, line);
    if (subject.end) vec_push(arena, hot, (Place){module->index, subject});
    if (!subject.end) vec_push(arena, &module->unattached_hot_marks, directive->comment);
  }
}

static void count(const Run *run, Group *group, const Facts *facts, Arena *arena) {
  Statistics *statistics = &group->statistics;
  statistics->instructions = facts->instructions;
  statistics->episodes = facts->episodes;
  for (const Trial *trial = facts->trials.items; trial < facts->trials.items + facts->trials.count; trial++) {
    bool is_workload = trial->is_workload && !trial->is_test;
    *(is_workload ? &statistics->workloads : &statistics->tests) += trial->is_counted;
    *(is_workload ? &statistics->finished_workloads : &statistics->finished_tests) +=
        trial->is_counted && trial->is_finished;
  }
  bool is_idle_test = false;
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    const Function *function = &facts->functions.items[i];
    if (function->parent == NONE) is_idle_test = is_aside(run->loaded.items[function->place.file], function);
    if (function->parent == NONE || is_idle_test || !group_reports_on(run, group, function->place)) continue;
    statistics->functions++;
    statistics->reached_functions += function->calls.startup || function->calls.explored;
  }
  for (uint32_t i = 0; i < facts->limits.count; i++)
    statistics_add_limit(arena, statistics, facts->limits.items[i]);
}

static void judge(const Run *run, Group *group, const Program *program, Facts *facts, const Bill *bill,
                  const Doubts *doubts, Arena *scratch, Arena *arena) {
  Places hot = {0};
  for (uint32_t i = 0; i < group->modules.count; i++) {
    if (group_owns(run, group, group->modules.items[i]))
      read_comments(scratch, group->modules.items[i], &hot);
  }
  Places marked = hot;
  const Measures *measures =
      run->analysis->profiled_files ? measures_take(scratch, run, group, facts, &hot) : NULL;
  cool_development_code(run, facts);
  if (hot.count) mark_hot_code(facts, hot.items, hot.count);
  group->findings.arena = arena;
  check_rules(run, group, facts, bill);
  demote_cold_findings(run, &group->findings, &hot);
  describe_sources(run, facts, &group->findings);
  demote_doubtful_findings(doubts, group);
  if (measures) measures_apply(measures, &group->findings, &marked);
  check_pins(scratch, run, group, program, facts);
  review_findings(run, group);
  if (run->request->wants_sites) collect_sites(run, group, facts, arena);
  count(run, group, facts, arena);
  count_accesses(run, group, facts);
}

typedef struct {
  Run *run;
  Vec(Group *) order;
  Modules unlowered;
} Schedule;

// For the message of an internal error.
static void note_activity(const Run *run, const Group *group) {
  fault_set_activity("analysing %s%s", group_home(run, group)->file->path,
                     group->modules.count > 1 ? " and the files that imports connect with it" : "");
}

static Facts *first_sample(Group *group, const Program *program, const Archive *archive) {
  Facts *facts = archive_find(archive, STAGE_FIRST_SAMPLE);
  if (facts) return facts;
  facts = explore_program(program);
  group->has_run = true;
  archive_keep(archive, STAGE_FIRST_SAMPLE, facts);
  return facts;
}

static void release_code(const Run *run, const Group *group) {
  for (uint32_t i = 0; i < group->modules.count; i++) {
    Module *module = group->modules.items[i];
    if (atomic_fetch_sub(&module->waiting_groups, 1) > 1 || !module->ir || !run->request->drops_code)
      continue;
    module->ir = NULL;
    cache_drop_code(module->cached);
  }
}

static void analyse_job(void *context, uint32_t index, uint32_t worker) {
  const Schedule *schedule = context;
  Run *run = schedule->run;
  if (run_is_cancelled(run)) return;
  Group *group = schedule->order.items[index];
  note_activity(run, group);
  gate_enter(run->gate, group->size);
  Arena scratch = {0};
  Program program = program_of(&scratch, run, group);
  const Archive *archive = archive_open(&scratch, run, group, &program);
  Facts *facts = first_sample(group, &program, archive);
  const Bill *bill = run_is_cancelled(run) ? NULL : observe_group(&scratch, run, group, facts);
  verdict_decide(facts, NULL);
  Doubts doubts = {0};
  // A measured run is better evidence than any number of samples.
  if (!bill) facts = settle_doubts(&scratch, run, group, &program, archive, facts, &doubts);
  if (!run_is_cancelled(run))
    judge(run, group, &program, facts, bill, &doubts, &scratch, &run->worker_arenas[worker]);
  group->is_done = !run_is_cancelled(run); // Cancelling also cuts the runs for pins short.
  if (run->request->keeps_facts) {
    group->facts = shared_facts_new(facts);
  } else {
    facts_free(facts);
  }
  arena_free(&scratch);
  release_code(run, group);
  gate_leave(run->gate, group->size);
  atomic_fetch_add(&run->spare_threads, 1);
  run_advance(run, PHASE_ANALYSING);
}

static int largest_first(const void *left, const void *right) {
  const Group *a = *(Group *const *)left, *b = *(Group *const *)right;
  return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a, b);
}

static void lower_job(void *context, uint32_t index, uint32_t worker) {
  (void)worker;
  const Schedule *schedule = context;
  if (!run_is_cancelled(schedule->run)) lower_module_code(schedule->run, schedule->unlowered.items[index]);
}

// Counts the groups that need each module's code, and lowers those of which the cache gave only a summary.
static void claim_code(Schedule *schedule) {
  Run *run = schedule->run;
  for (uint32_t i = 0; i < schedule->order.count; i++) {
    const Modules *modules = &schedule->order.items[i]->modules;
    for (uint32_t j = 0; j < modules->count; j++) {
      Module *module = modules->items[j];
      bool is_first_use = atomic_fetch_add(&module->waiting_groups, 1) == 0;
      if (is_first_use && module->summary && !module->ir) vec_push(run->arena, &schedule->unlowered, module);
    }
  }
  parallel_for(run->jobs, schedule->unlowered.count, lower_job, schedule);
}

void analyse_groups(Run *run) {
  run->analysis->profiled_files = count_profiled_files(run);
  Schedule schedule = {.run = run};
  run->analysis->statistics.groups = run->groups.count;
  for (uint32_t i = 0; i < run->groups.count; i++) {
    Group *group = &run->groups.items[i];
    const Module *skipped = pins_skipped_file(run, group);
    if (skipped) group->skipped_caller = project_display_path(&run->project, skipped->shown);
    fixtures_open(run, group);
    if (run->request->cache) restore_results(run, group);
    if (!group->is_done) vec_push(run->arena, &schedule.order, group);
  }
  vec_sort(&schedule.order, largest_first);
  claim_code(&schedule);
  run->done = 0;
  run->total = schedule.order.count;
  atomic_store(&run->spare_threads, (int)run->jobs - (int)schedule.order.count);
  parallel_for(run->jobs, schedule.order.count, analyse_job, &schedule);
  for (uint32_t i = 0; i < schedule.order.count; i++)
    run->analysis->statistics.rejudged_groups += !schedule.order.items[i]->has_run;
  for (uint32_t i = 0; i < run->groups.count; i++) {
    Group *group = &run->groups.items[i];
    run->analysis->lacks_samples |= group->lacks_samples;
    if (run->request->cache && group->is_done) keep_results(run, group);
  }
}
