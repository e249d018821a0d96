#include "project/imports/resolve.h"

#include <ctype.h>

#include "os/path.h"
#include "project/files/source.h"
#include "project/imports/locate.h"
#include "project/limits.h"
#include "project/settings/config.h"
#include "project/settings/tsconfig.h"

// Node gives these its own modules, even where a package of the same name is installed.
#define BUILTINS                                                                                            \
  "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns " \
  "domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring " \
  "readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads " \
  "zlib"

#define ASSETS                                                                                           \
  ".css .scss .sass .less .styl .svg .png .jpg .jpeg .gif .webp .avif .ico .woff .woff2 .html .md .txt " \
  ".wasm .node"

// The entry of `exports`, `imports` or `paths` that a specifier selects, and the text that its `*` stands
// for.
typedef struct {
  const Json *target;
  Text star;
} Selection;

static bool star_matches(const char *pattern, const char *subject, Text *star) {
  const char *at = strchr(pattern, '*');
  size_t length = strlen(subject);
  if (!at || length + 1 < strlen(pattern)) return false;
  size_t prefix = (size_t)(at - pattern);
  *star = (Text){subject + prefix, (uint32_t)(length + 1 - strlen(pattern))};
  return strncmp(pattern, subject, prefix) == 0 && ends_with(subject, at + 1);
}

// An exact key wins, then the pattern with the longest prefix, then the longest pattern.
static Selection select_entry(const Json *table, const char *specifier) {
  Selection best = {.target = json_get(table, specifier), .star = text_of("")};
  if (best.target || !json_is(table, JSON_OBJECT)) return best;
  JSON_EACH(entry, table) {
    Text star;
    if (!star_matches(entry->key, specifier, &star)) continue;
    bool is_closer = !best.target || star.bytes > best.star.bytes ||
                     (star.bytes == best.star.bytes && star.length < best.star.length);
    if (is_closer) best = (Selection){entry, star};
  }
  return best;
}

static const char *substitute(Arena *arena, const char *pattern, Text star) {
  Buffer path = {.arena = arena};
  for (; *pattern && path.count <= MAX_PATH_LENGTH; pattern++) {
    *pattern == '*' ? buffer_add(&path, star.bytes, star.length) : buffer_add_char(&path, *pattern);
  }
  return buffer_string(&path);
}

static File *resolve_package(const Lookup *lookup, const File *folder, const char *specifier);

typedef struct {
  const Lookup *lookup;
  const File *package;
  Text star;
  bool may_name_package; // Only `imports` may.
  bool is_blocked;
} TargetSearch;

static bool condition_holds(const Lookup *lookup, const char *condition) {
  JSON_EACH(custom, lookup->tsconfig ? lookup->tsconfig->options[TS_CUSTOM_CONDITIONS].value : NULL) {
    if (custom->string && strcmp(custom->string, condition) == 0) return true;
  }
  return name_is_among(text_of(condition),
                       lookup->is_for_browser ? "default browser" : "default node module-sync") ||
         strcmp(condition, lookup->is_require ? "require" : "import") == 0;
}

// Conditions count in the order written. One whose file is not built yet gives way to the next.
static File *resolve_target(TargetSearch *search, const Json *target) {
  if (!target) return NULL;
  if (target->kind == JSON_NULL) search->is_blocked = true;
  if (target->string) {
    const char *path = substitute(&search->lookup->project->arena, target->string, search->star);
    if (starts_with(path, "./")) return locate_in_package(search->lookup, search->package, path);
    return search->may_name_package ? resolve_package(search->lookup, search->package, path) : NULL;
  }
  JSON_EACH(choice, target) {
    if (choice->key && !condition_holds(search->lookup, choice->key)) continue;
    File *file = resolve_target(search, choice);
    if (file || search->is_blocked) return file;
  }
  return NULL;
}

static File *resolve_selection(const Lookup *lookup, const File *package, Selection selection,
                               bool is_import) {
  TargetSearch search = {lookup, package, selection.star, .may_name_package = is_import};
  File *file = resolve_target(&search, selection.target);
  if (file || search.is_blocked) return file;
  // A compiler may turn `import` into `require`, and a bundler takes either.
  Lookup other = *lookup;
  other.is_require = !lookup->is_require;
  search.lookup = &other;
  return resolve_target(&search, selection.target);
}

static const Json *exports_of(const Manifest *manifest) {
  const Json *exports = manifest ? json_get(manifest->json, "exports") : NULL;
  return json_is(exports, JSON_NULL) ? NULL : exports;
}

// `subpath` is "", or starts with a slash.
static File *resolve_subpath(const Lookup *lookup, const File *package, const char *subpath) {
  const Json *exports = exports_of(manifest_in(lookup->project, package));
  const char *key = arena_format(&lookup->project->arena, ".%s", subpath);
  if (!*subpath && (!exports || locate_declared_source(lookup, package))) return locate_main(lookup, package);
  if (!exports) {
    File *file = locate_in_package(lookup, package, key);
    return file ? file : locate_path(lookup, package, key);
  }
  bool has_subpaths = exports->first && exports->first->key && exports->first->key[0] == '.';
  Selection only = {*subpath ? NULL : exports, text_of("")};
  File *file = resolve_selection(lookup, package, has_subpaths ? select_entry(exports, key) : only, false);
  // A bundle that is not built yet says nothing of its source, which is most often the index.
  return file || *subpath || file_is_installed(package) ? file : locate_main(lookup, package);
}

static Text package_name(const char *specifier) {
  size_t length = strcspn(specifier, "/");
  if (specifier[0] == '@' && specifier[length]) length += 1 + strcspn(specifier + length + 1, "/");
  return (Text){specifier, (uint32_t)length};
}

static File *resolve_package(const Lookup *lookup, const File *folder, const char *specifier) {
  Project *project = lookup->project;
  Text name = package_name(specifier);
  const char *subpath = specifier + name.length;
  if (name.length == 0 || memchr(name.bytes, ':', name.length)) return NULL;
  if (name_is_among(name, BUILTINS) && strcmp(subpath, "/") != 0) return NULL;
  if (strcmp(subpath, "/") == 0) subpath = "";
  const Manifest *own = manifest_for(project, folder);
  if (exports_of(own) && own->name && text_is(name, own->name))
    return resolve_subpath(lookup, own->folder, subpath);
  for (const File *above = folder; above; above = above->parent) {
    const File *modules = project_file(project, above, "node_modules");
    if (file_kind(modules) == FILE_FOLDER) {
      const File *package =
          project_file(project, modules, arena_copy(&project->arena, name.bytes, name.length));
      if (file_kind(package) == FILE_FOLDER) return resolve_subpath(lookup, package->real, subpath);
      File *file = *subpath ? NULL : locate_path(lookup, modules, specifier);
      if (file) return file;
    }
    // A bundler lets a package, or a part that has a package.json of its own, import the whole by name.
    const Manifest *outer = own && !file_is_installed(folder) ? manifest_in(project, above) : NULL;
    if (outer && outer->name && text_is(name, outer->name)) return resolve_subpath(lookup, above, subpath);
  }
  const File *member = file_is_installed(folder) ? NULL : workspace_package(project, folder, name);
  return member ? resolve_subpath(lookup, member, subpath) : NULL;
}

static File *resolve_by_tsconfig(const Lookup *lookup, const char *specifier) {
  Project *project = lookup->project;
  const Tsconfig *tsconfig = lookup->tsconfig;
  if (!tsconfig) return NULL;
  const TsOption *paths = &tsconfig->options[TS_PATHS];
  const File *base = tsconfig_folder(project, tsconfig, TS_BASE_URL), *from = base ? base : paths->folder;
  Selection selection = select_entry(paths->value, specifier);
  JSON_EACH(target, selection.target) {
    if (!target->string) continue;
    const char *written = substitute(&project->arena, target->string, selection.star);
    File *file = locate_path(lookup, from, tsconfig_path(project, tsconfig, from, written));
    if (file) return file;
  }
  return base ? locate_path(lookup, base, specifier) : NULL;
}

static const File *root_dir(const Lookup *lookup, const Json *item) {
  const File *folder = lookup->tsconfig->options[TS_ROOT_DIRS].folder;
  return project_file(lookup->project, folder,
                      tsconfig_path(lookup->project, lookup->tsconfig, folder, item->string))
      ->real;
}

// The folders of `rootDirs` count as one. A path is taken from the innermost of them that holds it.
static File *resolve_by_root_dirs(const Lookup *lookup, const File *importer, const char *specifier) {
  const Json *roots = lookup->tsconfig ? lookup->tsconfig->options[TS_ROOT_DIRS].value : NULL;
  if (!roots) return NULL;
  const char *path = path_join(&lookup->project->arena, importer->parent->path, specifier), *tail = NULL;
  JSON_EACH(item, roots) {
    const char *within = item->string ? path_within(root_dir(lookup, item)->path, path) : NULL;
    if (within && (!tail || strlen(within) < strlen(tail))) tail = within;
  }
  JSON_EACH(item, tail ? roots : NULL) {
    File *file = item->string ? locate_path(lookup, root_dir(lookup, item), tail) : NULL;
    if (file) return file;
  }
  return NULL;
}

// Frameworks define these in files that they generate, or in a bundler's configuration, which is code. No
// package can have such a name.
static File *resolve_usual_alias(const Lookup *lookup, const File *importer, const char *specifier) {
  static const struct {
    const char *alias, *folder;
  } aliases[] = {{"$lib", "src/lib"}, {"@", "src"}, {"@", "app"}, {"@", "."}, {"~", "src"},
                 {"~", "app"},        {"~", "."},   {"@@", "."},  {"~~", "."}};
  Project *project = lookup->project;
  Text alias = {specifier, (uint32_t)strcspn(specifier, "/")};
  const Manifest *own = file_is_installed(importer) ? NULL : manifest_for(project, importer->parent);
  File *file = NULL;
  for (size_t i = 0; own && !file && i < COUNT_OF(aliases); i++) {
    if (!text_is(alias, aliases[i].alias)) continue;
    const char *path = arena_format(&project->arena, "%s%s", aliases[i].folder, specifier + alias.length);
    file = locate_path(lookup, own->folder, path);
  }
  return file;
}

static bool is_path(const char *specifier) {
  return path_is_absolute(specifier) || name_is_among(package_name(specifier), ". ..");
}

// The specifier of an ES import is a URL.
static const char *percent_decoded(Arena *arena, const char *url) {
  Buffer path = {.arena = arena};
  for (; *url; url++) {
    bool is_escape = *url == '%' && isxdigit((uint8_t)url[1]) && isxdigit((uint8_t)url[2]);
    buffer_add_char(&path, is_escape ? (char)strtol((char[]){url[1], url[2], '\0'}, NULL, 16) : *url);
    if (is_escape) url += 2;
  }
  return buffer_string(&path);
}

static File *resolve_specifier(const Lookup *lookup, const File *importer, const char *specifier) {
  Project *project = lookup->project;
  if (is_path(specifier)) {
    File *file = locate_path(lookup, importer->parent, specifier);
    if (!file) file = resolve_by_root_dirs(lookup, importer, specifier);
    if (file || lookup->is_require || !strchr(specifier, '%')) return file;
    return locate_path(lookup, importer->parent, percent_decoded(&project->arena, specifier));
  }
  File *file = resolve_by_tsconfig(lookup, specifier);
  if (!file) file = resolve_usual_alias(lookup, importer, specifier);
  if (file) return file;
  if (specifier[0] != '#') return resolve_package(lookup, importer->parent, specifier);
  const Manifest *own = manifest_for(project, importer->parent);
  if (!own) return NULL;
  return resolve_selection(lookup, own->folder, select_entry(json_get(own->json, "imports"), specifier),
                           true);
}

// A dependency runs where the project that installed it does.
static bool is_for_browser(Project *project, const File *file) {
  if (project->target) return !project->target->node_major;
  File *folder = file->parent;
  while (file_is_installed(folder) || strcmp(path_base(folder->path), "node_modules") == 0)
    folder = folder->parent;
  const Config *config = config_for(project, folder);
  return config->has_target && !target_traits(config->target)->node_major;
}

// Of any language.
static File *resolve_file(Project *project, const File *importer, const char *specifier, bool is_require) {
  if (!*specifier || strlen(specifier) > MAX_PATH_LENGTH) return NULL;
  Language language = language_of(importer->path);
  Lookup lookup = {.project = project,
                   .prefers_typescript = language == LANGUAGE_TYPESCRIPT || language == LANGUAGE_TSX,
                   .is_require = is_require,
                   .is_for_browser = is_for_browser(project, importer->real),
                   .tsconfig = tsconfig_for(project, importer->real)};
  return resolve_specifier(&lookup, importer->real, specifier);
}

File *resolve_import(Project *project, const File *importer, const char *specifier, bool is_require) {
  File *file = resolve_file(project, importer, specifier, is_require);
  return file && language_of(file->path) != LANGUAGE_OTHER ? file : NULL;
}

File *resolve_own_source(Project *project, const File *package, const File *importer, const char *specifier,
                         bool is_require) {
  Lookup lookup = {.project = project, .is_require = is_require};
  const Manifest *manifest = manifest_in(project, package);
  File *file = NULL;
  if (!manifest || !*specifier || strlen(specifier) > MAX_PATH_LENGTH) return NULL;
  if (is_path(specifier)) {
    const char *path =
        path_within(package->path, path_join(&project->arena, importer->parent->path, specifier));
    if (!path || !*path) return NULL;
    file = locate_in_package(&lookup, package, path);
    // A bundle has no one source, and stands for the whole package.
    bool is_built = name_is_among(package_name(path), "dist build") && language_of(path) != LANGUAGE_JSON;
    if (is_built && (!file || file == locate_path(&lookup, package, path)))
      file = resolve_subpath(&lookup, package, "");
  } else if (manifest->name && text_is(package_name(specifier), manifest->name)) {
    file = resolve_subpath(&lookup, package, specifier + strlen(manifest->name));
  }
  return file && language_of(file->path) != LANGUAGE_OTHER ? file : NULL;
}

bool names_no_source(const char *specifier) {
  Text name = package_name(specifier);
  if (name_is_among(name, BUILTINS) || memchr(name.bytes, ':', name.length) || strpbrk(specifier, "?!"))
    return true;
  return strchr(specifier, '/') && name_is_among(text_of(path_extension(specifier)), ASSETS);
}

static bool has_declaration(Project *project, const File *importer, const char *specifier) {
  int stem = (int)(strlen(specifier) - (ends_with(specifier, ".js") ? strlen(".js") : 0));
  return project_regular_file(project, importer->parent,
                              arena_format(&project->arena, "%.*s.d.ts", stem, specifier));
}

// Whether a package.json above the folder lists the package, and no node_modules has it.
static bool awaits_install(Project *project, const File *folder, Text package) {
  const char *name = arena_copy(&project->arena, package.bytes, package.length);
  const char *installed = arena_format(&project->arena, "node_modules/%s", name);
  bool is_listed = false;
  for (; folder; folder = folder->parent) {
    // Yarn's Plug'n'Play installs into archives, which are not read.
    if (file_kind(project_file(project, folder, installed)) == FILE_FOLDER ||
        project_regular_file(project, folder, ".pnp.cjs"))
      return false;
    const Manifest *manifest = manifest_in(project, folder);
    const Json *json = manifest ? manifest->json : NULL;
    // Installing a package does not bring its own tools.
    const Json *tools = file_is_installed(folder) ? NULL : json_get(json, "devDependencies");
    is_listed |= json_get(json_get(json, "dependencies"), name) || json_get(tools, name);
  }
  return is_listed;
}

ImportFailure resolve_failure(Project *project, const File *importer, const char *specifier,
                              bool is_require) {
  if (names_no_source(specifier) || resolve_file(project, importer, specifier, is_require))
    return IMPORT_NOT_SOURCE;
  if (is_path(specifier))
    return has_declaration(project, importer, specifier) ? IMPORT_NOT_SOURCE : IMPORT_NOT_FOUND;
  return awaits_install(project, importer->parent, package_name(specifier)) ? IMPORT_NOT_INSTALLED
                                                                            : IMPORT_NOT_FOUND;
}

File *resolve_tsconfig(Project *project, const File *folder, const char *specifier) {
  Lookup lookup = {.project = project, .is_require = true, .wants_tsconfig = true};
  return is_path(specifier) ? locate_path(&lookup, folder, specifier)
                            : resolve_package(&lookup, folder, specifier);
}

static void add_public_files(const Lookup *lookup, Manifest *manifest, const Json *target) {
  JSON_EACH(choice, target) add_public_files(lookup, manifest, choice);
  if (!json_string(target) || strchr(target->string, '*')) return;
  File *file = locate_in_package(lookup, manifest->folder, target->string);
  if (file) vec_push(&lookup->project->arena, &manifest->public_files, file);
}

// Whether a pattern such as "./dist/*.js" leads to the file, for some tail of its path as the `*`.
static bool pattern_offers(const Lookup *lookup, const Manifest *manifest, const Json *target,
                           const File *file) {
  JSON_EACH(choice, target) {
    if (pattern_offers(lookup, manifest, choice, file)) return true;
  }
  if (!json_string(target) || !strchr(target->string, '*') || path_is_declaration(target->string))
    return false;
  // `"./*": "./*"` exposes every file, so it marks none as an entry point.
  if (strcmp(target->string, "./*") == 0) return false;
  const char *end = path_extension(file->path);
  for (const char *slash = file->path + strlen(manifest->folder->path); slash;
       slash = strchr(slash + 1, '/')) {
    if (slash + 1 > end) break;
    Text star = {slash + 1, (uint32_t)(end - slash - 1)};
    const char *path = substitute(&lookup->project->arena, target->string, star);
    if (locate_in_package(lookup, manifest->folder, path) == file) return true;
  }
  return false;
}

Files resolve_public_files(Project *project, Manifest *manifest) {
  if (manifest->has_public_files) return manifest->public_files;
  manifest->has_public_files = true;
  Lookup lookup = {.project = project};
  const Json *exports = exports_of(manifest);
  add_public_files(&lookup, manifest, exports ? exports : json_get(manifest->json, "module"));
  File *main = resolve_subpath(&lookup, manifest->folder, "");
  if (main) vec_push(&project->arena, &manifest->public_files, main);
  return manifest->public_files;
}

bool resolve_is_public(Project *project, const File *file) {
  Manifest *manifest = manifest_for(project, file->parent);
  // A package.json in a build's folder often says no more than `type`.
  while (manifest && !manifest->name && manifest->folder->parent) {
    Manifest *outer = manifest_for(project, manifest->folder->parent);
    if (!outer || json_get(manifest->json, "main") || exports_of(manifest)) break;
    manifest = outer;
  }
  if (!manifest) return false;
  Files offered = resolve_public_files(project, manifest);
  for (uint32_t i = 0; i < offered.count; i++) {
    if (offered.items[i] == file) return true;
  }
  return pattern_offers(&(Lookup){.project = project}, manifest, exports_of(manifest), file);
}
