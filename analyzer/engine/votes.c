#include "engine/votes.h"

#include <math.h>

#include "run/interp/program.h"

// A warning that a smaller share of the samples give comes and goes with the seed.
static const double LEAST_SUPPORT = 0.25;
// A vote is clear if it is so many standard errors from an even one.
static const double EVEN = 0.5, CLEAR_ERRORS = 2;

_Static_assert(MOST_SAMPLES <= 32, "Each sample needs a bit");

Ballot ballot_open(Arena *arena, const Facts *mean) {
  Ballot ballot = {.mean = mean};
  for (uint32_t i = 0; i < mean->votes.count; i++) {
    Vote vote = mean->votes.items[i];
    *table_slot(arena, &ballot.abstainers, place_hash(vote.place)) &= ~(1U << vote.sample);
  }
  return ballot;
}

// What a table lacks is NONE, in which every bit is set.
static uint32_t voters_at(const Ballot *ballot, Place place) {
  return ~table_get(&ballot->abstainers, place_hash(place));
}

static double share_of(const Ballot *ballot, uint32_t voters) {
  return (double)__builtin_popcount(voters) / ballot->mean->samples;
}

static double support_for(const Ballot *ballot, const Finding *finding) {
  uint32_t voters = voters_at(ballot, finding->place);
  for (uint32_t i = 0; i < finding->related.count; i++)
    voters |= voters_at(ballot, finding->related.items[i].place);
  return share_of(ballot, voters);
}

bool ballot_outvotes(const Ballot *ballot, const Finding *warning) {
  return ballot->mean->samples > 0 && support_for(ballot, warning) < LEAST_SUPPORT;
}

static bool has_one_at(const Findings *warnings, Place place) {
  for (uint32_t i = 0; i < warnings->count; i++)
    if (place_equal(warnings->items[i].place, place)) return true;
  return false;
}

bool ballot_is_clear(const Ballot *ballot, const Findings *warnings, uint32_t most) {
  const Facts *mean = ballot->mean;
  double leeway = CLEAR_ERRORS * EVEN * sqrt(1.0 / mean->samples - 1.0 / most);
  for (uint32_t i = 0; i < warnings->count; i++) {
    const Finding *warning = &warnings->items[i];
    bool is_given = share_of(ballot, voters_at(ballot, warning->place)) >= EVEN + leeway;
    if (!is_given && support_for(ballot, warning) >= LEAST_SUPPORT - leeway) return false;
  }
  for (uint32_t i = 0; i < mean->votes.count; i++) {
    Place place = mean->votes.items[i].place;
    if (share_of(ballot, voters_at(ballot, place)) > EVEN - leeway && !has_one_at(warnings, place))
      return false;
  }
  return true;
}
