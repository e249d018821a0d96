// What the verdicts on several samples of made-up calls say of each access. The weights were fitted to single
// samples, and their mean has more maps than any of them, so a verdict on that alone would overstate.
#pragma once
#include "facts/facts.h"

typedef struct Poll Poll;

Poll *poll_new(Arena *arena, uint32_t site_count);
// Call it after the sample's verdict, from any thread. The order of the calls changes nothing.
void poll_add(Poll *poll, const Facts *sample);

// The probabilities that an access sees several maps, and more than a cache holds.
typedef struct {
  double unstable, megamorphic;
} Odds;

// The mean over the samples that had a verdict on the site. False if there were none.
bool poll_mean(const Poll *poll, uint32_t site, Odds *mean);
