// Groups: the user's files that imports connect, each with its own copy of the dependencies that it draws in.
// Nothing outside a group bears on what it holds.
#include "engine/run.h"
#include "project/limits.h"
#include "project/settings/manifest.h"

// Two trees that share only data or a dependency have nothing to do with each other.
static bool connects(const Module *module) { return module && module->summary && !module->is_installed; }

static int by_real_path(const void *left, const void *right) {
  return strcmp((*(Module *const *)left)->file->path, (*(Module *const *)right)->file->path);
}

static uint32_t find_root(uint32_t *parents, uint32_t id) {
  while (parents[id] != id) id = parents[id] = parents[parents[id]];
  return id;
}

static uint32_t id_of(const Run *run, const Module *module) {
  return table_get(&run->module_ids, module->file->id);
}

// For each module, the representative of its connected component.
static uint32_t *connect_modules(Run *run) {
  uint32_t *parents = ARENA_ARRAY(run->arena, uint32_t, run->modules.count);
  for (uint32_t i = 0; i < run->modules.count; i++) parents[i] = i;
  for (uint32_t i = 0; i < run->modules.count; i++) {
    const Module *module = run->modules.items[i];
    if (connects(module) && connects(module->setup))
      parents[find_root(parents, id_of(run, module->setup))] = find_root(parents, i);
    for (uint32_t j = 0; connects(module) && j < module->summary->requests.count; j++) {
      if (!connects(module->imports[j])) continue;
      uint32_t other = find_root(parents, id_of(run, module->imports[j]));
      parents[other] = find_root(parents, i);
    }
  }
  for (uint32_t i = 0; i < run->modules.count; i++) parents[i] = find_root(parents, i);
  return parents;
}

static void group_own_modules(Run *run) {
  const uint32_t *roots = connect_modules(run);
  Modules sorted = {0};
  for (uint32_t i = 0; i < run->modules.count; i++) {
    if (connects(run->modules.items[i])) vec_push(run->arena, &sorted, run->modules.items[i]);
  }
  vec_sort(&sorted, by_real_path);
  Table groups = {0};
  for (uint32_t i = 0; i < sorted.count; i++) {
    uint32_t root = roots[id_of(run, sorted.items[i])];
    if (!sorted.items[i]->is_reported || table_get(&groups, root) != NONE) continue;
    table_set(run->arena, &groups, root, run->groups.count);
    vec_push(run->arena, &run->groups, (Group){0});
  }
  for (uint32_t i = 0; i < sorted.count; i++) {
    Module *module = sorted.items[i];
    module->group = table_get(&groups, roots[id_of(run, module)]);
    if (module->group != NONE) vec_push(run->arena, &run->groups.items[module->group].modules, module);
  }
}

// The state of one group's breadth-first loading of dependencies.
typedef struct {
  uint32_t followed; // The modules whose imports have been looked at.
  Table considered;  // By file id.
  Table package_bytes;
  uint32_t total_bytes;
} Intake;

static bool spend(Run *run, Intake *intake, const Module *module, bool serves_clients) {
  const File *package = file_installed_package(module->file);
  uint32_t *spent = table_slot(run->arena, &intake->package_bytes, package ? package->id : NONE);
  if (*spent == NONE) *spent = 0;
  uint64_t size = module->file->status.size;
  if (*spent + size > INSTALLED_PACKAGE_BUDGET || intake->total_bytes + size > INSTALLED_TOTAL_BUDGET) {
    if (serves_clients) return false;
    Analysis *analysis = run->analysis;
    statistics_add_limit(&analysis->arena, &analysis->statistics,
                         (LimitCount){.name = "installed code", .hits = 1});
    return false;
  }
  *spent += (uint32_t)size;
  intake->total_bytes += (uint32_t)size;
  return true;
}

// Whether the importer's package needs the installed file's to run. A test framework or a rival library would
// take long to read, and show nothing of the product.
static bool is_runtime_dependency(Run *run, const Module *importer, const Module *imported) {
  const Manifest *own = manifest_for(&run->project, importer->file->parent);
  const File *folder = file_installed_package(imported->file);
  const Manifest *other = folder ? manifest_in(&run->project, folder) : NULL;
  return own && other && other->name &&
         (json_get(json_get(own->json, "dependencies"), other->name) ||
          json_get(json_get(own->json, "peerDependencies"), other->name));
}

static bool is_followed(Run *run, const Module *module, const Module *imported, bool serves_clients) {
  if (!imported->is_installed) return true;
  if (!module->client && !module->is_for_clients) return !module->is_test;
  if (!serves_clients) return false;
  return !module->client || module->client == CLIENT_NAMED || is_runtime_dependency(run, module, imported);
}

// Takes in one more level of imports, so that a budget goes first to what is nearest to the user's code.
static bool take_in(Run *run, uint32_t group_index, Intake *intake, bool serves_clients) {
  Modules *members = &run->groups.items[group_index].modules;
  uint32_t end = members->count;
  for (; intake->followed < end; intake->followed++) {
    const Module *module = members->items[intake->followed];
    for (uint32_t i = 0; module->imports && i < module->summary->requests.count; i++) {
      Module *imported = module->imports[i];
      if (!imported || imported->group == group_index) continue;
      if (!is_followed(run, module, imported, serves_clients)) continue;
      if (table_get(&intake->considered, imported->file->id) != NONE) continue;
      table_set(run->arena, &intake->considered, imported->file->id, 1);
      if ((imported->is_installed || module->group != group_index) &&
          !spend(run, intake, imported, serves_clients))
        continue;
      vec_push(run->arena, members, imported);
      queue_module(run, imported);
    }
  }
  return members->count > end;
}

static void finish_group(Group *group) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < group->modules.count; i++) {
    Module *module = group->modules.items[i];
    if (!module->is_loaded) continue;
    group->modules.items[kept++] = module;
    group->size += module->text.length;
  }
  group->modules.count = kept;
  vec_sort(&group->modules, by_real_path);
}

// Tests that reach no product are nobody's clients, and are analysed as any code is.
static void dismiss_idle_clients(Group *group) {
  for (uint32_t i = 0; i < group->modules.count; i++) {
    if (group->modules.items[i]->is_product) return;
  }
  for (uint32_t i = 0; i < group->modules.count; i++) group->modules.items[i]->client = CLIENT_NONE;
}

static void take_in_all(Run *run, Intake *intakes, bool serves_clients) {
  for (uint32_t i = 0; i < run->groups.count; i++) intakes[i].followed = 0;
  for (bool grew = true; grew && !run_is_cancelled(run);) {
    grew = false;
    for (uint32_t i = 0; i < run->groups.count; i++) grew |= take_in(run, i, &intakes[i], serves_clients);
    load_queue(run);
  }
}

void form_groups(Run *run) {
  group_own_modules(run);
  for (uint32_t i = 0; i < run->groups.count; i++) dismiss_idle_clients(&run->groups.items[i]);
  Intake *intakes = ARENA_ARRAY(run->arena, Intake, run->groups.count);
  // The product's dependencies have the first claim on the budget.
  take_in_all(run, intakes, false);
  take_in_all(run, intakes, true);
  add_examples(run);
  for (uint32_t i = 0; i < run->groups.count; i++) finish_group(&run->groups.items[i]);
}
