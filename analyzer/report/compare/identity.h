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
  bool file_is_gone; // For an old one: it may have moved to another file.

  // Where it came from an analysis:
  uint32_t finding;
  uint32_t related; // The merged cause that it stands for; NONE for the finding's own place.
  Place place;
  bool counts_as_new; // If nothing matches it, though its finding is old. At first, whether it is believed.
} Identity;

typedef Vec(Identity) Identities;

// One for each finding, followed by one for each cause that was merged into it, since any of them may lead
// the finding next time. Files are written as paths from `folder`.
Identities identities_of(Arena *arena, const Analysis *analysis, const char *folder);

// For each current identity, the index of the old one that it continues, or NONE. An old one serves only
// once.
uint32_t *identities_match(Arena *arena, const Identities *old, const Identities *current);

// A finding about several like accesses stands at one of them, and an edit elsewhere may change which. This
// matches each that is left to an old one which stood at another of its accesses.
void identities_match_peers(Arena *arena, const Analysis *analysis, const char *folder, const Identities *old,
                            const Identities *current, uint32_t *matches);

// For each finding, the index of an old identity that it continues; or NONE if it is new. So is an old
// finding that has gained a cause, which then moves to that cause.
uint32_t *findings_trace(Arena *arena, Analysis *analysis, const Identities *current,
                         const uint32_t *matches);

// For each finding of the analysis, a name that is unique in the repository.
const char **fingerprints_of(Arena *arena, const Report *report);
