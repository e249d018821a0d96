// From the paths that the user named to the files to report on.
#pragma once
#include "project/project.h"

typedef struct {
  File *file;    // As it was reached, perhaps through links. Each real file is found once.
  bool is_named; // Else a walk found it.
  bool is_test;
} Discovered;

typedef Vec(Discovered) Discoveries;

// The result does not depend on the order of `named`. A path that is missing or unreadable sets the project's
// error.
Discoveries discover(Project *project, Files named);
