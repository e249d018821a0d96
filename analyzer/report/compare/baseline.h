// The baseline file: the findings that a project has accepted. docs/cli.md describes it.
#pragma once
#include "report/compare/identity.h"

typedef struct {
  const char *folder; // The file's own, absolute. Entries' paths start here.
  Identities entries;
} Baseline;

// Gives the reason why the text is no baseline, or NULL.
const char *baseline_parse(Arena *arena, Text text, Baseline *baseline);
// Sorts the entries, and prints one on each line, so that version control can merge two changes.
void baseline_print(Baseline *baseline, FILE *stream);

typedef struct {
  bool *is_known; // By finding.
  Identities
      remaining; // The entries that still match, and those of files that this run did not fully analyse.
  uint32_t stale_count; // The warnings and errors among the others.
  bool has_moves;       // A remaining entry has followed its file to a new path.
} BaselineUse;

// Whether this run alone would drop an entry.
bool baseline_seems_stale(Arena *arena, Baseline *baseline, const Analysis *analysis);

// For these two, `wider` is NULL or a run that includes the files' callers. An entry that occurs there stays.

BaselineUse baseline_apply(Arena *arena, Baseline *baseline, Analysis *analysis, const Analysis *wider);
// Replaces the entries of the files that were analysed. Others stay, so that packages can share a baseline.
void baseline_update(Arena *arena, Baseline *baseline, const Analysis *analysis, const Analysis *wider);
