// The runs that decide pins.
#pragma once
#include "engine/run.h"
#include "rules/expectation.h"
#include "run/interp/program.h"

typedef Vec(Pin) Pins;

// Gives each pin its evidence.
Unseen try_pins(Arena *scratch, const Run *run, const Program *program, Pins *pins);
