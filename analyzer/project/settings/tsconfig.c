#include "project/settings/tsconfig.h"

#include <strings.h>

#include "os/path.h"
#include "project/files/glob.h"
#include "project/files/source.h"
#include "project/imports/resolve.h"
#include "project/limits.h"
#include "project/settings/manifest.h"

enum { ES5_YEAR = 2009, CLASS_FIELDS_YEAR = 2022, UNKNOWN_YEAR = 1 };

static const struct {
  const char *key;
  JsonKind kind;
} option_table[TS_OPTION_COUNT] = {
    [TS_TARGET] = {"target", JSON_STRING},
    [TS_MODULE] = {"module", JSON_STRING},
    [TS_DEFINES_FIELDS] = {"useDefineForClassFields", JSON_BOOLEAN},
    [TS_EXPERIMENTAL_DECORATORS] = {"experimentalDecorators", JSON_BOOLEAN},
    [TS_EXACT_OPTIONALS] = {"exactOptionalPropertyTypes", JSON_BOOLEAN},
    [TS_VERBATIM_MODULES] = {"verbatimModuleSyntax", JSON_BOOLEAN},
    [TS_STRICT] = {"strict", JSON_BOOLEAN},
    [TS_STRICT_NULLS] = {"strictNullChecks", JSON_BOOLEAN},
    [TS_CHECK_JS] = {"checkJs", JSON_BOOLEAN},
    [TS_NO_EMIT] = {"noEmit", JSON_BOOLEAN},
    [TS_BASE_URL] = {"baseUrl", JSON_STRING},
    [TS_PATHS] = {"paths", JSON_OBJECT},
    [TS_OUT_DIR] = {"outDir", JSON_STRING},
    [TS_ROOT_DIR] = {"rootDir", JSON_STRING},
    [TS_ROOT_DIRS] = {"rootDirs", JSON_ARRAY},
    [TS_CUSTOM_CONDITIONS] = {"customConditions", JSON_ARRAY},
    [TS_FILES] = {"files", JSON_ARRAY},
    [TS_INCLUDE] = {"include", JSON_ARRAY},
    [TS_EXCLUDE] = {"exclude", JSON_ARRAY},
};

static uint16_t year_of(const char *target) {
  if (strcasecmp(target, "esnext") == 0 || strcasecmp(target, "latest") == 0) return 0;
  if (strncasecmp(target, "es", 2) != 0) return UNKNOWN_YEAR;
  char *end;
  long number = strtol(target + 2, &end, 10);
  if (*end) return UNKNOWN_YEAR;
  if (number == 3 || number == 5) return ES5_YEAR;
  if (number == 6) return 2015;
  return number >= 2015 && number < 2100 ? (uint16_t)number : UNKNOWN_YEAR;
}

static const Tsconfig *load(Project *project, File *file, uint32_t depth);

static void complain(Project *project, const Tsconfig *tsconfig, const JsonDocument *document,
                     const Json *value, const char *message) {
  // A package is published without the tools that its tsconfig.json extends.
  if (file_is_installed(tsconfig->file)) return;
  const char *position = json_position(&project->arena, document, value->offset);
  project_add_problem(project, tsconfig->file, "%s: %s", position, message);
}

static void extend(Project *project, Tsconfig *tsconfig, const JsonDocument *document, const Json *name,
                   uint32_t depth) {
  if (!name->string) return;
  File *file =
      resolve_tsconfig(project, tsconfig->file->parent, path_with_slashes(&project->arena, name->string));
  const Tsconfig *base = file && depth < MAX_TSCONFIG_DEPTH ? load(project, file, depth + 1) : NULL;
  if (!base || base->is_loading) {
    const char *fault = file ? "leads into a cycle" : "was not found";
    complain(project, tsconfig, document, name,
             arena_format(&project->arena, "`%s` %s, so its options do not apply", name->string, fault));
    // The missing file's target is unknown, and is seldom ES5 today.
    tsconfig->is_broken = true;
    return;
  }
  tsconfig->is_broken |= base->is_broken;
  for (int i = 0; i < TS_OPTION_COUNT; i++) {
    if (base->options[i].folder) tsconfig->options[i] = base->options[i];
  }
}

static void read_options(Project *project, Tsconfig *tsconfig, const JsonDocument *document) {
  const Json *compiler = json_get(document->root, "compilerOptions");
  for (int i = 0; i < TS_OPTION_COUNT; i++) {
    const Json *value = json_get(i < TS_FILES ? compiler : document->root, option_table[i].key);
    if (!value) continue;
    if (value->kind == JSON_NULL) { // It undoes what was inherited.
      tsconfig->options[i] = (TsOption){NULL, tsconfig->file->parent};
    } else if (value->kind != option_table[i].kind ||
               (i == TS_TARGET && year_of(value->string) == UNKNOWN_YEAR)) {
      complain(project, tsconfig, document, value,
               arena_format(&project->arena, "not a valid value for `%s`", value->key));
    } else {
      tsconfig->options[i] = (TsOption){value, tsconfig->file->parent};
    }
  }
}

// The installed version, or else the range that package.json asks for; NULL if this folder has neither.
static const char *compiler_version(Project *project, const File *folder) {
  const Manifest *own = manifest_in(project, folder);
  if (!own) return NULL;
  const Manifest *installed = manifest_in(project, project_file(project, folder, "node_modules/typescript"));
  const Json *version = installed ? json_get(installed->json, "version") : NULL;
  if (!version) version = json_get(json_get(own->json, "devDependencies"), "typescript");
  if (!version) version = json_get(json_get(own->json, "dependencies"), "typescript");
  return json_string(version);
}

// 0 if it is not known.
static long compiler_major(Project *project, const File *folder) {
  for (; folder; folder = folder->parent) {
    const char *version = compiler_version(project, folder);
    long major = version ? strtol(version + strspn(version, "^~>= "), NULL, 10) : 0;
    if (major) return major;
  }
  return 0;
}

static const Tsconfig *load(Project *project, File *file, uint32_t depth) {
  if (file->tsconfig) return file->tsconfig;
  Tsconfig *tsconfig = file->tsconfig = ARENA_NEW(&project->arena, Tsconfig);
  tsconfig->file = file;
  tsconfig->is_for_typescript_6 = compiler_major(project, file->parent) >= 6;
  JsonDocument document = json_read(&project->arena, file);
  if (document.is_empty) return tsconfig; // TypeScript takes it as `{}`.
  if (!json_is(document.root, JSON_OBJECT)) {
    project_add_problem(project, file, "%s", document.error ? document.error : "not an object");
    tsconfig->is_broken = true;
    return tsconfig;
  }
  tsconfig->is_loading = true;
  const Json *bases = json_get(document.root, "extends");
  if (bases) extend(project, tsconfig, &document, bases, depth);
  JSON_EACH(base, bases) extend(project, tsconfig, &document, base, depth);
  read_options(project, tsconfig, &document);
  tsconfig->references = json_get(document.root, "references");
  tsconfig->is_loading = false;
  return tsconfig;
}

const Tsconfig *tsconfig_load(Project *project, File *file) { return load(project, file, 0); }

const char *tsconfig_path(Project *project, const Tsconfig *tsconfig, const File *folder,
                          const char *written) {
  written = path_with_slashes(&project->arena, written);
  if (starts_with(written, "${configDir}")) {
    folder = tsconfig->file->parent;
    written = arena_format(&project->arena, ".%s", written + strlen("${configDir}"));
  }
  return path_join(&project->arena, folder->path, written);
}

static bool lists(Project *project, const Tsconfig *tsconfig, TsOptionName name, const File *source) {
  const TsOption *option = &tsconfig->options[name];
  JSON_EACH(item, option->value) {
    if (!item->string) continue;
    // The folders that both share may have names that look like patterns.
    const char *root = option->folder->path;
    const char *glob =
        path_relative(&project->arena, root, tsconfig_path(project, tsconfig, option->folder, item->string));
    const char *path = path_relative(&project->arena, root, source->path);
    if (strcmp(glob, ".") == 0 ? !starts_with(path, "../") : glob_matches(glob, path)) return true;
    if (glob_matches(arena_format(&project->arena, "%s/**", glob), path)) return true;
  }
  return false;
}

static bool includes(Project *project, const Tsconfig *tsconfig, const File *source) {
  if (lists(project, tsconfig, TS_FILES, source)) return true;
  if (lists(project, tsconfig, TS_EXCLUDE, source)) return false;
  if (tsconfig->options[TS_INCLUDE].value) return lists(project, tsconfig, TS_INCLUDE, source);
  return !tsconfig->options[TS_FILES].value && path_within(tsconfig->file->parent->path, source->path);
}

static const Tsconfig *including_project(Project *project, const Tsconfig *root, const File *source) {
  Arena scratch = {0};
  Vec(const Tsconfig *) queue = {0};
  Table seen = {0};
  vec_push(&scratch, &queue, root);
  const Tsconfig *found = NULL;
  for (uint32_t i = 0; i < queue.count && !found; i++) {
    const Tsconfig *tsconfig = queue.items[i];
    if (includes(project, tsconfig, source)) found = tsconfig;
    JSON_EACH(reference, found ? NULL : tsconfig->references) {
      const char *path = json_string(json_get(reference, "path"));
      if (!path) continue;
      File *file = project_file(project, tsconfig->file->parent, path_with_slashes(&scratch, path));
      if (file_kind(file) == FILE_FOLDER) file = project_file(project, file, "tsconfig.json");
      if (file_kind(file) != FILE_REGULAR || table_get(&seen, file->id) != NONE) continue;
      table_set(&scratch, &seen, file->id, 1);
      vec_push(&scratch, &queue, tsconfig_load(project, file));
    }
  }
  arena_free(&scratch);
  return found ? found : root;
}

const Tsconfig *tsconfig_for(Project *project, const File *source) {
  bool is_javascript =
      language_of(source->path) != LANGUAGE_TYPESCRIPT && language_of(source->path) != LANGUAGE_TSX;
  for (const File *folder = source->parent; folder; folder = folder->parent) {
    if (strcmp(path_base(folder->path), "node_modules") == 0) break;
    File *file = project_file(project, folder, "tsconfig.json");
    if (file_kind(file) != FILE_REGULAR && is_javascript)
      file = project_file(project, folder, "jsconfig.json");
    if (file_kind(file) != FILE_REGULAR) continue;
    const Tsconfig *nearest = tsconfig_load(project, file);
    if (!nearest->references) return nearest;
    if (!source->governing) source->real->governing = including_project(project, nearest, source);
    return source->real->governing;
  }
  return NULL;
}

static const Json *value_of(const Tsconfig *tsconfig, TsOptionName name) {
  return tsconfig ? tsconfig->options[name].value : NULL;
}

bool tsconfig_is_on(const Tsconfig *tsconfig, TsOptionName name) {
  const Json *value = value_of(tsconfig, name);
  return value && value->number != 0;
}

static uint16_t declared_year(const Tsconfig *tsconfig) {
  const char *target = json_string(value_of(tsconfig, TS_TARGET));
  if (target) return year_of(target);
  if (!tsconfig || tsconfig->is_broken || ends_with(tsconfig->file->path, "/jsconfig.json")) return 0;
  if (tsconfig->is_for_typescript_6 || tsconfig_is_on(tsconfig, TS_NO_EMIT)) return 0;
  const char *module = json_string(value_of(tsconfig, TS_MODULE));
  if (!module || strncasecmp(module, "node", 4) != 0) return ES5_YEAR;
  return strcasecmp(module, "nodenext") == 0 ? 0 : CLASS_FIELDS_YEAR;
}

// Under `noEmit` a bundler compiles, and takes from `target` only how fields are made.
uint16_t tsconfig_target_year(const Tsconfig *tsconfig) {
  return tsconfig_is_on(tsconfig, TS_NO_EMIT) ? 0 : declared_year(tsconfig);
}

bool tsconfig_assigns_fields(const Tsconfig *tsconfig) {
  if (value_of(tsconfig, TS_DEFINES_FIELDS)) return !tsconfig_is_on(tsconfig, TS_DEFINES_FIELDS);
  uint16_t year = declared_year(tsconfig);
  return year != 0 && year < CLASS_FIELDS_YEAR;
}

bool tsconfig_emits_commonjs(const Tsconfig *tsconfig) {
  const char *module = json_string(value_of(tsconfig, TS_MODULE));
  return module && strcasecmp(module, "commonjs") == 0 && !tsconfig_is_on(tsconfig, TS_NO_EMIT);
}

bool tsconfig_has_lax_nulls(const Tsconfig *tsconfig) {
  if (value_of(tsconfig, TS_STRICT_NULLS)) return !tsconfig_is_on(tsconfig, TS_STRICT_NULLS);
  if (value_of(tsconfig, TS_STRICT)) return !tsconfig_is_on(tsconfig, TS_STRICT);
  return tsconfig && !tsconfig->is_broken && !tsconfig->is_for_typescript_6;
}

File *tsconfig_folder(Project *project, const Tsconfig *tsconfig, TsOptionName name) {
  const char *written = json_string(value_of(tsconfig, name));
  if (!written) return NULL;
  const File *folder = tsconfig->options[name].folder;
  return project_file(project, folder, tsconfig_path(project, tsconfig, folder, written));
}
