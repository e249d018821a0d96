// Runs a program without executing it: its module bodies first, then a synthetic client of what they export.
#pragma once
#include "facts/facts.h"
#include "interp/program.h"

// The facts, verdicts included; the caller frees them. They hold no pointer into the program.
// Needs the stack of a parallel_for thread. Calls on different threads are independent.
Facts *explore_program(const Program *program);
