// Further samples can take minutes, so after each edit a large project first gets a *draft*: an analysis
// that skips them.
#pragma once
#include "engine/analysis.h"

// Whether its project is analysed in full on each edit.
bool analysis_is_small(const Analysis *analysis);

// Gives the findings in doubt the levels that they had before, so that one sample's luck does not make them
// come and go at each edit.
void draft_keep_levels(Analysis *draft, const Analysis *before);
