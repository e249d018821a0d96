#include "project/gitignore.h"

#include "project/path.h"
#include "project/source.h"

struct Gitignore {
  const Gitignore *outer;
  const File *folder;
  Patterns patterns;
};

static bool is_repository(Project *project, const File *folder) {
  return file_kind(project_file(project, folder, ".git")) != FILE_MISSING;
}

static const Gitignore *add_file(Project *project, const Gitignore *outer, const File *folder,
                                 const char *name) {
  const File *file = project_regular_file(project, folder, name);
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

const Gitignore *gitignore_enter(Project *project, const Gitignore *outer, const File *folder) {
  if (is_repository(project, folder)) outer = add_file(project, NULL, folder, ".git/info/exclude");
  return add_file(project, outer, folder, ".gitignore");
}

// The root of the repository. A tree without one, such as an unpacked archive, starts at the working
// directory.
static const File *top_folder(Project *project, const File *folder) {
  const File *top = folder;
  for (const File *above = folder; above; above = above->parent) {
    if (is_repository(project, above)) return above;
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
    const char *path = path_within(rules->folder->path, file->path);
    Match match = patterns_match(&rules->patterns, path, file_kind(file) == FILE_FOLDER);
    if (match != MATCH_NONE) return match == MATCH_POSITIVE;
  }
  return false;
}
