// `--since`: an earlier revision is read from git and laid over the working tree, which is never touched.
#pragma once
#include "cli/session.h"
#include "report/change.h"

typedef struct {
  const char *name; // As the user wrote it.
  const char *root; // Of the repository.
  Vec(Overlay) overlays;
  Renames renames;
} Revision;

// Reads the files that differ from the merge base of `name` and HEAD. False, after saying why, if git cannot.
bool revision_load(Arena *arena, const char *name, Revision *revision);
// Analyses the revision as the session analysed the present, and marks the session's known findings.
void revision_compare(const Revision *revision, Session *session);
