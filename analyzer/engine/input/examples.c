// A package's README shows how it is called, with real arguments. Its examples join the group of the
// package's main file as one more client. They draw in no other file, and nothing is ever reported in them.
#include "engine/run.h"
#include "project/files/readme.h"
#include "project/imports/resolve.h"
#include "project/limits.h"
#include "project/settings/manifest.h"

typedef struct {
  const Manifest *manifest;
  Module *main, *readme;
} Package;

typedef Vec(Package) Packages;

// Where entry points or clients are named, they are the only callers.
static bool is_offered(const Run *run, const Module *module) {
  return module->is_entry && module->is_public && module->config->entries.count == 0 &&
         module->config->clients.count == 0 && run->request->client_count == 0;
}

// 2 for the file that `main` names, 1 for another that the package's name may mean, and 0 for the rest.
static int claim_to_name(Run *run, const Manifest *manifest, const File *file) {
  const File *importer = project_file(&run->project, manifest->folder, "package.json");
  if (file == resolve_import(&run->project, importer, "./", false)) return 2;
  return file == resolve_own_source(&run->project, manifest->folder, importer, manifest->name, false) ||
         file == resolve_own_source(&run->project, manifest->folder, importer, manifest->name, true);
}

// The file that the package's name means; or if none such is analysed, the nearest that is.
static bool is_better_main(Run *run, const Package *package, const Module *module) {
  int order = COMPARE(claim_to_name(run, package->manifest, module->file),
                      claim_to_name(run, package->manifest, package->main->file));
  if (order != 0) return order > 0;
  size_t length = strlen(module->file->path), best = strlen(package->main->file->path);
  return length != best ? length < best : strcmp(module->file->path, package->main->file->path) < 0;
}

static Packages find_packages(Run *run) {
  Packages packages = {0};
  Table ids = {0};
  for (uint32_t i = 0; i < run->modules.count; i++) {
    Module *module = run->modules.items[i];
    const Manifest *manifest =
        is_offered(run, module) ? manifest_for(&run->project, module->file->parent) : NULL;
    if (!manifest || !manifest->name || module->group == NONE) continue;
    uint32_t id = table_get(&ids, manifest->folder->id);
    if (id >= packages.count) {
      table_set(run->arena, &ids, manifest->folder->id, packages.count);
      vec_push(run->arena, &packages, (Package){manifest, module, NULL});
    } else if (is_better_main(run, &packages.items[id], module)) {
      packages.items[id].main = module;
    }
  }
  return packages;
}

static Module *resolve_own(Run *run, const Package *package, const ImportRequest *request) {
  size_t length = strlen(package->manifest->name);
  if (strncmp(request->specifier, package->manifest->name, length) != 0) return NULL;
  const char *rest = request->specifier + length;
  if (*rest != '/') return *rest ? NULL : package->main;
  const char *relative = arena_format(run->arena, ".%s", rest);
  Module *module =
      known_module(run, resolve_import(&run->project, package->readme->file, relative, request->is_require));
  return module && module->group == package->main->group ? module : NULL;
}

static void join_group(Run *run, const Package *package) {
  Module *readme = package->readme;
  if (!readme || !readme->summary) return;
  bool uses_package = false;
  readme->imports = ARENA_ARRAY(run->arena, Module *, readme->summary->requests.count);
  for (uint32_t i = 0; i < readme->summary->requests.count; i++) {
    readme->imports[i] = resolve_own(run, package, &readme->summary->requests.items[i]);
    uses_package |= readme->imports[i] != NULL;
  }
  if (uses_package) vec_push(run->arena, &run->groups.items[package->main->group].modules, readme);
}

void add_examples(Run *run) {
  Packages packages = find_packages(run);
  for (uint32_t i = 0; i < packages.count; i++) {
    File *file = readme_in(&run->project, packages.items[i].manifest->folder);
    if (!file || file->status.size > MAX_README_BYTES || known_module(run, file)) continue;
    packages.items[i].readme = queue_readme(run, file, packages.items[i].manifest->name);
  }
  load_queue(run);
  for (uint32_t i = 0; i < packages.count; i++) join_group(run, &packages.items[i]);
}
