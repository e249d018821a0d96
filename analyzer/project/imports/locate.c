#include "project/imports/locate.h"

#include <ctype.h>

#include "os/path.h"
#include "project/files/source.h"
#include "project/settings/tsconfig.h"

// The usual names of the folders that a build writes, and of the formats inside them.
#define OUTPUT_FOLDERS "dist build out lib es esm cjs mjs commonjs"

static File *try_file(const Lookup *lookup, const char *path, size_t length, const char *extension) {
  Project *project = lookup->project;
  Arena scratch = {0};
  File *file = project_regular_file(project, project->directory,
                                    arena_format(&scratch, "%.*s%s", (int)length, path, extension));
  arena_free(&scratch);
  return file && !path_is_declaration(file->path) ? file : NULL;
}

static File *try_extensions(const Lookup *lookup, const char *path, size_t length) {
  static const char *const javascript[] = {".js",  ".json", ".jsx", ".ts",  ".tsx",
                                           ".mjs", ".cjs",  ".mts", ".cts", ".vue"};
  static const char *const typescript[] = {".ts",  ".tsx", ".js",  ".jsx",  ".mts",
                                           ".cts", ".mjs", ".cjs", ".json", ".vue"};
  File *file = NULL;
  for (size_t i = 0; i < COUNT_OF(javascript) && !file; i++) {
    file = try_file(lookup, path, length, lookup->prefers_typescript ? typescript[i] : javascript[i]);
  }
  return file;
}

// TypeScript imports a file by the name that it will have once compiled.
static File *try_typescript(const Lookup *lookup, const char *path) {
  static const char *const sources[][2] = {{".js", ".ts"},   {".js", ".tsx"},  {".js", ".jsx"},
                                           {".jsx", ".tsx"}, {".mjs", ".mts"}, {".cjs", ".cts"}};
  const char *extension = path_extension(path);
  File *file = NULL;
  for (size_t i = 0; i < COUNT_OF(sources) && !file; i++) {
    if (strcmp(extension, sources[i][0]) == 0)
      file = try_file(lookup, path, (size_t)(extension - path), sources[i][1]);
  }
  return file;
}

static File *locate_file(const Lookup *lookup, const char *path) {
  File *file = lookup->prefers_typescript ? try_typescript(lookup, path) : NULL;
  if (!file) file = try_file(lookup, path, strlen(path), "");
  if (lookup->wants_tsconfig) return file ? file : try_file(lookup, path, strlen(path), ".json");
  if (!file) file = try_typescript(lookup, path);
  return file ? file : try_extensions(lookup, path, strlen(path));
}

static File *locate_index(const Lookup *lookup, const char *folder) {
  const char *index =
      path_join(&lookup->project->arena, folder, lookup->wants_tsconfig ? "tsconfig" : "index");
  return lookup->wants_tsconfig ? locate_file(lookup, index) : try_extensions(lookup, index, strlen(index));
}

File *locate_path(const Lookup *lookup, const File *folder, const char *path) {
  const File *target = project_file(lookup->project, folder, path);
  bool names_folder = !*path_base(path) || name_is_among(text_of(path_base(path)), ". ..");
  File *file = names_folder ? NULL : locate_file(lookup, target->path);
  return file || file_kind(target) != FILE_FOLDER ? file : locate_main(lookup, target->real);
}

// The source of the built file `path` in a folder of sources, whatever extension the build gave it.
static File *locate_source(const Lookup *lookup, const File *sources, const char *path) {
  Lookup typescript = *lookup;
  typescript.prefers_typescript = true;
  const char *whole = path_join(&lookup->project->arena, sources->path, path),
             *extension = path_extension(whole);
  bool is_compiled = name_is_among(text_of(extension), ".js .mjs .cjs");
  File *file = try_extensions(&typescript, whole, is_compiled ? (size_t)(extension - whole) : strlen(whole));
  return file ? file : locate_index(&typescript, whole);
}

static File *source_by_tsconfig(const Lookup *lookup, const File *package, const char *name,
                                const char *built) {
  Project *project = lookup->project;
  File *file = project_file(project, package, name);
  if (file_kind(file) != FILE_REGULAR) return NULL;
  const Tsconfig *tsconfig = tsconfig_load(project, file);
  const File *output = tsconfig_folder(project, tsconfig, TS_OUT_DIR);
  const char *path = output ? path_within(output->path, built) : NULL;
  if (!path) return NULL;
  const File *root = tsconfig_folder(project, tsconfig, TS_ROOT_DIR);
  File *source = locate_source(lookup, root ? root : project_file(project, package, "src"), path);
  return source || root ? source : locate_source(lookup, package, path);
}

static File *source_by_convention(const Lookup *lookup, const File *package, const char *built) {
  const File *sources = project_file(lookup->project, package, "src");
  const char *path = path_within(package->path, built);
  if (!path || file_kind(sources) != FILE_FOLDER) return NULL;
  for (const char *names = OUTPUT_FOLDERS;; names = OUTPUT_FOLDERS " src") {
    size_t length = strcspn(path, "/");
    if (!name_is_among((Text){path, (uint32_t)length}, names)) return NULL;
    path += length + (path[length] == '/');
    File *source = locate_source(lookup, sources, path);
    if (source) return source;
  }
}

// For a bundle, or for what is not built yet: `lib/name.esm.js` may come from `src/name.ts` or `src/Name.js`,
// and a folder that is missing may be any build's.
static File *source_by_likeness(const Lookup *lookup, const File *package, const char *built) {
  Project *project = lookup->project;
  const File *sources = project_file(project, package, "src");
  const char *path = path_within(package->path, built), *rest = path ? strchr(path, '/') : NULL;
  if (!rest || file_kind(sources) != FILE_FOLDER || language_of(built) == LANGUAGE_JSON) return NULL;
  Text top = {path, (uint32_t)(rest++ - path)};
  bool is_missing =
      file_kind(project_file(project, package, arena_copy(&project->arena, top.bytes, top.length))) ==
      FILE_MISSING;
  if (!is_missing && !name_is_among(top, "dist build")) return NULL;
  File *source = locate_source(lookup, sources, rest);
  if (source || strchr(rest, '/')) return source;
  char *stem = arena_copy(&project->arena, rest, strcspn(rest, "."));
  source = *stem ? locate_source(lookup, sources, stem) : NULL;
  stem[0] = (char)toupper((unsigned char)stem[0]);
  return source || !*stem ? source : locate_source(lookup, sources, stem);
}

File *locate_in_package(const Lookup *lookup, const File *package, const char *path) {
  Arena *arena = &lookup->project->arena;
  const char *target = path_join(arena, package->path, path_with_slashes(arena, path));
  File *file = NULL;
  if (!file_is_installed(package) && !lookup->wants_tsconfig && !path_is_declaration(target)) {
    file = source_by_tsconfig(lookup, package, "tsconfig.json", target);
    if (!file) file = source_by_tsconfig(lookup, package, "tsconfig.build.json", target);
    if (!file) file = source_by_convention(lookup, package, target);
    if (!file) file = source_by_likeness(lookup, package, target);
  }
  if (!file) file = locate_file(lookup, target);
  return file ? file : locate_index(lookup, target);
}

File *locate_declared_source(const Lookup *lookup, const File *package) {
  const Manifest *manifest = manifest_in(lookup->project, package);
  const char *source = manifest ? json_string(json_get(manifest->json, "source")) : NULL;
  return source && !file_is_installed(package) && !lookup->wants_tsconfig
             ? locate_file(lookup, path_join(&lookup->project->arena, package->path, source))
             : NULL;
}

File *locate_main(const Lookup *lookup, const File *package) {
  const Manifest *manifest = manifest_in(lookup->project, package);
  const Json *json = manifest ? manifest->json : NULL;
  const char *main = json_string(json_get(json, lookup->wants_tsconfig ? "tsconfig" : "main"));
  File *file = locate_declared_source(lookup, package);
  if (!file && main) file = locate_in_package(lookup, package, main);
  if (!file) file = locate_index(lookup, package->path);
  if (file || !json || lookup->wants_tsconfig) return file;
  // Node would fail here, so this package is meant for a bundler, or is not built yet.
  const char *const others[] = {json_string(json_get(json, "source")), json_string(json_get(json, "module")),
                                "src/index"};
  for (size_t i = 0; i < COUNT_OF(others) && !file; i++) {
    if (others[i]) file = locate_in_package(lookup, package, others[i]);
  }
  return file;
}
