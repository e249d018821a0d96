// Turns the counts of several samples of made-up calls into their mean, so that every threshold means the
// same however many were taken.
#pragma once
#include "facts/facts.h"

// What was seen at all stays seen once, since a fix must respect it, though perhaps not credibly. A step, a
// sighting, or an operation's name or operand that a typical sample lacks is marked as rare.
void facts_average(Facts *facts, uint32_t samples);
