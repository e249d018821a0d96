// Finds the code that each `shapelint-expect` comment stands above, and has it judged.
#pragma once
#include "engine/run.h"

// The module's comments must have been read.
void check_pins(Arena *scratch, const Module *module, const Facts *facts, Findings *out);
