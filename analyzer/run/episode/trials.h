// A *trial* runs a part of a real client: the body of one of its files, or one test that the body declared.
#pragma once
#include "run/episode/run.h"

typedef struct Trials Trials;

// Call after start-up. Until trials_pause, the realm runs nothing else, and tells the synthetic client
// nothing.
Trials *trials_begin(Arena *arena, Vm *vm);
// The work of the trials is not charged to the episodes that follow.
void trials_pause(Trials *trials);
void trials_resume(Trials *trials);
// For a replica: its log will have the trials that follow, and is one of `logs` that must all find room.
void trials_begin_log(Trials *trials, uint32_t logs);

// A range of those that have been declared.
typedef struct {
  uint32_t first, end;
} Tests;

// With no `ticks`, these two only note that the trial was left out.

// Runs the file's body, which leaves its mark on the heap. Gives the tests that it declared.
Tests trials_run_file(Trials *trials, uint32_t unit, uint64_t ticks);
// Runs one of those with its hooks, and undoes it.
void trials_run_test(Trials *trials, uint32_t unit, uint32_t test, uint64_t ticks);
