// Which files are the real clients of the product: those that were named, or else each package's tests,
// benchmarks and examples.
#include "project/files/clients.h"

#include "engine/run.h"
#include "os/path.h"
#include "project/imports/resolve.h"
#include "project/limits.h"
#include "project/settings/manifest.h"
#include "run/testing/modules.h"

// The entry at the top of the package that is the file or holds it.
static File *top_of(const File *package, File *file) {
  while (file->parent != package) file = file->parent;
  return file;
}

// A package.json in a folder of tests or of build output often says no more than `type`. An example or a
// benchmark may have a whole one, which counts only if the user points into it.
static bool is_part_of(Run *run, const Manifest *inner, const Manifest *outer) {
  if (file_installed_package(inner->folder) != file_installed_package(outer->folder)) return false;
  if (!inner->name) return true;
  const File *top = top_of(outer->folder, inner->folder);
  for (uint32_t i = 0; i < run->named.count; i++) {
    if (path_within(top->path, run->named.items[i]->real->path)) return false;
  }
  return client_kind_of(outer->folder, project_file(&run->project, top, "index.js")) > FOUND_SUPPORT;
}

// Code with no package.json belongs to the working directory.
static File *package_of(Run *run, const File *file) {
  Project *project = &run->project;
  Manifest *manifest = manifest_for(project, file->parent);
  if (!manifest)
    return path_within(project->directory->real->path, file->path) ? project->directory->real : NULL;
  while (manifest->folder->parent) {
    Manifest *outer = manifest_for(project, manifest->folder->parent);
    if (!outer || !is_part_of(run, manifest, outer)) break;
    manifest = outer;
  }
  return manifest->folder;
}

// Whether the user pointed at the file, or at a folder that holds only its like, such as `examples`.
static bool was_asked_for(Run *run, const File *package, const Module *module) {
  for (uint32_t i = 0; i < run->named.count; i++) {
    const File *named = run->named.items[i]->real;
    if (named == module->file) return true;
    if (!path_within(named->path, module->file->path) || !path_within(package->path, named->path)) continue;
    const File *plain = project_file(&run->project, named, "index.js");
    if (client_kind_of(package, plain) || is_script_of(package, plain)) return true;
  }
  return false;
}

static bool is_named_client(Run *run, const Module *module) {
  for (uint32_t i = 0; i < run->request->client_count; i++) {
    if (project_named_file(&run->project, run->request->clients[i])->real == module->file) return true;
  }
  const Files *clients = &module->config->clients;
  return run->request->client_count == 0 && clients->count &&
         bsearch(&module->file, clients->items, clients->count, sizeof(File *), file_compare);
}

static bool starts_product(Run *run, const Module *module) {
  if ((!module->is_reported && !module->is_entry) || module->is_test || is_named_client(run, module))
    return false;
  const File *package = package_of(run, module->file);
  if (!package) return true;
  if (module->is_public &&
      manifest_for(&run->project, module->file->parent) == manifest_in(&run->project, package))
    return true;
  bool is_aside =
      client_kind_of(package, module->file) > FOUND_SUPPORT || is_script_of(package, module->file);
  return !is_aside || was_asked_for(run, package, module);
}

// What the product imports is part of it, whatever its name.
static void mark_product(Run *run) {
  Modules queue = {0};
  for (uint32_t i = 0; i < run->modules.count; i++) {
    Module *module = run->modules.items[i];
    module->is_product = starts_product(run, module);
    if (module->is_product) vec_push(run->arena, &queue, module);
  }
  // A folder of nothing but benchmarks or scripts is meant to be analysed.
  for (uint32_t i = 0, count = queue.count ? 0 : run->modules.count; i < count; i++) {
    Module *module = run->modules.items[i];
    module->is_product = module->is_reported && !module->is_test && !is_named_client(run, module);
    if (module->is_product) vec_push(run->arena, &queue, module);
  }
  for (uint32_t next = 0; next < queue.count; next++) {
    const Module *module = queue.items[next];
    for (uint32_t i = 0; module->imports && i < module->summary->requests.count; i++) {
      Module *imported = module->imports[i];
      if (!imported || imported->is_product) continue;
      imported->is_product = true;
      imported->is_test = false;
      vec_push(run->arena, &queue, imported);
    }
  }
}

// Reported files beside the product draw no warning, whether or not they run as clients.
static void mark_the_rest(Run *run) {
  for (uint32_t i = 0; i < run->modules.count; i++) {
    Module *module = run->modules.items[i];
    const File *package = module->is_reported && !module->is_product ? package_of(run, module->file) : NULL;
    if (!package) continue;
    module->is_script = is_script_of(package, module->file);
    module->is_test |= client_kind_of(package, module->file) != FOUND_NOTHING;
  }
}

// For a file that was read before it was known to be a client.
static void import_as_client(Run *run, Module *module) {
  if (!module->imports) return;
  resolve_imports(run, module);
  for (uint32_t i = 0; i < module->summary->requests.count; i++) {
    Module *imported = module->imports[i];
    if (!imported || imported->is_installed || imported->is_queued) continue;
    imported->is_for_clients = module->client != CLIENT_NAMED;
    queue_module(run, imported);
  }
}

static void make_client(Run *run, Module *module, ClientKind kind) {
  module->client = kind;
  import_as_client(run, module);
  if (!module->is_queued) module->is_for_clients = kind != CLIENT_NAMED;
  queue_module(run, module);
}

// Whether a file that a client imports is a part of the clients, and not of some package.
static bool is_support(Run *run, const Module *module) {
  if (module->client || module->is_product || module->is_installed || module->language == LANGUAGE_JSON)
    return false;
  const File *package = package_of(run, module->file);
  return module->is_test || !package || client_kind_of(package, module->file);
}

Module *resolve_for_client(Run *run, const Module *client, const ImportRequest *request) {
  File *file = resolve_import(&run->project, client->file, request->specifier, request->is_require);
  Module *module = known_module(run, file);
  if (module && module->is_product && !module->is_installed) return module;
  for (uint32_t i = 0; i < run->packages.count; i++) {
    File *source = resolve_own_source(&run->project, run->packages.items[i], client->file, request->specifier,
                                      request->is_require);
    if (!source) continue;
    file = source;
    break;
  }
  if (!file || (file_is_installed(file) && testing_models_module(request->specifier))) return NULL;
  module = imported_module(run, file);
  if (!is_support(run, module)) return module;
  module->client = CLIENT_SUPPORT;
  import_as_client(run, module);
  return module;
}

static void name_client(Run *run, File *file) {
  if (file_kind(file) == FILE_MISSING) {
    project_fail(&run->project, file, "%s", disk_error_text(file->real->status.error));
    return;
  }
  if (file_kind(file) != FILE_REGULAR || !language_is_code(language_of(file->real->path))) {
    project_fail(&run->project, file, "a client must be a JavaScript or TypeScript file");
    return;
  }
  run->analysis->lacks_clients |= run->request->skips_clients;
  Module *module = known_module(run, file->real);
  if (module) module->is_reported = module->is_entry = module->is_product = false;
  if (run->request->skips_clients) return;
  module = imported_module(run, file->real);
  module->config = config_for(&run->project, file->parent);
  module->is_named = true;
  module->is_installed = module->is_for_clients = false;
  make_client(run, module, CLIENT_NAMED);
}

static void add_found(Run *run, FoundClients found) {
  static const ClientKind kinds[] = {[FOUND_SETUP] = CLIENT_SETUP,
                                     [FOUND_TEST] = CLIENT_TEST,
                                     [FOUND_BENCHMARK] = CLIENT_BENCHMARK,
                                     [FOUND_EXAMPLE] = CLIENT_EXAMPLE};
  Modules added = {0};
  Module *setup = NULL;
  uint64_t bytes = 0;
  for (const FoundClient *client = found.items; client < found.items + found.count; client++) {
    uint64_t size = client->file->status.size;
    Module *module = known_module(run, client->file);
    if (module && (module->is_product || module->client == CLIENT_NAMED)) continue;
    if (size > MAX_FOUND_CLIENT_BYTES || (bytes += size) > FOUND_CLIENTS_BUDGET) continue;
    run->analysis->lacks_clients |= run->request->skips_clients;
    if (run->request->skips_clients) return;
    module = imported_module(run, client->file);
    if (module->is_installed) continue;
    if (module->client != CLIENT_SETUP) make_client(run, module, kinds[client->kind]);
    if (client->kind == FOUND_SETUP && !setup) setup = module;
    if (client->kind == FOUND_SETUP || client->kind == FOUND_TEST) vec_push(run->arena, &added, module);
  }
  for (uint32_t i = 0; i < added.count; i++) added.items[i]->setup = setup;
}

typedef struct {
  Files sources; // Its folders at the top that hold the product.
  const Config *config;
} Package;

typedef Vec(Package) Packages;

// By index in run->packages.
static Packages list_packages(Run *run) {
  Packages packages = {0};
  Table ids = {0};
  for (uint32_t i = 0; i < run->modules.count; i++) {
    const Module *module = run->modules.items[i];
    File *folder = module->is_product && module->is_reported ? package_of(run, module->file) : NULL;
    // Nothing calls an example or a fixture.
    if (!folder || (client_kind_of(folder, module->file) && !module->config->has_clients)) continue;
    uint32_t id = table_get(&ids, folder->id);
    if (id >= packages.count) {
      id = packages.count;
      table_set(run->arena, &ids, folder->id, id);
      vec_push(run->arena, &run->packages, folder);
      vec_push(run->arena, &packages, (Package){.config = module->config});
    }
    File *top = top_of(folder, module->file);
    if (file_kind(top) != FILE_FOLDER || table_get(&ids, table_pair(1, top->id)) != NONE) continue;
    table_set(run->arena, &ids, table_pair(1, top->id), 0);
    // With no package.json, the folder may be anything.
    if (manifest_in(&run->project, folder) || top->parent == module->file->parent->parent)
      vec_push(run->arena, &packages.items[id].sources, top);
  }
  return packages;
}

void load_clients(Run *run) {
  const Request *request = run->request;
  mark_product(run);
  mark_the_rest(run);
  Packages packages = list_packages(run);
  uint32_t problems = run->project.problems.count;
  bool has_named = request->client_count > 0;
  for (uint32_t i = 0; i < request->client_count; i++)
    name_client(run, project_named_file(&run->project, request->clients[i]));
  for (uint32_t i = 0; i < packages.count && request->client_count == 0; i++) {
    const Config *config = packages.items[i].config;
    for (uint32_t j = 0; j < config->clients.count; j++) name_client(run, config->clients.items[j]);
    has_named |= config->clients.count > 0;
    if (!config->has_clients)
      add_found(run, find_clients(&run->project, run->packages.items[i], packages.items[i].sources));
  }
  load_with_imports(run);
  // Nobody asked about the files that were found, nor about their tsconfig.json.
  if (!has_named) run->project.problems.count = problems;
}
