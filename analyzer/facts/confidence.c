// The chance that a real run shows a cause. For splits and families the weights, in log-odds, are rounded
// from a fit to the corpus; docs/rules/README.md has how often each band holds.
#include <math.h>

#include "facts/blame.h"

static const double ANY_SPLIT = -2.0, ANY_FAMILY = 0.4;
static const double SLOW_ACCESSES = 0.5; // Times the log-odds that the named accesses are unstable.
static const double MANY_ACCESSES = 0.4; // Times the logarithm of their number.
static const double EVIDENCE = 0.25;     // The same, for the best evidence at any of them,
static const double EPISODES = 0.35;     // and for the episodes that took the blamed step.
static const double LATE = 0.5; // Calls vary in a real run more than the options of a constructor do.
static const double ONLY_STORES = -1;
static const double UNGUESSED = 1.5;
static const double DOUBTFUL = -1;

// No chance counts for more, so that one clue cannot settle the matter.
static const double MOST_CHANCE = 0.95;

static double log_odds(double chance) {
  chance = fmin(fmax(chance, 1 - MOST_CHANCE), MOST_CHANCE);
  return log(chance / (1 - chance));
}

static double best_evidence(const Cause *cause) {
  double best = cause->own_evidence;
  for (uint32_t i = 0; i < cause->victims.count; i++) best = fmax(best, cause->victims.items[i].evidence);
  return best;
}

static double explored_odds(const Facts *facts, const Cause *cause, Toll toll) {
  uint32_t named = toll.count > 0 ? toll.count : cause->victims.count;
  if (named > LEADING_VICTIMS) named = LEADING_VICTIMS;
  double chance = 0, stores = 0;
  for (uint32_t i = 0; i < named; i++) {
    chance += cause->victims.items[i].chance / named;
    stores += facts->sites.items[cause->victims.items[i].site].is_store;
  }
  double odds = SLOW_ACCESSES * log_odds(chance) + MANY_ACCESSES * log1p(toll.count) +
                UNGUESSED * toll.is_firm + DOUBTFUL * (toll.count == 0);
  if (cause_is_family(cause->kind)) return odds + ANY_FAMILY;
  const Tally *taken = &facts->steps.items[cause->step].tally;
  return odds + ANY_SPLIT + EVIDENCE * log(best_evidence(cause) + 0.1) +
         EPISODES * log1p(taken->credible + fmin(taken->startup, 100)) +
         LATE * (cause->kind == CAUSE_LATE_FIELD) + ONLY_STORES * stores / named;
}

double cause_confidence(const Facts *facts, const Cause *cause) {
  const Site *first = cause->victims.count > 0 ? &facts->sites.items[cause->victims.items[0].site] : NULL;
  if (first && first->tally.explored == 0) return first->confidence;
  if (!first || !(cause_is_split(cause->kind) || cause_is_family(cause->kind))) {
    // An event needs no second map, only a path to it. Evidence of 1 is just enough, and gives a half.
    double evidence = best_evidence(cause);
    return facts->steps.items[cause->step].tally.startup > 0 ? 1 : evidence / (evidence + 1);
  }
  return 1 / (1 + exp(-explored_odds(facts, cause, cause_toll(facts, cause))));
}
