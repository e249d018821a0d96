// What makes a finding the same one in another version of the code. No line number is part of it.
#pragma once
#include "report/report.h"

typedef struct {
  const char *file;
  const char *rule;
  const char *function;
  const char *subject;
  const char *code; // A hash of the flagged code that a formatter does not change.
  Level level;
  bool file_is_gone; // For an old finding: it may have moved to another file.
} Identity;

typedef Vec(Identity) Identities;

// One for each finding of the analysis. Files are written as paths from `folder`.
Identities identities_of(Arena *arena, const Analysis *analysis, const char *folder);

// For each current finding, the index of the old one that it continues, or NONE. An old one serves only once.
uint32_t *identities_match(Arena *arena, const Identities *old, const Identities *current);

// For each finding of the analysis, a name that is unique in the repository.
const char **fingerprints_of(Arena *arena, const Report *report);
