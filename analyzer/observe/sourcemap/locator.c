#include "observe/sourcemap/locator.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "observe/sourcemap/align.h"
#include "observe/sourcemap/comment.h"
#include "observe/sourcemap/url.h"
#include "os/path.h"
#include "project/limits.h"

// Profiles and source maps are read whole, so this bounds memory.
enum { MAX_READ_SIZE = 256 << 20 };

const char *read_large_file(Arena *arena, const char *path, Text *text) {
  static const char too_large[] = "larger than the limit of 256 MiB";
  FileStatus status = disk_status(path);
  if (status.kind == FILE_FOLDER) return "it is a folder";
  if (status.size > MAX_READ_SIZE) return too_large;
  FILE *file = fopen(path, "rb");
  if (!file) return disk_error_text(errno);
  Buffer bytes = {.arena = arena};
  vec_reserve(arena, &bytes, (uint32_t)status.size + 1);
  char block[16384];
  while (bytes.count <= MAX_READ_SIZE && !feof(file) && !ferror(file))
    buffer_add(&bytes, block, fread(block, 1, sizeof block, file));
  const char *error = ferror(file) ? disk_error_text(errno) : bytes.count > MAX_READ_SIZE ? too_large : NULL;
  fclose(file);
  if (!error) *text = (Text){buffer_string(&bytes), bytes.count};
  return error;
}

// The real path; NULL unless it is a regular file, as a pipe that some file names would never end.
static const char *regular_file(Arena *arena, const char *path) {
  const char *real = disk_real_path(arena, path);
  return real && disk_status(real).kind == FILE_REGULAR ? real : NULL;
}

void locator_add_root(Locator *locator, const char *path) {
  const char *root = disk_real_path(locator->arena, path);
  if (root && disk_status(root).kind != FILE_FOLDER) root = path_parent(locator->arena, root);
  for (uint32_t i = 0; root && i < locator->roots.count; i++) {
    if (strcmp(locator->roots.items[i], root) == 0) return;
  }
  if (root) vec_push(locator->arena, &locator->roots, root);
  for (const char *base = root; base; base = path_parent(locator->arena, base))
    names_intern(locator->arena, &locator->bases, text_of(base));
}

static bool is_in_project(const Locator *locator, const char *path) {
  for (uint32_t i = 0; i < locator->roots.count; i++) {
    if (path_within(locator->roots.items[i], path)) return true;
  }
  return false;
}

static const char *find_suffix(const Locator *locator, Arena *scratch, const char *suffix) {
  for (uint32_t i = 0; i < locator->bases.texts.count; i++) {
    const char *path = path_join(scratch, locator->bases.texts.items[i].bytes, suffix);
    // Nearly all are missing, which one system call shows. A real path takes one for each folder.
    if (!is_in_project(locator, path) || disk_status(path).kind == FILE_MISSING) continue;
    const char *real = regular_file(scratch, path);
    if (real) return arena_string(locator->arena, real);
  }
  return NULL;
}

// The file of the project with the longest end in common. A dependency's `index.js` is never the project's.
static const char *find_by_end(const Locator *locator, const char *path) {
  Arena scratch = {0};
  const char *found = NULL;
  for (const char *suffix = path; *suffix && !found; suffix += strcspn(suffix, "/\\")) {
    suffix += strspn(suffix, "/\\");
    found = find_suffix(locator, &scratch, path_with_slashes(&scratch, suffix));
    if (starts_with(suffix, "node_modules")) break;
  }
  arena_free(&scratch);
  return found;
}

static void add_problem(Locator *locator, const Script *script, const char *map_name, const char *cause) {
  Arena *arena = locator->arena;
  const char *folder = locator->roots.items[0];
  vec_push(arena, &locator->problems,
           arena_format(arena, "cannot use the source map of %s: %s%s%s",
                        path_relative(arena, folder, script->path),
                        map_name ? path_relative(arena, folder, map_name) : "", map_name ? ": " : "", cause));
}

static const char *read_map_text(Arena *scratch, Script *script, const char *url, const char **path,
                                 Text *text) {
  if (starts_with(url, "data:")) return url_data(scratch, url, text) ? NULL : "its `data:` URL is malformed";
  const char *named = url_file_path(scratch, url);
  if (!named) return "it is not a local file";
  if (!starts_with(url, "file:"))
    named = url_decode(scratch, arena_copy(scratch, named, strcspn(named, "?")));
  *path = path_join(scratch, script->map_folder, named);
  const char *real = regular_file(scratch, *path);
  return real ? read_large_file(scratch, real, text) : disk_error_text(ENOENT);
}

static void load_map(Locator *locator, Script *script, const char *url) {
  Arena scratch = {0}, *arena = locator->arena;
  const char *path = NULL;
  Text text = {0};
  script->map_folder = path_parent(arena, script->path);
  const char *error = read_map_text(&scratch, script, url, &path, &text);
  if (!error) error = source_map_parse(arena, text, &script->map);
  if (error) add_problem(locator, script, path, error);
  if (path && !error) script->map_folder = path_parent(arena, path);
  script->sources = ARENA_ARRAY(arena, Script *, script->map.sources.count);
  script->was_sought = ARENA_ARRAY(arena, bool, script->map.sources.count);
  arena_free(&scratch);
}

static bool is_installed(const char *path) { return path_passes_through(path, "node_modules"); }

// `key` tells scripts apart. `*is_new` says whether the caller has yet to fill it.
static Script *script_for(Locator *locator, const char *key, const char *path, bool *is_new) {
  uint32_t id = names_intern(locator->arena, &locator->paths, text_of(key));
  *is_new = id == locator->scripts.count;
  if (*is_new) {
    vec_push(locator->arena, &locator->scripts, ARENA_NEW(locator->arena, Script));
    locator->scripts.items[id]->path = arena_string(locator->arena, path);
  }
  return locator->scripts.items[id];
}

static Script *script_at(Locator *locator, const char *path) {
  bool is_new;
  Script *script = script_for(locator, path, path, &is_new);
  if (!is_new || read_large_file(locator->arena, path, &script->text)) return script;
  // Dependencies often come without the maps that they name, and their sources are not the user's.
  const char *url = is_installed(path) ? NULL : url_of_source_map(locator->arena, script->text);
  if (url) load_map(locator, script, url);
  return script;
}

static Script *find_path(Locator *locator, const char *path) {
  if (strlen(path) > MAX_PATH_LENGTH) return NULL;
  const char *exact = path_is_absolute(path) ? regular_file(locator->arena, path) : NULL;
  const char *moved = exact && is_in_project(locator, exact) ? NULL : find_by_end(locator, path);
  // A file that is here stands for one of the project's only if it looks like a copy.
  if (exact && moved && disk_status(exact).size != disk_status(moved).size) moved = NULL;
  return moved || exact ? script_at(locator, moved ? moved : exact) : NULL;
}

Script *locator_find(Locator *locator, const char *url) {
  return *url && !starts_with(url, "node:") ? find_path(locator, url_any_path(locator->arena, url)) : NULL;
}

// A bundle that a server made has no file, but may carry its source map.
static Script *find_served(Locator *locator, Arena *scratch, const char *url, Text text) {
  const char *map_url = url_of_source_map(scratch, text);
  if (!map_url || !starts_with(map_url, "data:")) return NULL;
  const char *path = url_any_path(scratch, url);
  path = path_join(scratch, locator->roots.items[0], path + strspn(path, "/"));
  bool is_new;
  Script *script = script_for(locator, arena_format(scratch, "%s\n%s", path, map_url), path, &is_new);
  script->is_compiled_in_memory = true;
  if (is_new) load_map(locator, script, map_url);
  return script;
}

static Script *align_with(Locator *locator, Arena *scratch, Script *source, Text text) {
  bool is_new;
  const char *key = arena_format(scratch, "%s\n%" PRIx64, source->path, hash_bytes(text.bytes, text.length));
  Script *script = script_for(locator, key, source->path, &is_new);
  if (!is_new) return script;
  script->is_compiled_in_memory = true;
  source_map_align(locator->arena, text, source->text, &script->map);
  script->sources = ARENA_NEW(locator->arena, Script *);
  script->was_sought = ARENA_NEW(locator->arena, bool);
  *script->sources = source;
  *script->was_sought = true;
  return script;
}

static void keep_run_text(Locator *locator, Script *script, Text text) {
  if (script->run_text.bytes) return;
  script->run_text = text_equal(text, script->text)
                         ? script->text
                         : (Text){arena_copy(locator->arena, text.bytes, text.length), text.length};
}

Script *locator_find_run(Locator *locator, const char *url, Text text) {
  Arena scratch = {0};
  const char *path = url_file_path(&scratch, url);
  path = path && path_is_absolute(path) ? regular_file(&scratch, path) : NULL;
  Script *script = locator->is_foreign ? locator_find(locator, url) : path ? script_at(locator, path) : NULL;
  if (script) path = script->path;
  const char *map_url = script && !is_installed(path) ? url_of_source_map(&scratch, text) : NULL;
  const char *own_url = map_url ? url_of_source_map(&scratch, script->text) : NULL;
  if (map_url && (!own_url || strcmp(own_url, map_url) != 0)) {
    bool is_new;
    script = script_for(locator, arena_format(&scratch, "%s\n%s", path, map_url), path, &is_new);
    script->is_compiled_in_memory = true;
    if (is_new) load_map(locator, script, map_url);
  }
  if (script && !script->is_compiled_in_memory && !is_installed(path) && text.length &&
      !keeps_positions(text, script->text))
    script = align_with(locator, &scratch, script, text);
  if (!script && locator->is_foreign) script = find_served(locator, &scratch, url, text);
  if (script) keep_run_text(locator, script, text);
  arena_free(&scratch);
  return script;
}

static Script *find_source(Locator *locator, const Script *script, const char *url) {
  Arena *arena = locator->arena;
  const char *local = url_file_path(arena, url);
  if (!local) return locator_find(locator, url);
  // Some tools write a source as a URL, and some as a plain path.
  const char *path = path_join(arena, script->map_folder, local), *decoded = url_decode(arena, path);
  const char *real = regular_file(arena, path);
  if (!real) real = regular_file(arena, decoded);
  return real ? script_at(locator, real) : find_path(locator, decoded);
}

const LineIndex *locator_lines(Locator *locator, Script *script) {
  if (!script->lines.starts.count) {
    script->lines = line_index_build_ecmascript(locator->arena, script->text);
    script->editor_lines = line_index_build(locator->arena, script->text);
  }
  return &script->lines;
}

Position locator_editor_position(Locator *locator, Located at) {
  const LineIndex *lines = locator_lines(locator, at.script), *editor_lines = &at.script->editor_lines;
  if (at.position.line == 0 || lines->starts.count == editor_lines->starts.count) return at.position;
  return line_index_position(editor_lines, line_index_offset(lines, at.position));
}

Located locator_origin(Locator *locator, Located generated) {
  Script *script = generated.script;
  const Mapping *mapping = source_map_find(&script->map, generated.position);
  if (!mapping || mapping->source == NONE) return (Located){0};
  if (!script->was_sought[mapping->source]) {
    script->was_sought[mapping->source] = true;
    script->sources[mapping->source] =
        find_source(locator, script, script->map.sources.items[mapping->source]);
  }
  Script *source = script->sources[mapping->source];
  return (Located){source == script ? NULL : source, mapping->original};
}
