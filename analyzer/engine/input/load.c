// Loads files breadth first: each batch holds the imports of the one before.
#include <errno.h>
#include <strings.h>

#include "engine/pins.h"
#include "os/fault.h"
#include "os/parallel.h"
#include "os/path.h"
#include "project/imports/resolve.h"
#include "project/settings/manifest.h"
#include "project/settings/tsconfig.h"

// If the user names a file inside a dependency, that whole package counts as the user's code.
static bool is_installed(const Run *run, const File *file) {
  if (!file_is_installed(file)) return false;
  const File *package = file_installed_package(file);
  for (uint32_t i = 0; i < run->named.count; i++) {
    if (file_installed_package(run->named.items[i]->real) == package) return false;
  }
  return true;
}

static bool is_imported_test(Run *run, const File *file) {
  const Manifest *manifest = manifest_for(&run->project, file->parent);
  const char *path =
      path_within(manifest ? manifest->folder->path : run->project.directory->path, file->path);
  // Under a folder that was named, the same holds as for the files found there.
  for (uint32_t i = 0; path && i < run->named.count; i++) {
    const File *named = run->named.items[i]->real;
    const char *below =
        path_within((file_kind(named) == FILE_FOLDER ? named : named->parent)->path, file->path);
    if (below && strlen(below) < strlen(path)) path = below;
  }
  return path_is_test(path ? path : path_base(file->path));
}

static Module *new_module(Run *run, File *file) {
  Module *module = ARENA_NEW(run->arena, Module);
  *module = (Module){
      .file = file, .shown = file, .language = language_of(file->path), .index = NONE, .group = NONE};
  table_set(run->arena, &run->module_ids, file->id, run->modules.count);
  vec_push(run->arena, &run->modules, module);
  return module;
}

Module *known_module(const Run *run, const File *file) {
  uint32_t id = file ? table_get(&run->module_ids, file->id) : NONE;
  return id == NONE ? NULL : run->modules.items[id];
}

Module *imported_module(Run *run, File *file) {
  Module *module = known_module(run, file);
  if (module) return module;
  module = new_module(run, file);
  module->is_installed = is_installed(run, file);
  if (module->is_installed) return module;
  module->config = config_for(&run->project, file->parent);
  module->is_entry = config_has_entry(module->config, file);
  module->is_test = is_imported_test(run, file);
  return module;
}

void add_discovered(Run *run, Discoveries found) {
  for (uint32_t i = 0; i < found.count; i++) {
    const Discovered *discovered = &found.items[i];
    Module *module = new_module(run, discovered->file->real);
    module->shown = discovered->file;
    if (!language_is_code(module->language)) module->language = LANGUAGE_JAVASCRIPT;
    module->config = config_for(&run->project, discovered->file->parent);
    module->is_reported = true;
    module->is_named = discovered->is_named;
    module->is_test = discovered->is_test;
    module->is_entry = module->config->entries.count == 0 || config_has_entry(module->config, module->file);
  }
}

static ModuleKind module_kind_of(Project *project, const Module *module) {
  Text extension = text_of(path_extension(module->file->path));
  if (name_is_among(extension, ".mjs .mts .vue .svelte")) return MODULE_KIND_ES;
  if (text_is(extension, ".cjs")) return MODULE_KIND_COMMONJS;
  if (name_is_among(extension, ".cts .jsx")) return MODULE_KIND_DETECT;
  // tsc heeds `type` only when its `module` is one of Node's.
  const Tsconfig *tsconfig =
      name_is_among(extension, ".ts .tsx") ? tsconfig_for(project, module->file) : NULL;
  const char *format = tsconfig ? json_string(tsconfig->options[TS_MODULE].value) : NULL;
  if (format && strncasecmp(format, "node", 4) != 0) return MODULE_KIND_DETECT;
  // Under "commonjs", bundlers still take `import`, so only "module" decides.
  const Manifest *manifest = manifest_for(project, module->file->parent);
  const char *type = manifest ? json_string(json_get(manifest->json, "type")) : NULL;
  return type && strcmp(type, "module") == 0 ? MODULE_KIND_ES : MODULE_KIND_DETECT;
}

static CompilerOptions compiler_options_of(Project *project, const Module *module) {
  const Tsconfig *tsconfig = tsconfig_for(project, module->file);
  return (CompilerOptions){.assigns_fields = tsconfig_assigns_fields(tsconfig),
                           .experimental_decorators = tsconfig_is_on(tsconfig, TS_EXPERIMENTAL_DECORATORS),
                           .keeps_unused_imports = tsconfig_is_on(tsconfig, TS_VERBATIM_MODULES),
                           .emits_commonjs = tsconfig_emits_commonjs(tsconfig),
                           .target_year = tsconfig_target_year(tsconfig)};
}

static void prepare_lowering(Run *run, Module *module) {
  module->options.module_kind = module_kind_of(&run->project, module);
  if (module->language != LANGUAGE_JAVASCRIPT)
    module->options.compiler = compiler_options_of(&run->project, module);
  module->cached = cache_file(run->cache, module->file->path);
}

void queue_module(Run *run, Module *module) {
  if (module->is_queued) return;
  module->is_queued = true;
  vec_push(run->arena, &run->queue, module);
  if (module->language == LANGUAGE_JSON) return;
  Project *project = &run->project;
  prepare_lowering(run, module);
  if (!module->is_installed) {
    const Tsconfig *tsconfig = tsconfig_for(project, module->file);
    module->has_exact_optionals = tsconfig_is_on(tsconfig, TS_EXACT_OPTIONALS);
    module->has_lax_nulls = tsconfig_has_lax_nulls(tsconfig);
    module->checks_javascript = tsconfig_is_on(tsconfig, TS_CHECK_JS);
  }
  module->is_public = module->config && (config_has_entry(module->config, module->file) ||
                                         resolve_is_public(project, module->file));
}

Module *queue_readme(Run *run, File *file, const char *package_name) {
  Module *module = new_module(run, file);
  module->language = LANGUAGE_README;
  module->options.package_name = package_name;
  module->is_queued = true;
  module->cached = cache_file(run->cache, file->path);
  vec_push(run->arena, &run->queue, module);
  return module;
}

static const char minified[] = "looks minified; name it on the command line to analyse it";

static void read_module(const Run *run, Arena *arena, Module *module) {
  fault_set_activity("reading %s", module->file->path);
  module->problem = file_read(arena, module->file, &module->text);
  if (!module->problem) module->problem = text_refusal(module->text);
  if (!module->problem && module->is_reported && !module->is_named && text_is_minified(module->text) &&
      !text_has_pin(module->text)) {
    module->problem = minified;
  }
  if (!module->problem) {
    module->is_loaded = true;
    module->lines = line_index_build(arena, module->text);
    summarise_module(run, arena, module);
    if (module->summary) module->problem = module->summary->component_problem;
  }
}

static void load_job(void *context, uint32_t index, uint32_t worker) {
  Run *run = context;
  if (run_is_cancelled(run)) return;
  read_module(run, &run->worker_arenas[worker], run->queue.items[index]);
  run_advance(run, PHASE_READING);
}

typedef struct {
  Run *run;
  Module module;
} Preview;

static void preview_job(void *context, uint32_t index, uint32_t worker) {
  (void)index;
  Preview *preview = context;
  read_module(preview->run, &preview->run->worker_arenas[worker], &preview->module);
}

const Summary *preview_module(Run *run, File *file) {
  Preview preview = {run, {.file = file, .shown = file, .language = language_of(file->path)}};
  prepare_lowering(run, &preview.module);
  parallel_for(1, 1, preview_job, &preview); // For the stack that lowering needs.
  if (run_is_cancelled(run)) return NULL;
  keep_summary(run, &preview.module);
  return preview.module.summary;
}

static void report_problems(Run *run, Module *module) {
  if (module->is_installed || module->is_for_clients || module->language == LANGUAGE_README) return;
  if (module->is_named && module->problem && strcmp(module->problem, disk_error_text(EACCES)) == 0) {
    project_fail(&run->project, module->shown, "%s", module->problem);
  }
  if (module->problem) project_add_problem(&run->project, module->shown, "%s", module->problem);
  if (module->summary && module->summary->syntax_problem)
    project_add_problem(&run->project, module->shown, "%s", module->summary->syntax_problem);
  if (module->problem == minified)
    module->is_queued = module->is_entry = false; // An import may yet ask for it.
  module->is_reported &= module->is_loaded;
}

void resolve_imports(Run *run, Module *module) {
  const Summary *summary = module->summary;
  module->imports = ARENA_ARRAY(run->arena, Module *, summary->requests.count);
  for (uint32_t i = 0; i < summary->requests.count; i++) {
    const ImportRequest *request = &summary->requests.items[i];
    if (module->client) {
      module->imports[i] = resolve_for_client(run, module, request);
      continue;
    }
    File *file = resolve_import(&run->project, module->file, request->specifier, request->is_require);
    if (file) module->imports[i] = imported_module(run, file);
  }
}

static int largest_first(const void *left, const void *right) {
  const File *a = (*(Module *const *)left)->file, *b = (*(Module *const *)right)->file;
  return a->status.size != b->status.size ? COMPARE(b->status.size, a->status.size)
                                          : strcmp(a->path, b->path);
}

void load_queue(Run *run) {
  vec_sort(&run->queue, largest_first);
  run->total += run->queue.count;
  parallel_for(run->jobs, run->queue.count, load_job, run);
  for (uint32_t i = 0; i < run->queue.count && !run_is_cancelled(run); i++) {
    Module *module = run->queue.items[i];
    report_problems(run, module);
    keep_summary(run, module);
    if (module->summary && module->language != LANGUAGE_README) resolve_imports(run, module);
  }
  run->queue = (Modules){0};
}

// They are the callers of the reported files, whether or not they are reported themselves.
static void queue_entries(Run *run, uint32_t discovered) {
  const Config *previous = NULL;
  for (uint32_t i = 0; i < discovered; i++) {
    const Config *config = run->modules.items[i]->config;
    for (uint32_t j = 0; config != previous && j < config->entries.count; j++) {
      Module *entry = imported_module(run, config->entries.items[j]);
      entry->is_entry = entry->is_named = !entry->is_installed;
      if (entry->is_entry) queue_module(run, entry);
    }
    previous = config;
  }
}

void load_own_modules(Run *run) {
  uint32_t discovered = run->modules.count;
  for (uint32_t i = 0; i < discovered; i++) queue_module(run, run->modules.items[i]);
  queue_entries(run, discovered);
  load_with_imports(run);
  if (!run->project.error) load_facades(run);
  if (!run->project.error) load_clients(run);
}

void load_with_imports(Run *run) {
  while (run->queue.count && !run->project.error) {
    Modules wave = run->queue;
    load_queue(run);
    for (uint32_t i = 0; i < wave.count; i++) {
      const Module *module = wave.items[i];
      for (uint32_t j = 0; module->imports && j < module->summary->requests.count; j++) {
        Module *imported = module->imports[j];
        if (!imported || imported->is_installed || imported->is_queued) continue;
        imported->is_for_clients = module->is_for_clients;
        queue_module(run, imported);
      }
    }
  }
}
