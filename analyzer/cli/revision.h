// An earlier revision, read from git as what to lay over the working tree, which is never touched.
#pragma once
#include "cli/usage/arguments.h"
#include "report/compare/change.h"

typedef struct {
  const char *name; // As the user wrote it.
  const char *root; // Of the repository.
  Vec(Overlay) overlays;
  Renames renames;
  Strings ignored; // The files and folders of which git knows nothing, absolute.
} Revision;

// Reads the files that differ from the merge base of `--since` and HEAD. False, after saying why, if git
// cannot.
bool revision_load(Arguments *arguments, Revision *revision);
