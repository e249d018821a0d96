// Breadth: how many different uses of the code come by a place. What most exports or tests lead to is paid
// for by most users. What one of them leads to is paid for by few, however long that one loops.
#pragma once
#include "facts/facts.h"

// Call it once the sites have their heat.
Breadth breadth_usual(const Facts *facts);

// What is left of the heat that episodes show.
double breadth_of_episodes(const Facts *facts, const Tally *tally);
// As tally_counted_heat, with what is left of the heat that tests show.
double counted_heat_by_breadth(const Facts *facts, const Tally *tally);
