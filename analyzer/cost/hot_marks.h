// Which code is hot enough for a warning: what the package itself repeats, and what its author marks.
#pragma once
#include "facts/facts.h"

// Makes the sites, steps and prototype events within `places` hot. Call it after the verdict.
void mark_hot_code(Facts *facts, const Place *places, uint32_t count);

// Whether the heat is a part of that which a mark gives.
bool heat_is_marked(double heat);
bool site_is_marked_hot(const Site *site);
// Whether the package itself repeats it in episodes.
bool tally_is_repeated(const Tally *tally);
// The heat that a finding may rest on: that of a site, and that of a step or an event.
double site_heat(const Site *site);
double event_heat(const Tally *tally, uint32_t flags);
