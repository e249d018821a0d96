// The chance that a real run shows a cause. For splits and families the weights, in log-odds, are rounded
// from a fit to the corpus; docs/accuracy.md has how often each band holds.
#include <math.h>

#include "causes/blame.h"
#include "cost/heat.h"

static const double ANY_SPLIT = -1.6, ANY_FAMILY = 0.9;
static const double SLOW_ACCESSES = 0.45; // Times the log-odds that the named accesses are unstable.
static const double EVIDENCE = 0.5;       // Times the logarithm of the best evidence at any of the hot ones.
static const double EPISODES = 0.25;      // The same, for the episodes that took the blamed step.
static const double WEAK_FAMILY = -1;

// No chance counts for more, so that one clue cannot settle the matter.
static const double MOST_PROBABILITY = 0.95, MOST_STARTUP_HITS = 100;

static double log_odds(double probability) {
  probability = fmin(fmax(probability, 1 - MOST_PROBABILITY), MOST_PROBABILITY);
  return log(probability / (1 - probability));
}

static double best_evidence(const Cause *cause) {
  double best = cause->own_evidence;
  for (uint32_t i = 0; i < cause->named; i++) {
    // A cold access says little about the hot ones that a finding is for.
    const SlowAccess *access = &cause->accesses.items[i];
    if (heat_is_hot(access->heat) == heat_is_hot(cause->accesses.items[0].heat))
      best = fmax(best, access->evidence);
  }
  return best;
}

static double explored_odds(const Facts *facts, const Cause *cause) {
  double probability = 0;
  for (uint32_t i = 0; i < cause->named; i++)
    probability += cause->accesses.items[i].probability / cause->named;
  double odds = SLOW_ACCESSES * log_odds(probability);
  if (cause_is_family(cause->kind))
    return odds + ANY_FAMILY + WEAK_FAMILY * (cause->accesses.items[0].evidence < 1);
  const Tally *taken = &facts->steps.items[cause->step].tally;
  return odds + ANY_SPLIT + EVIDENCE * log(best_evidence(cause) + 0.1) +
         EPISODES * log1p(taken->credible + fmin(taken->startup, MOST_STARTUP_HITS));
}

double cause_confidence(const Facts *facts, const Cause *cause) {
  const Site *first = cause->accesses.count > 0 ? &facts->sites.items[cause->accesses.items[0].site] : NULL;
  if (first && first->tally.explored == 0) return first->confidence;
  if (!first || !(cause_is_split(cause->kind) || cause_is_family(cause->kind))) {
    // An event needs no second map, only a path to it. Evidence of 1 is just enough, and gives a half.
    double evidence = best_evidence(cause);
    return facts->steps.items[cause->step].tally.startup > 0 ? 1 : evidence / (evidence + 1);
  }
  return 1 / (1 + exp(-explored_odds(facts, cause)));
}
