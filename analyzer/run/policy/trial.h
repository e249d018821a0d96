// What changes in the policy while a real client runs.
#pragma once
#include "run/policy/policy.h"

enum {
  MAX_BYTES_WITH_CLIENTS = 512 << 20, // For start-up and the bodies of all clients. A test is undone.
  TRIAL_INSTRUCTIONS_PER_TICK = 40,
  TRIAL_ROUNDS_WITH_DECISIONS = 64,
  ENDLESS_TICKS = 1000000, // In one loop, with nothing new.
  TRIAL_INTERVAL_ROUNDS = 100,
};

Hooks trial_hooks(Hooks usual);
// Starts a trial that winds down after `ticks`, and is stopped after half as many again.
void trial_grant(Vm *vm, uint64_t ticks);
