// Evidence comes in ranks. A lower one fills gaps, and adds no maps to an access that a higher one covers
// well.
#pragma once
#include "facts/facts.h"

// Gives each site its rank, and removes the sightings that do not count at that rank.
void ranks_apply(Facts *facts);
