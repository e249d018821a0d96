#include "project/files/repository.h"

#include "os/path.h"
#include "project/files/git_index.h"
#include "project/limits.h"

bool repository_starts_at(Project *project, const File *folder) {
  return file_kind(project_file(project, folder, ".git")) != FILE_MISSING;
}

// Where the file called `name` points, with a path after `prefix`; or NULL.
static const File *follow(Project *project, const File *folder, const char *name, const char *prefix) {
  const File *file = project_regular_file(project, folder, name);
  Text text;
  if (!file || file_read(&project->arena, file, &text) || !starts_with(text.bytes, prefix)) return NULL;
  const char *path = text.bytes + strlen(prefix);
  path = arena_copy(&project->arena, path, strcspn(path, "\r\n"));
  return project_file(project, folder->real, disk_portable_path(&project->arena, path))->real;
}

static const File *git_folder(Project *project, const File *top) {
  const File *elsewhere = follow(project, top, ".git", "gitdir: ");
  return elsewhere ? elsewhere : project_file(project, top, ".git");
}

const File *repository_exclude_file(Project *project, const File *top) {
  const File *own = git_folder(project, top), *common = follow(project, own, "commondir", "");
  return project_regular_file(project, common ? common : own, "info/exclude");
}

// False if there is none, as in a new repository, or if it cannot be read, which is a problem.
static bool read_index(Project *project, Arena *scratch, File *file, GitIndex *index) {
  if (!file) return false;
  file->was_read = true;
  Text bytes;
  const char *problem = file->status.size > MAX_GIT_INDEX_SIZE ? "too large" : NULL;
  int error = problem ? 0 : disk_read(scratch, file->path, (uint32_t)file->status.size, &bytes);
  if (error) problem = disk_error_text(error);
  if (!problem && !git_index_parse(scratch, bytes, index)) problem = "not an index of version 2, 3 or 4";
  if (problem)
    project_add_problem(project, file, "%s, so `.gitignore` applies to tracked files too", problem);
  return !problem;
}

// With the folders that hold it.
static void add_path(Arena *arena, Names *tracked, const char *path) {
  Text part = text_of(path);
  while (part.length && names_find(tracked, part) == NONE) {
    names_intern(arena, tracked, part);
    do part.length--;
    while (part.length && path[part.length] != '/');
  }
}

static const Names *tracked_paths(Project *project, File *top) {
  if (top->tracked) return top->tracked;
  top->tracked = ARENA_NEW(&project->arena, Names);
  const File *folder = git_folder(project, top);
  Arena scratch = {0};
  GitIndex index, shared;
  if (read_index(project, &scratch, project_regular_file(project, folder, "index"), &index)) {
    if (index.shared_name &&
        read_index(project, &scratch, project_regular_file(project, folder, index.shared_name), &shared))
      git_index_add_shared(&scratch, &index, &shared);
    for (uint32_t i = 0; i < index.paths.count; i++)
      add_path(&project->arena, top->tracked, index.paths.items[i]);
  }
  arena_free(&scratch);
  return top->tracked;
}

bool repository_tracks(Project *project, const File *file) {
  // Git tracks a link, and not where it leads.
  file = project_file(project, file->parent->real, path_base(file->path));
  File *top = file->parent;
  while (top && !repository_starts_at(project, top)) top = top->parent;
  return top && names_find(tracked_paths(project, top), text_of(path_within(top->path, file->path))) != NONE;
}
