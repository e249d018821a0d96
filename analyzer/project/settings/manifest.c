#include "project/settings/manifest.h"

#include "os/path.h"
#include "project/files/glob.h"
#include "project/files/patterns.h"
#include "project/files/source.h"

Manifest *manifest_in(Project *project, const File *folder) {
  File *file = project_file(project, folder->real, "package.json");
  if (file_kind(file) != FILE_REGULAR) return NULL;
  if (file->manifest) return file->manifest;
  JsonDocument document = json_read(&project->arena, file);
  if (document.root && document.root->kind != JSON_OBJECT)
    document = (JsonDocument){.error = "not an object"};
  if (document.error && !file_is_installed(file)) project_add_problem(project, file, "%s", document.error);
  file->manifest = ARENA_NEW(&project->arena, Manifest);
  *file->manifest = (Manifest){
      .folder = folder->real, .json = document.root, .name = json_string(json_get(document.root, "name"))};
  return file->manifest;
}

Manifest *manifest_for(Project *project, const File *folder) {
  for (; folder && strcmp(path_base(folder->path), "node_modules") != 0; folder = folder->parent) {
    Manifest *manifest = manifest_in(project, folder);
    if (manifest) return manifest;
  }
  return NULL;
}

static const char *line_end(const char *at) { return at + strcspn(at, "\r\n"); }

// A quoted or plain YAML scalar; a plain one ends at a comment or one of `stops`.
static const char *read_scalar(Arena *arena, const char *at, const char *stops, Strings *globs) {
  if (*at == '"' || *at == '\'') {
    size_t length = strcspn(at + 1, *at == '"' ? "\"\r\n" : "'\r\n");
    vec_push(arena, globs, arena_copy(arena, at + 1, length));
    return at + 1 + length + (at[1 + length] == *at);
  }
  const char *end = at;
  while (*end && !strchr(stops, *end) && !(end[0] == ' ' && end[1] == '#')) end++;
  size_t length = (size_t)(end - at);
  while (length && at[length - 1] == ' ') length--;
  vec_push(arena, globs, arena_copy(arena, at, length));
  return end;
}

static const char *skip_blanks(const char *at) {
  for (at += strspn(at, " \t\r\n"); *at == '#'; at += strspn(at, " \t\r\n")) at = line_end(at);
  return at;
}

Strings pnpm_workspace_globs(Arena *arena, Text yaml) {
  yaml = text_without_bom(yaml);
  Strings globs = {0};
  const char *at = arena_copy(arena, yaml.bytes, yaml.length);
  while (*at && !starts_with(at, "packages:")) at = line_end(at) + strspn(line_end(at), "\r\n");
  if (!*at) return globs;
  at = skip_blanks(at + strlen("packages:"));
  if (*at == '[') {
    do {
      at = skip_blanks(at + 1);
      if (*at != ']') at = skip_blanks(read_scalar(arena, at, ",]\r\n", &globs));
    } while (*at == ',');
    return globs;
  }
  for (; starts_with(at, "- "); at = skip_blanks(line_end(at))) {
    at = read_scalar(arena, at + 1 + strspn(at + 1, " "), "\r\n", &globs);
  }
  return globs;
}

static Strings workspace_globs(Project *project, const File *folder) {
  Strings globs = {0};
  const File *pnpm = project_regular_file(project, folder, "pnpm-workspace.yaml");
  if (pnpm) {
    Text yaml;
    const char *error = file_read(&project->arena, pnpm, &yaml);
    if (!error) error = text_refusal(yaml);
    if (error) project_add_problem(project, pnpm, "%s", error);
    globs = pnpm_workspace_globs(&project->arena, yaml);
  }
  const Manifest *manifest = manifest_in(project, folder);
  const Json *list = manifest ? json_get(manifest->json, "workspaces") : NULL;
  JSON_EACH(item, json_is(list, JSON_OBJECT) ? json_get(list, "packages") : list) {
    if (item->string) vec_push(&project->arena, &globs, item->string);
  }
  return globs;
}

static void find_members(Project *project, File *root) {
  Arena *arena = &project->arena;
  Strings written = workspace_globs(project, root), globs = {0};
  Patterns excluded = {0};
  for (uint32_t i = 0; i < written.count; i++) {
    const char *glob = path_with_slashes(arena, written.items[i]);
    glob[0] == '!' ? patterns_add(arena, &excluded, glob + 1) : glob_expand_braces(arena, glob, &globs);
  }
  Files found = {0};
  for (uint32_t i = 0; i < globs.count; i++) glob_find(project, root, globs.items[i], &found);
  for (uint32_t i = 0; i < found.count; i++) {
    const char *path = path_within(root->path, found.items[i]->path);
    if (file_kind(found.items[i]) != FILE_FOLDER || (path && patterns_cover(&excluded, path, true))) continue;
    Manifest *member = manifest_in(project, found.items[i]);
    if (member && member->name) vec_push(arena, &root->members, member);
  }
  root->has_members = true;
}

File *workspace_package(Project *project, const File *folder, Text name) {
  for (File *root = folder->real; root; root = root->parent) {
    if (!root->has_members) find_members(project, root);
    for (uint32_t i = 0; i < root->members.count; i++) {
      if (text_is(name, root->members.items[i]->name)) return root->members.items[i]->folder;
    }
  }
  return NULL;
}
