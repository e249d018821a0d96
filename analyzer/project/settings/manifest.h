// package.json, and the workspaces that it or pnpm-workspace.yaml declares.
#pragma once
#include "project/settings/json.h"

struct Manifest {
  File *folder;
  const Json *json; // NULL if the file is broken, which is then among the project's problems.
  const char *name; // Or NULL.

  // Filled on first use.
  bool has_public_files;
  Files public_files;
};

// The package.json in this very folder, or NULL.
Manifest *manifest_in(Project *project, const File *folder);
// That of the package which the folder belongs to, or NULL.
Manifest *manifest_for(Project *project, const File *folder);

// The folder of the package called `name`, in a workspace that holds `folder`; or NULL.
File *workspace_package(Project *project, const File *folder, Text name);
// The `packages` of a pnpm-workspace.yaml.
Strings pnpm_workspace_globs(Arena *arena, Text yaml);
