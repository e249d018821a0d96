// The hooks of a run for pins.
#pragma once
#include "facts/forks.h"
#include "run/policy/policy.h"

struct Detour {
  Forks *forks;
  Value eval;
  uint32_t epoch, turns; // The latest episode that turned a fork, and how many.
  bool has_left_timer;

  Table handed;     // The creations in `forks->handovers`.
  Table departures; // By instruction, how often it has called unseen code.
  bool *is_exposed; // By function.
  bool knows_exports;
};

// detours.c: finds forks, and turns those that are chosen.
void detour_begin(Vm *vm);

// exposure.c
// Notes what the call has handed to code that the analysis cannot see.
void expose_arguments(Vm *vm, const Frame *frame, const Instr *call);
// Notes the callbacks of a promise, which unseen code may settle.
void expose_reactions(Vm *vm, const Frame *frame, const Instr *call);
// Whether code outside the program can get hold of the function.
bool code_is_exposed(Vm *vm, const Code *code);
