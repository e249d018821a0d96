#include "project/files/gitignore.h"

#include "os/path.h"
#include "project/files/repository.h"
#include "project/files/source.h"

struct Gitignore {
  const Gitignore *outer;
  const File *folder;
  Patterns patterns;
  bool ignores_all; // The folder is itself ignored, and no pattern can take that back.
};

static const Gitignore *add_file(Project *project, const Gitignore *outer, const File *folder,
                                 const File *file) {
  if (!file) return outer;
  Text text;
  const char *error = file_read(&project->arena, file, &text);
  if (!error) error = text_refusal(text);
  if (error) {
    project_add_problem(project, file, "%s", error);
    return outer;
  }
  Gitignore *rules = ARENA_NEW(&project->arena, Gitignore);
  *rules = (Gitignore){.outer = outer, .folder = folder};
  patterns_add_gitignore(&project->arena, &rules->patterns, text);
  return rules;
}

const Gitignore *gitignore_everything(void) {
  static const Gitignore everything = {.ignores_all = true};
  return &everything;
}

const Gitignore *gitignore_enter(Project *project, const Gitignore *outer, const File *folder) {
  if (repository_starts_at(project, folder)) {
    outer = add_file(project, NULL, folder, repository_exclude_file(project, folder));
  } else if (gitignore_ignores(outer, folder)) {
    return gitignore_everything();
  }
  return add_file(project, outer, folder, project_regular_file(project, folder, ".gitignore"));
}

// The root of the repository. A tree without one, such as an unpacked archive, starts at the working
// directory.
static const File *top_folder(Project *project, const File *folder) {
  const File *top = folder;
  for (const File *above = folder; above; above = above->parent) {
    if (repository_starts_at(project, above)) return above;
    if (above == project->directory) top = above;
  }
  return top;
}

const Gitignore *gitignore_above(Project *project, const File *folder) {
  const File *top = top_folder(project, folder);
  Vec(const File *) way = {0};
  for (const File *above = folder; above != top; above = above->parent)
    vec_push(&project->arena, &way, above);
  const Gitignore *rules = NULL;
  for (uint32_t i = way.count; i-- > 0;) {
    rules = gitignore_enter(project, rules, way.items[i]->parent);
    if (gitignore_ignores(rules, way.items[i])) return NULL;
  }
  return rules;
}

bool gitignore_ignores(const Gitignore *rules, const File *file) {
  for (; rules; rules = rules->outer) {
    if (rules->ignores_all) return true;
    const char *path = path_within(rules->folder->path, file->path);
    Match match = patterns_match(&rules->patterns, path, file_kind(file) == FILE_FOLDER);
    if (match != MATCH_NONE) return match == MATCH_POSITIVE;
  }
  return false;
}
