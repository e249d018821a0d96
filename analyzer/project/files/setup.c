// A runner's configuration is often code, so it is searched for the settings and never run.
#include "project/files/setup.h"

#include "os/path.h"
#include "project/files/repository.h"
#include "project/files/source.h"
#include "project/imports/locate.h"

#define SETTINGS "require file setupFiles setupFilesAfterEnv"
#define OPTIONS "-r --require --import --file --setupFiles --setupFilesAfterEnv"
#define SPACES " \t\r\n"
#define QUOTES "'\"`"

typedef struct {
  Project *project;
  const File *folder;
  Files found;
} Search;

static void add(Search *search, Text written) {
  Project *project = search->project;
  const char *path = arena_copy(&project->arena, written.bytes, written.length);
  if (starts_with(path, "<rootDir>/")) path += strlen("<rootDir>/");
  File *file = *path ? locate_path(&(Lookup){.project = project}, search->folder, path) : NULL;
  if (!file || file_is_installed(file) || !language_is_code(language_of(file->path))) return;
  for (uint32_t i = 0; i < search->found.count; i++) {
    if (search->found.items[i] == file) return;
  }
  vec_push(&project->arena, &search->found, file);
}

// Moves past the next run of characters that are not among `separators`. It is empty at the end.
static Text next_word(const char **at, const char *separators) {
  *at += strspn(*at, separators);
  Text word = {*at, (uint32_t)strcspn(*at, separators)};
  *at += word.length;
  return word;
}

static void read_command(Search *search, const char *command) {
  static const char separators[] = SPACES QUOTES "=";
  for (Text word; (word = next_word(&command, separators)).length;) {
    if (name_is_among(word, OPTIONS)) add(search, next_word(&command, separators));
  }
}

// A value ends with its brackets, or else with its line and those of a YAML list below it.
static const char *end_of_value(const char *at) {
  at += strspn(at, SPACES);
  if (*at == '[') return at + strcspn(at, "]");
  do at += strcspn(at, "\n"), at += strspn(at, SPACES);
  while (*at == '-');
  return at;
}

static void read_settings(Search *search, const char *text) {
  static const char separators[] = SPACES QUOTES "[](){},:";
  for (Text word; (word = next_word(&text, separators)).length;) {
    const char *colon = text + strspn(text, QUOTES " ");
    if (*colon != ':' || !name_is_among(word, SETTINGS)) continue;
    const char *end = end_of_value(colon + 1), *at = colon;
    // The next setting may be on the same line.
    while ((word = next_word(&at, separators)).length && word.bytes < end &&
           at[strspn(at, QUOTES " ")] != ':')
      add(search, word);
  }
}

static const char *text_in(const Search *search, const char *path) {
  const File *file = project_regular_file(search->project, search->folder, path);
  Text text;
  return file && !file_read(&search->project->arena, file, &text) ? text_without_bom(text).bytes : "";
}

static void read_section(Search *search, const Json *section) {
  JSON_EACH(setting, section) {
    if (!setting->key || !name_is_among(text_of(setting->key), SETTINGS)) continue;
    if (json_string(setting)) add(search, text_of(setting->string));
    JSON_EACH(item, setting) {
      if (json_string(item)) add(search, text_of(item->string));
    }
  }
}

static void read_manifest(Search *search, const Json *manifest) {
  JSON_EACH(script, json_get(manifest, "scripts")) {
    bool runs_tests = script->key && (strstr(script->key, "test") || strcmp(script->key, "unit") == 0);
    if (runs_tests && json_string(script)) read_command(search, script->string);
  }
  read_section(search, json_get(manifest, "mocha"));
  read_section(search, json_get(manifest, "jest"));
  read_section(search, json_get(manifest, "ava"));
}

static void read_folder(Search *search) {
  const char *stems = ".mocharc jest.config vitest.config vite.config ava.config";
  for (Text stem; (stem = next_word(&stems, " ")).length;) {
    const char *extensions = "js cjs mjs ts mts json jsonc yml yaml";
    for (Text extension; (extension = next_word(&extensions, " ")).length;) {
      read_settings(search,
                    text_in(search, arena_format(&search->project->arena, "%.*s.%.*s", (int)stem.length,
                                                 stem.bytes, (int)extension.length, extension.bytes)));
    }
  }
  read_command(search, text_in(search, "test/mocha.opts"));
  const Manifest *manifest = manifest_in(search->project, search->folder);
  if (manifest) read_manifest(search, manifest->json);
}

// Whether the folder is a workspace's top, whose configuration may serve the package.
static bool holds_as_member(Project *project, const File *folder, const File *package) {
  const Manifest *own = manifest_in(project, package);
  return own && own->name && manifest_in(project, folder) &&
         workspace_package(project, folder, text_of(own->name)) == package;
}

Files find_setup_files(Project *project, const File *package) {
  Search search = {project, package, {0}};
  read_folder(&search);
  while (!search.found.count && search.folder->parent && !repository_starts_at(project, search.folder)) {
    search.folder = search.folder->parent;
    if (holds_as_member(project, search.folder, package)) read_folder(&search);
  }
  return search.found;
}
