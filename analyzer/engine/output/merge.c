// Sorts the results, so that their order does not depend on threads, arguments or the disk.
#include "engine/run.h"

static int by_path(const void *left, const void *right) {
  return strcmp((*(Module *const *)left)->path, (*(Module *const *)right)->path);
}

void list_files(Run *run) {
  Analysis *analysis = run->analysis;
  Arena *arena = &analysis->arena;
  for (uint32_t i = 0; i < run->modules.count; i++) {
    Module *module = run->modules.items[i];
    if (!module->is_loaded) continue;
    module->path = arena_string(arena, project_display_path(&run->project, module->shown));
    vec_push(run->arena, &run->loaded, module);
  }
  vec_sort(&run->loaded, by_path);
  vec_reserve(arena, &analysis->files, run->loaded.count);
  for (uint32_t i = 0; i < run->loaded.count; i++) {
    Module *module = run->loaded.items[i];
    module->index = i;
    analysis->statistics.reported_files += module->is_reported;
    vec_push(arena, &analysis->files,
             (SourceFile){.path = module->path,
                          .real_path = arena_string(arena, module->file->path),
                          .text = module->text,
                          .lines = module->lines,
                          .is_test = module->is_test || module->client,
                          .is_reported = module->is_reported,
                          .has_exact_optionals = module->has_exact_optionals,
                          .has_lax_nulls = module->has_lax_nulls,
                          .checks_javascript = module->checks_javascript,
                          .group = module->is_reported ? module->group : NONE});
  }
}

// Within a group the rules' own order settles ties, and two groups never share a place.
static int compare_findings(const void *left, const void *right) {
  const Finding *a = *(const Finding *const *)left, *b = *(const Finding *const *)right;
  int order = place_compare(a->place, b->place);
  if (order == 0) order = strcmp(a->rule, b->rule);
  return order ? order : COMPARE(a, b);
}

static void merge_findings(Run *run) {
  Vec(const Finding *) sorted = {0};
  for (uint32_t i = 0; i < run->groups.count; i++) {
    const Findings *findings = &run->groups.items[i].findings;
    for (uint32_t j = 0; j < findings->count; j++) vec_push(run->arena, &sorted, &findings->items[j]);
  }
  vec_sort(&sorted, compare_findings);
  Findings *merged = &run->analysis->findings;
  vec_reserve(merged->arena, merged, sorted.count);
  for (uint32_t i = 0; i < sorted.count; i++) vec_push(merged->arena, merged, *sorted.items[i]);
}

static int compare_sites(const void *left, const void *right) {
  const SiteReport *a = *(const SiteReport *const *)left, *b = *(const SiteReport *const *)right;
  int order = place_compare(a->place, b->place);
  if (order == 0) order = COMPARE(a->is_store, b->is_store);
  return order ? order : COMPARE(a, b);
}

static void renumber_maps(Run *run, Table *numbers, SiteReport *site) {
  Analysis *analysis = run->analysis;
  uint32_t group = run->loaded.items[site->place.file]->group;
  for (uint32_t i = 0; i < site->maps.count; i++) {
    uint32_t *number = table_slot(run->arena, numbers, table_pair(group, site->maps.items[i]));
    if (*number == NONE) {
      *number = analysis->maps.count;
      vec_push(&analysis->arena, &analysis->maps, run->groups.items[group].maps.items[site->maps.items[i]]);
    }
    site->maps.items[i] = *number;
  }
}

static void merge_sites(Run *run) {
  Analysis *analysis = run->analysis;
  Vec(SiteReport *) sorted = {0};
  for (uint32_t i = 0; i < run->groups.count; i++) {
    const Group *group = &run->groups.items[i];
    for (uint32_t j = 0; j < group->sites.count; j++) vec_push(run->arena, &sorted, &group->sites.items[j]);
  }
  vec_sort(&sorted, compare_sites);
  vec_reserve(&analysis->arena, &analysis->sites, sorted.count);
  Table numbers = {0};
  for (uint32_t i = 0; i < sorted.count; i++) {
    renumber_maps(run, &numbers, sorted.items[i]);
    vec_push(&analysis->arena, &analysis->sites, *sorted.items[i]);
  }
}

static int compare_operations(const void *left, const void *right) {
  const OperationReport *a = left, *b = right;
  int order = place_compare(a->place, b->place);
  if (order == 0) order = COMPARE(a->kind, b->kind);
  return order ? order : COMPARE(a->mechanism, b->mechanism);
}

static void merge_operations(Run *run) {
  Analysis *analysis = run->analysis;
  for (const Group *group = run->groups.items; group < run->groups.items + run->groups.count; group++)
    for (uint32_t i = 0; i < group->operations.count; i++)
      vec_push(&analysis->arena, &analysis->operations, group->operations.items[i]);
  vec_sort(&analysis->operations, compare_operations);
}

static int compare_limits(const void *left, const void *right) {
  return strcmp(((const LimitCount *)left)->name, ((const LimitCount *)right)->name);
}

static void merge_statistics(Run *run) {
  Statistics *total = &run->analysis->statistics;
  for (uint32_t i = 0; i < run->groups.count; i++) {
    const Statistics *part = &run->groups.items[i].statistics;
    total->functions += part->functions;
    total->reached_functions += part->reached_functions;
    total->accesses += part->accesses;
    total->unknown_accesses += part->unknown_accesses;
    total->suppressed_findings += part->suppressed_findings;
    total->further_samples += part->further_samples;
    total->tests += part->tests;
    total->finished_tests += part->finished_tests;
    total->workloads += part->workloads;
    total->finished_workloads += part->finished_workloads;
    total->instructions += part->instructions;
    total->episodes += part->episodes;
    for (uint32_t j = 0; j < part->limits.count; j++)
      statistics_add_limit(&run->analysis->arena, total, part->limits.items[j]);
  }
  vec_sort(&total->limits, compare_limits);
}

void merge_results(Run *run) {
  merge_findings(run);
  merge_sites(run);
  merge_operations(run);
  merge_statistics(run);
}

static int compare_skipped(const void *left, const void *right) {
  const Skipped *a = left, *b = right;
  int order = strcmp(a->path, b->path);
  return order ? order : strcmp(a->reason, b->reason);
}

void list_skipped(Run *run) {
  Analysis *analysis = run->analysis;
  Arena *arena = &analysis->arena;
  Vec(Skipped) all = {0};
  for (uint32_t i = 0; i < run->project.problems.count; i++) {
    const Problem *problem = &run->project.problems.items[i];
    vec_push(run->arena, &all,
             (Skipped){project_display_path(&run->project, problem->file), problem->reason});
  }
  vec_sort(&all, compare_skipped);
  for (uint32_t i = 0; i < all.count; i++) {
    const Skipped *skipped = &all.items[i];
    if (i > 0 && compare_skipped(skipped, skipped - 1) == 0) continue;
    vec_push(arena, &analysis->skipped,
             (Skipped){arena_string(arena, skipped->path), arena_string(arena, skipped->reason)});
  }
}
