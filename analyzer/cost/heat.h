// How often code is expected to run.
#pragma once
#include "facts/facts.h"

// How many times a real program is expected to do what the tally counts.
double facts_heat(const Tally *tally);
// Whether that is often enough for a slow path to cost anything.
bool facts_is_hot(double heat);
