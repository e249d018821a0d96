#include "project/settings/config.h"

#include "os/path.h"
#include "project/files/glob.h"
#include "project/files/source.h"
#include "project/limits.h"
#include "project/settings/json.h"
#include "project/settings/nearest.h"

enum { CONFIG_VERSION = 1 };

typedef struct {
  Project *project;
  Arena *arena;
  Config *config;
  JsonDocument document;
} Reader;

__attribute__((format(printf, 3, 4))) static void fail(Reader *reader, uint32_t offset, const char *format,
                                                       ...) {
  if (reader->project->error) return;
  va_list arguments;
  va_start(arguments, format);
  const char *message = arena_vformat(reader->arena, format, arguments);
  va_end(arguments);
  project_fail(reader->project, reader->config->file, "%s: %s",
               json_position(reader->arena, &reader->document, offset), message);
}

static bool expect(Reader *reader, const Json *value, JsonKind kind, const char *what) {
  if (value->kind == kind) return !reader->project->error;
  if (value->key) fail(reader, value->offset, "`%s` must be %s", value->key, what);
  fail(reader, value->offset, "expected %s", what);
  return false;
}

// The index of `given` among the names, or NONE after an error.
static uint32_t choose(Reader *reader, const char *what, const char *given, uint32_t offset,
                       const char *const *names, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (strcmp(given, names[i]) == 0) return i;
  }
  fail(reader, offset, "unknown %s `%s`; did you mean `%s`?", what, given, nearest_name(given, names, count));
  return NONE;
}

static uint32_t choose_key(Reader *reader, const char *what, const Json *object, const Json *member,
                           const char *const *names, uint32_t count) {
  for (const Json *earlier = object->first; earlier != member; earlier = earlier->next) {
    if (strcmp(earlier->key, member->key) == 0)
      fail(reader, member->key_offset, "`%s` is given twice", member->key);
  }
  return choose(reader, what, member->key, member->key_offset, names, count);
}

static void read_version(Reader *reader, const Json *version) {
  if (!version || !expect(reader, version, JSON_NUMBER, "the number 1") || version->number == CONFIG_VERSION)
    return;
  fail(reader, version->offset, "this shapelint reads version %d of the configuration, not version %g",
       CONFIG_VERSION, version->number);
}

static void read_target(Reader *reader, const Json *value) {
  const char *names[TARGET_COUNT];
  for (int i = 0; i < TARGET_COUNT; i++) names[i] = target_traits((Target)i)->name;
  if (!expect(reader, value, JSON_STRING, "a string such as \"node24\"")) return;
  uint32_t target = choose(reader, "target", value->string, value->offset, names, TARGET_COUNT);
  reader->config->has_target = target != NONE;
  if (target != NONE) reader->config->target = (Target)target;
}

static void read_rules(Reader *reader, const Json *object, RuleSettings *settings) {
  static const char *const levels[] = {"off", "note", "warning", "error"};
  const Strings *rules = &reader->project->rules;
  if (!expect(reader, object, JSON_OBJECT, "an object that gives each rule a level")) return;
  JSON_EACH(member, object) {
    choose_key(reader, "rule", object, member, rules->items, rules->count);
    if (!expect(reader, member, JSON_STRING, "\"off\", \"note\", \"warning\" or \"error\"")) return;
    uint32_t level = choose(reader, "level", member->string, member->offset, levels, COUNT_OF(levels));
    if (level != NONE) vec_push(reader->arena, settings, (RuleSetting){member->key, (Setting)level});
  }
}

static bool expect_pattern(Reader *reader, const Json *item) {
  if (!expect(reader, item, JSON_STRING, "a pattern, as a string")) return false;
  if (!item->string[0]) fail(reader, item->offset, "the pattern is empty");
  if (!glob_expand_braces(reader->arena, item->string, &(Strings){0})) {
    fail(reader, item->offset, "a pattern may have %d bytes and %d alternatives at most", MAX_GLOB_LENGTH,
         MAX_GLOB_ALTERNATIVES);
  }
  return !reader->project->error;
}

static void read_patterns(Reader *reader, const Json *array, Patterns *patterns) {
  if (!expect(reader, array, JSON_ARRAY, "an array of patterns")) return;
  JSON_EACH(item, array) {
    if (!expect_pattern(reader, item)) return;
    if (starts_with(item->string, "../") || starts_with(item->string, "..\\")) {
      fail(reader, item->offset, "a pattern cannot reach above the configuration's folder");
    }
    patterns_add(reader->arena, patterns, item->string);
  }
}

static void read_source(Reader *reader, const Json *item, const char *noun, Files *entries) {
  Strings globs = {0};
  Files found = {0};
  glob_expand_braces(reader->arena, path_with_slashes(reader->arena, item->string), &globs);
  for (uint32_t i = 0; i < globs.count; i++) {
    glob_find(reader->project, reader->config->file->parent, globs.items[i], &found);
  }
  uint32_t before = entries->count;
  for (uint32_t i = 0; i < found.count; i++) {
    File *file = found.items[i];
    bool is_source = language_is_code(language_of(file->path)) && !path_is_declaration(file->path);
    if (is_source && file_kind(file) == FILE_REGULAR) vec_push(reader->arena, entries, file);
  }
  if (entries->count == before && !reader->project->may_lack_entries)
    fail(reader, item->offset, "the %s `%s` matches no source file", noun, item->string);
}

static void read_sources(Reader *reader, const Json *array, const char *noun, Files *files) {
  if (!expect(reader, array, JSON_ARRAY, "an array of files or patterns")) return;
  JSON_EACH(item, array) {
    if (expect_pattern(reader, item)) read_source(reader, item, noun, files);
  }
  vec_sort(files, file_compare);
}

static void read_override(Reader *reader, const Json *object) {
  static const char *const keys[] = {"files", "rules"};
  if (!expect(reader, object, JSON_OBJECT, "an object with `files` and `rules`")) return;
  Override override = {0};
  JSON_EACH(member, object) {
    uint32_t key = choose_key(reader, "key", object, member, keys, COUNT_OF(keys));
    if (reader->project->error) return;
    if (key == 0) read_patterns(reader, member, &override.files);
    if (key == 1) read_rules(reader, member, &override.rules);
  }
  for (uint32_t i = 0; i < COUNT_OF(keys); i++) {
    if (!json_get(object, keys[i])) fail(reader, object->offset, "an override needs `%s`", keys[i]);
  }
  vec_push(reader->arena, &reader->config->overrides, override);
}

static void read_overrides(Reader *reader, const Json *array) {
  if (!expect(reader, array, JSON_ARRAY, "an array of objects with `files` and `rules`")) return;
  JSON_EACH(item, array) read_override(reader, item);
}

static void read_run(Reader *reader, const Json *path) {
  if (expect(reader, path, JSON_STRING, "the path of a saved run"))
    reader->config->run = project_file(reader->project, reader->config->file->parent,
                                       path_with_slashes(reader->arena, path->string));
}

static void read_root(Reader *reader, const Json *root) {
  enum { SCHEMA, VERSION, TARGET, RULES, IGNORED, ENTRIES, CLIENTS, HOT, OVERRIDES, RUN };
  static const char *const keys[] = {"$schema", "version", "target", "rules",     "ignore",
                                     "entries", "clients", "hot",    "overrides", "run"};
  if (!expect(reader, root, JSON_OBJECT, "an object")) return;
  // First, since a later version may have keys that this one does not know.
  read_version(reader, json_get(root, "version"));
  for (const Json *member = root->first; member && !reader->project->error; member = member->next) {
    switch (choose_key(reader, "key", root, member, keys, COUNT_OF(keys))) {
      case SCHEMA: expect(reader, member, JSON_STRING, "a string"); break;
      case TARGET: read_target(reader, member); break;
      case RULES: read_rules(reader, member, &reader->config->rules); break;
      case IGNORED: read_patterns(reader, member, &reader->config->ignore); break;
      case ENTRIES: read_sources(reader, member, "entry", &reader->config->entries); break;
      case CLIENTS:
        reader->config->has_clients = true;
        read_sources(reader, member, "client", &reader->config->clients);
        break;
      case HOT: read_patterns(reader, member, &reader->config->hot); break;
      case RUN: read_run(reader, member); break;
      case OVERRIDES: read_overrides(reader, member); break;
      default: break;
    }
  }
}

static const Config *load(Project *project, File *file) {
  if (file->config) return file->config;
  Arena *arena = &project->arena;
  file->config = ARENA_NEW(arena, Config);
  file->config->file = file;
  Reader reader = {project, arena, file->config, json_read(arena, file)};
  if (reader.document.error) project_fail(project, file, "%s", reader.document.error);
  if (reader.document.root) read_root(&reader, reader.document.root);
  return file->config;
}

const Config *config_for(Project *project, const File *folder) {
  static const Config empty = {0};
  if (project->config_file) return load(project, project->config_file);
  for (folder = folder->real; folder; folder = folder->parent) {
    // Not the real file: the patterns of a linked configuration start where the link is.
    File *file = project_file(project, folder, "shapelint.json");
    if (file_kind(file) != FILE_MISSING) return load(project, file);
    // The settings of a project are not those of its dependencies.
    if (strcmp(path_base(folder->path), "node_modules") == 0) break;
  }
  return &empty;
}

bool config_covers(const Config *config, const Patterns *patterns, const File *file) {
  if (patterns->count == 0) return false;
  const char *folder = config->file->parent->real->path, *path = path_within(folder, file->path);
  if (!path) path = path_within(folder, file->real->path);
  return path && patterns_cover(patterns, path, file_kind(file) == FILE_FOLDER);
}

static Setting find_setting(const RuleSettings *settings, const char *rule) {
  for (uint32_t i = 0; i < settings->count; i++) {
    if (strcmp(settings->items[i].rule, rule) == 0) return settings->items[i].setting;
  }
  return SETTING_DEFAULT;
}

Setting config_setting(const Config *config, const File *file, const char *rule) {
  for (uint32_t i = config->overrides.count; i-- > 0;) {
    const Override *override = &config->overrides.items[i];
    Setting setting = find_setting(&override->rules, rule);
    if (setting != SETTING_DEFAULT && config_covers(config, &override->files, file)) return setting;
  }
  return find_setting(&config->rules, rule);
}

bool config_has_entry(const Config *config, const File *file) {
  const Files *entries = &config->entries;
  return entries->count && bsearch(&file->real, entries->items, entries->count, sizeof(File *), file_compare);
}
