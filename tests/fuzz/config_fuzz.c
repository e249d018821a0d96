// The input stands for each configuration file in turn, in a small project that lives in memory.
#include "fuzz.h"
#include "project/files/discover.h"
#include "project/files/git_index.h"
#include "project/imports/resolve.h"
#include "project/settings/config.h"
#include "project/settings/node_version.h"
#include "project/settings/tsconfig.h"

#define ROOT "/shapelint-fuzz-tree/"

// Wildcards after one of these would walk the real disk.
static bool may_leave_tree(Text text) {
  for (uint32_t i = 0; i + 1 < text.length; i++) {
    if (text.bytes[i] == '.' && text.bytes[i + 1] == '.') return true;
  }
  return false;
}

static void exercise(const char *name, Text text) {
  static const char *const sources[] = {ROOT "src/index.ts", ROOT "src/a.js", ROOT "packages/b/index.js"};
  static const char *const specifiers[] = {"me", "me/a", "#a", "@/a", "b", "./..", "b/c"};
  Project project;
  project_open(&project, "/");
  vec_push(&project.arena, &project.rules, "late-field");
  for (size_t i = 0; i < COUNT_OF(sources); i++) project_overlay(&project, sources[i], text_of(""));
  project_overlay(&project, ROOT "packages/b/package.json", text_of("{\"name\": \"b\"}"));
  project_overlay(&project, name, text);
  File *root = project_named_file(&project, ROOT), *source = project_named_file(&project, sources[0]);
  root->parent = NULL; // Searches upwards end here.

  (void)discover(&project, (Files){.items = &root, .count = 1});
  (void)config_setting(config_for(&project, root), source, "late-field");
  (void)tsconfig_assigns_fields(tsconfig_for(&project, source));
  (void)node_version_for(&project, root);
  (void)resolve_is_public(&project, source);
  for (size_t i = 0; i < COUNT_OF(specifiers); i++)
    (void)resolve_import(&project, source, specifiers[i], i % 2);
  project_close(&project);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const names[] = {ROOT "shapelint.json", ROOT "package.json", ROOT "tsconfig.json",
                                      ROOT "pnpm-workspace.yaml", ROOT ".nvmrc"};
  Text text = {size ? (const char *)data : "", (uint32_t)size};
  if (may_leave_tree(text)) return -1;
  for (size_t i = 0; i < COUNT_OF(names); i++) exercise(names[i], text);
  Arena arena = {0};
  GitIndex index, shared;
  if (git_index_parse(&arena, text, &index) && index.shared_name && git_index_parse(&arena, text, &shared))
    git_index_add_shared(&arena, &index, &shared);
  arena_free(&arena);
  return 0;
}
