// Runs a program without executing it: its module bodies first, then its real clients, then a synthetic one.
#pragma once
#include "facts/facts.h"
#include "run/interp/program.h"

// What the run saw, with no verdicts yet; the caller frees them. They hold no pointer into the program.
// Needs the stack of a parallel_for thread. Calls on different threads are independent.
Facts *explore_program(const Program *program);

typedef struct {
  Facts *facts;
  Cutoff cutoff;
  bool met_unknowns; // Else every variation of its start-up goes the same way.
  uint64_t ticks;
} PinnedRun;

// The same for a program with pinned code. Without `has_client`, only the module bodies run.
PinnedRun explore_pinned(const Program *program, bool has_client);
