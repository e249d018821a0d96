// From what each access saw to the state that V8's cache is expected to reach.
#pragma once
#include "facts/facts.h"

// Fills in the verdict of every site.
void verdict_decide(Facts *facts);
