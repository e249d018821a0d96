// The version of Node that a project says it runs on.
#pragma once
#include "project/project.h"
#include "shapemodel/target.h"

struct NodeVersion {
  const File *file; // The `.nvmrc`, `.node-version` or package.json that says so; NULL if none does.
  Target target;
  uint32_t unmodelled_major; // What the file says, if `target` is only the nearest to it; else 0.
};

// The nearest statement at or above a folder, within its repository.
const NodeVersion *node_version_for(Project *project, const File *folder);
