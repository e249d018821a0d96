// Further samples can take minutes, so after each edit a large workspace first gets a *draft*: an analysis
// that skips them.
#pragma once
#include "engine/analysis.h"

// Gives the findings in doubt the levels that they had before, so that one sample's luck does not make them
// come and go at each edit.
void draft_keep_levels(Analysis *draft, const Analysis *before);
