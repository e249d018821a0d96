// How often code is expected to run.
#pragma once
#include "facts/facts.h"

// How many times a real program is expected to do what the tally counts.
double tally_heat(const Tally *tally);
// The part of that which start-up and real clients showed.
double tally_counted_heat(const Tally *tally);
// Of that, the part that tests stand for.
double tally_tested_heat(const Tally *tally);
// Whether that is often enough for a slow path to cost anything.
bool heat_is_hot(double heat);
