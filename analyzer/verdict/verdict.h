// From what each access saw to the state that V8's cache is expected to reach.
#pragma once
#include "verdict/poll.h"

// Fills in the verdict of every site. `poll` is for facts that are the mean of its samples; else NULL.
void verdict_decide(Facts *facts, const Poll *poll);
