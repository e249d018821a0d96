// Start-up: which modules run, and in which order.
#pragma once
#include "run/episode/run.h"

typedef struct {
  bool is_wanted;   // Asked about, or imported by what is.
  bool is_imported; // At start-up, by another that is wanted.
} ModuleRole;

// Runs the module bodies. Gives a role for each unit.
const ModuleRole *startup_run(Arena *arena, Vm *vm, const Program *program);
