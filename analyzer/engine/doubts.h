// More evidence for the findings that rest on made-up calls.
#pragma once
#include "engine/cache/archive.h"

// The warnings that the samples leave too near their bars, or that too few of them give.
typedef struct {
  Table warnings; // From one's identity to which of those it is.
} Doubts;

// `facts` are from one sample, and have their verdicts. Returns them, or frees them and returns the mean of
// several, with verdicts, if a finding that the group reports is in doubt. What doubt remains goes to `left`.
Facts *settle_doubts(Arena *arena, Run *run, Group *group, const Program *program, const Archive *archive,
                     Facts *facts, Doubts *left);
// Call it once their evidence is worded. It also sets `awaits_samples`.
void demote_doubtful_findings(const Doubts *doubts, Group *group);
