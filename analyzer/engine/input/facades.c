// A *facade* is a package's entry that was not named, and only passes on code that was: `index.js`, for
// `shapelint lib`. It decides the order of loading and what callers can get, so it is read as an entry point.
#include "engine/run.h"
#include "project/imports/resolve.h"
#include "project/limits.h"
#include "project/settings/manifest.h"

typedef Vec(Manifest *) Manifests;

// Those of the reported files, unless one of its files is an entry that it offers, or entries are configured.
static Manifests packages_without_entry(Run *run) {
  Manifests all = {0}, wanting = {0};
  Table has_entry = {0};
  for (uint32_t i = 0; i < run->modules.count; i++) {
    const Module *module = run->modules.items[i];
    Manifest *manifest = module->is_reported ? manifest_for(&run->project, module->file->parent) : NULL;
    if (!manifest) continue;
    uint32_t *has = table_slot(run->arena, &has_entry, manifest->folder->id);
    if (*has == NONE) vec_push(run->arena, &all, manifest);
    *has = *has == true || module->is_public || module->config->entries.count > 0;
  }
  for (uint32_t i = 0; i < all.count; i++)
    if (!table_get(&has_entry, all.items[i]->folder->id)) vec_push(run->arena, &wanting, all.items[i]);
  return wanting;
}

static void queue_candidates(Run *run, Manifest *manifest) {
  Files offered = resolve_public_files(&run->project, manifest);
  for (uint32_t i = 0; i < offered.count; i++) {
    File *file = offered.items[i];
    if (file->status.size > MAX_FACADE_BYTES || !language_is_code(language_of(file->path))) continue;
    Module *module = imported_module(run, file);
    if (module->is_queued || module->is_reported || module->is_installed || module->problem) continue;
    queue_module(run, module);
  }
}

// One that draws in other code would make a run on one file as dear as one on the package.
static bool is_facade(const Module *module, const Table *candidates) {
  if (!module->summary || module->summary->syntax_problem || module->problem) return false;
  bool offers_reported = false;
  for (uint32_t i = 0; i < module->summary->requests.count; i++) {
    const Module *imported = module->imports[i];
    if (!imported || imported->is_installed || imported->language == LANGUAGE_JSON) continue;
    if (!imported->is_queued || table_get(candidates, imported->file->id) != NONE) return false;
    offers_reported |= imported->is_reported;
  }
  return offers_reported;
}

// A test may yet import it.
static void unload(Module *module) {
  module->is_queued = module->is_loaded = false;
  module->problem = NULL;
  module->summary = NULL;
  module->imports = NULL;
  module->ir = NULL;
}

void load_facades(Run *run) {
  uint32_t problems = run->project.problems.count;
  Manifests packages = packages_without_entry(run);
  for (uint32_t i = 0; i < packages.count; i++) queue_candidates(run, packages.items[i]);
  Modules read = run->queue;
  Table candidates = {0};
  for (uint32_t i = 0; i < read.count; i++) table_set(run->arena, &candidates, read.items[i]->file->id, i);
  load_queue(run);
  for (uint32_t i = 0; i < read.count && !run_is_cancelled(run); i++) {
    Module *module = read.items[i];
    module->is_entry = is_facade(module, &candidates);
    if (module->is_entry) queue_imports(run, module);
    if (!module->is_entry) unload(module);
  }
  load_with_imports(run);
  run->project.problems.count = problems; // Nobody asked about these files.
}
