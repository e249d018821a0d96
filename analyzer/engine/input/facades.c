// A *facade* is a package's entry that was not named, and only passes on code that was: `index.js`, for
// `shapelint lib`. It decides the order of loading and what callers can get, so it is read as an entry point.
#include "engine/run.h"
#include "project/imports/resolve.h"
#include "project/limits.h"
#include "project/settings/manifest.h"

typedef struct {
  Manifest *manifest;
  const Config *config; // Of its first reported file.
  bool has_entry;       // Among its reported files, or configured.
} Package;

typedef Vec(Package) Packages;

static Packages list_packages(Run *run) {
  Packages packages = {0};
  Table ids = {0};
  for (uint32_t i = 0; i < run->modules.count; i++) {
    const Module *module = run->modules.items[i];
    Manifest *manifest = module->is_reported ? manifest_for(&run->project, module->file->parent) : NULL;
    if (!manifest) continue;
    uint32_t id = table_get(&ids, manifest->folder->id);
    if (id >= packages.count) {
      id = packages.count;
      table_set(run->arena, &ids, manifest->folder->id, id);
      vec_push(run->arena, &packages, (Package){manifest, module->config, false});
    }
    packages.items[id].has_entry |= module->is_public || module->config->entries.count > 0;
  }
  return packages;
}

// One that draws in other code would make a run on one file as dear as one on the package.
static bool is_facade(Run *run, File *file) {
  const Summary *summary = preview_module(run, file);
  if (!summary || summary->syntax_problem || summary->component_problem) return false;
  bool offers_reported = false;
  for (uint32_t i = 0; i < summary->requests.count; i++) {
    ImportRequest request = summary->requests.items[i];
    const File *target = resolve_import(&run->project, file, request.specifier, request.is_require);
    if (!target || language_of(target->path) == LANGUAGE_JSON) continue;
    const Module *imported = known_module(run, target);
    if (!file_is_installed(target) && !(imported && imported->is_loaded)) return false;
    offers_reported |= imported && imported->is_reported;
  }
  return offers_reported;
}

static void add_facades(Run *run, const Package *package) {
  Files offered = resolve_public_files(&run->project, package->manifest);
  for (uint32_t i = 0; i < offered.count; i++) {
    File *file = offered.items[i];
    if (known_module(run, file) || file->status.size > MAX_FACADE_BYTES ||
        !language_is_code(language_of(file->path)) ||
        config_covers(package->config, &package->config->ignore, file) || !is_facade(run, file))
      continue;
    Module *module = imported_module(run, file);
    module->is_entry = !module->is_installed;
    if (module->is_entry) queue_module(run, module);
  }
}

void load_facades(Run *run) {
  uint32_t problems = run->project.problems.count;
  Packages packages = list_packages(run);
  for (uint32_t i = 0; i < packages.count && !run_is_cancelled(run); i++)
    if (!packages.items[i].has_entry) add_facades(run, &packages.items[i]);
  load_with_imports(run);
  run->project.problems.count = problems; // Nobody asked about these files.
}
