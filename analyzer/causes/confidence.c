// The probability that a real run shows a cause. For splits and families it is a logistic model.
#include <math.h>

#include "causes/blame.h"
#include "cost/heat.h"

static double log_odds(double probability) {
  probability = fmin(fmax(probability, 1 - MAX_PROBABILITY), MAX_PROBABILITY);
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
  double odds = UNSTABLE_ODDS_WEIGHT * log_odds(probability);
  if (cause_is_family(cause->kind))
    return odds + FAMILY_ODDS + WEAK_FAMILY_ODDS * (cause->accesses.items[0].evidence < ENOUGH_EVIDENCE);
  const Tally *taken = &facts->steps.items[cause->step].tally;
  return odds + SPLIT_ODDS + LOG_EVIDENCE_WEIGHT * log(best_evidence(cause) + EVIDENCE_FLOOR) +
         LOG_EPISODES_WEIGHT * log1p(taken->credible + fmin(taken->startup, MAX_STARTUP_HITS));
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
