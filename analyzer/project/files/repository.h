// What a git repository's own files say. Git itself is not run, and need not be installed.
#pragma once
#include "project/project.h"

// Whether the folder is the top of a work tree, be it a linked one or a submodule.
bool repository_starts_at(Project *project, const File *folder);
// The `info/exclude` of the work tree with this top, or NULL.
const File *repository_exclude_file(Project *project, const File *top);
// Whether git tracks the file, or anything in the folder.
bool repository_tracks(Project *project, const File *file);
