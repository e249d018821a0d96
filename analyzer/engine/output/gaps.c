// What makes an answer partial: unknown accesses, imports that lead nowhere, and budgets that ran out.
#include "engine/output/sites.h"
#include "project/imports/resolve.h"

void count_accesses(const Run *run, Group *group, const Facts *facts) {
  Arena scratch = {0};
  Table idle_tests = {0};
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    const Function *body = &facts->functions.items[i];
    if (body->parent == NONE && is_aside(run->loaded.items[body->place.file], body))
      table_set(&scratch, &idle_tests, body->place.file, 0);
  }
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    const Site *site = &facts->sites.items[i];
    if (site->kind != SITE_NAMED || !group_reports_on(run, group, site->place) ||
        table_get(&idle_tests, site->place.file) != NONE)
      continue;
    group->statistics.accesses++;
    group->statistics.unknown_accesses += site->state == CACHE_UNKNOWN;
  }
  arena_free(&scratch);
}

static void list_unresolved(Run *run, const Module *module) {
  Analysis *analysis = run->analysis;
  Names seen = {0};
  for (uint32_t i = 0; module->imports && i < module->summary->requests.count; i++) {
    const ImportRequest *request = &module->summary->requests.items[i];
    if (module->imports[i] || names_find(&seen, text_of(request->specifier)) != NONE) continue;
    names_intern(run->arena, &seen, text_of(request->specifier));
    ImportFailure failure =
        resolve_failure(&run->project, module->file, request->specifier, request->is_require);
    if (failure == IMPORT_NOT_SOURCE) continue;
    vec_push(&analysis->arena, &analysis->unresolved,
             (UnresolvedImport){arena_string(&analysis->arena, request->specifier), module->path,
                                failure == IMPORT_NOT_INSTALLED});
  }
}

// The other limits only end one loop, recursion or synthetic call. Every analysis hits them, so they are not
// reported.
static bool leaves_code_out(const LimitCount *limit) {
  static const struct {
    const char *name;
    bool only_at_startup;
  } limits[] = {{"event loop steps", true},          {"installed code", false},
                {"instructions on one path", true},  {"memory", false},
                {"object histories", false},         {"start-up steps", false},
                {"steps of all episodes", false},    {"steps on one path", true},
                {"rounds of a start-up loop", false}};
  for (size_t i = 0; i < COUNT_OF(limits); i++) {
    if (strcmp(limit->name, limits[i].name) == 0)
      return limit->was_hit_at_startup || !limits[i].only_at_startup;
  }
  return false;
}

void list_gaps(Run *run) {
  for (uint32_t i = 0; i < run->loaded.count; i++) {
    const Module *module = run->loaded.items[i];
    // A test's dependencies are never read, and a dependency's own may be optional.
    if (module->group != NONE && !module->is_test && !module->client && !module->is_for_clients &&
        module->language != LANGUAGE_README)
      list_unresolved(run, module);
  }
  Analysis *analysis = run->analysis;
  for (uint32_t i = 0; i < analysis->statistics.limits.count; i++) {
    const LimitCount *limit = &analysis->statistics.limits.items[i];
    if (leaves_code_out(limit)) vec_push(&analysis->arena, &analysis->spent_budgets, limit->name);
  }
}
