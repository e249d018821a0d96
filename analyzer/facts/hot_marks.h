// Code that its author says is hot, whatever the tallies say.
#pragma once
#include "facts/facts.h"

// Makes the sites, steps and prototype events within `places` hot. Call it after the verdict.
void facts_mark_hot(Facts *facts, const Place *places, uint32_t count);

bool site_is_marked_hot(const Site *site);
// The heat of a step or an event, given its tally and flags.
double event_heat(const Tally *tally, uint32_t flags);
