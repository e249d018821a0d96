// The files that interpreted code may read: those in its repository that git does not ignore.
#pragma once
#include "project/files/gitignore.h"

// The top of the work tree that holds the file. Without git, the folder of its package, or else its own.
const File *fixture_root(Project *project, const File *file);
// Whether the file, present or not, is one of those below `root`, and if it is a link, leads to one.
bool fixture_is_visible(Project *project, const File *root, const File *file);
