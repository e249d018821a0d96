// Which samples of made-up calls give which warnings by themselves. Their mean can pass a threshold by chance
// as any one of them can, and how far they agree tells when.
#pragma once
#include "facts/facts.h"
#include "rules/finding.h"

typedef struct {
  const Facts *mean;
  Table abstainers; // By place, a bit for each sample that does not warn there.
} Ballot;

Ballot ballot_open(Arena *arena, const Facts *mean);
// Whether too few samples warn at any of the finding's places. They may well put one fault at another.
bool ballot_outvotes(const Ballot *ballot, const Finding *warning);
// Whether they clearly give or outvote each warning of their mean, and clearly give no other, so that taking
// `most` in all is unlikely to change any.
bool ballot_is_clear(const Ballot *ballot, const Findings *warnings, uint32_t most);
