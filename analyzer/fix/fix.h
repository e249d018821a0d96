// Edits that cure findings. Nothing here touches the disk.
#pragma once
#include "engine/engine.h"
#include "fix/edit.h"

typedef struct {
  const char *title; // "initialise `error` in the constructor of `Job`"; raw, as a finding's texts are.
  const char *risk;  // What a program could observe; NULL if the fix is safe.
  Edits edits;       // By place, none overlapping. They may lie in other reported files than the finding.
} Fix;

// The fixes for one analysis, which must outlive them. Findings with one cure have equal edits.
typedef struct {
  Arena arena;
  const Analysis *analysis;
  const Fix **by_finding; // As Analysis.findings; NULL where there is none.
} Fixes;

// Proposes a fix for each finding that `wanted` marks, or for all if that is NULL. It costs one parse of each
// file to be edited, on up to `jobs` threads (0 for one on each processor).
Fixes *fixes_propose(const Analysis *analysis, const bool *wanted, uint32_t jobs);
void fixes_free(Fixes *fixes);

// Analyses the edited texts, and withdraws each fix that leaves its finding, breaks the syntax or causes a
// new warning. `request` is the one that gave the analysis; its overlays, cache and cancellation are
// honoured. It costs one analysis, or a few if fixes overlap. When cancelled, it withdraws all that are
// unchecked.
void fixes_check(Fixes *fixes, const Request *request);

// The edits of as many fixes as go together, the worst finding's first: what "fix all" applies.
// If `taken` is not NULL, it marks the findings that they cure.
Edits fixes_combine(Arena *arena, const Fixes *fixes, bool includes_unsafe, bool *taken);

// The text of one file after those of the edits that lie in it.
Text edits_apply(Arena *arena, const Analysis *analysis, const Edits *edits, uint32_t file);
