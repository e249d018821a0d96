#include "project/files/fixture.h"

#include <errno.h>
#include <strings.h>

#include "os/path.h"
#include "project/files/repository.h"

const File *fixture_root(Project *project, const File *file) {
  for (const File *folder = file->parent; folder; folder = folder->parent)
    if (repository_starts_at(project, folder)) return folder;
  for (const File *folder = file->parent; folder; folder = folder->parent)
    if (project_regular_file(project, folder, "package.json")) return folder;
  return file->parent;
}

// The rules inside a folder below `root`.
static const Gitignore *rules_in(Project *project, const File *root, const File *folder) {
  File *kept = project->files.items[folder->id];
  if (kept->ignore_root != root) {
    const Gitignore *outer =
        folder == root || !folder->parent ? NULL : rules_in(project, root, folder->parent);
    // Discovery reports a `.gitignore` that cannot be read. What it might cover is left alone.
    uint32_t problems = project->problems.count;
    kept->ignore_rules = gitignore_enter(project, outer, folder);
    if (project->problems.count > problems) kept->ignore_rules = gitignore_everything();
    project->problems.count = problems;
    kept->ignore_root = root;
  }
  return kept->ignore_rules;
}

// What is missing counts as a folder too, so that the answer is the same before and after a build.
static bool is_ignored(Project *project, const File *root, const File *file) {
  const Gitignore *rules = rules_in(project, root, file->parent);
  File folder = {.path = file->path, .real = &folder, .status.kind = FILE_FOLDER};
  bool matches = gitignore_ignores(rules, file) ||
                 (file_kind(file) == FILE_MISSING && gitignore_ignores(rules, &folder));
  return matches && !repository_tracks(project, file);
}

static bool is_open_way(Project *project, const File *root, const File *file) {
  if (file->status.error == ENAMETOOLONG || !path_within(root->path, file->path)) return false;
  for (; file != root && file->parent; file = file->parent) {
    // A link that leads nowhere here may lead outside on another machine.
    bool dangles = file_kind(file) == FILE_MISSING && disk_status(file->path).kind == FILE_LINK;
    if (dangles || strcasecmp(path_base(file->path), ".git") == 0 || is_ignored(project, root, file))
      return false;
  }
  return true;
}

bool fixture_is_visible(Project *project, const File *root, const File *file) {
  // This comes first, so that not even the ignore rules of a folder outside are read.
  for (const File *link = file; link != root; link = link->parent)
    if (!path_within(root->path, link->real->path) || !link->parent) return false;
  return file_kind(file) != FILE_SPECIAL && is_open_way(project, root, file->real) &&
         (file->real == file || is_open_way(project, root, file));
}
