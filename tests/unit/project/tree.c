#include "tree.h"

#define ROOT "/shapelint-test-tree"

void tree_open(Project *project, const char *const *files) {
  project_open(project, NULL);
  for (; *files; files += 2) {
    project_overlay(project, arena_format(&project->arena, ROOT "/%s", files[0]), text_of(files[1]));
  }
  project->directory = project_named_file(project, ROOT);
  vec_push(&project->arena, &project->rules, "late-field");
  vec_push(&project->arena, &project->rules, "delete-property");
}
