#include "cost/heat.h"

#include "cost/thresholds.h"

double tally_heat(const Tally *tally) {
  if (tally->episodes == 0) return tally->startup;
  double credible_share = (double)tally->credible / tally->episodes;
  double explored = (tally->explored - tally->repeated) + ITERATIONS_PER_ITERATION * tally->repeated;
  return tally->startup + credible_share * CALLS_PER_EPISODE * explored;
}

bool heat_is_hot(double heat) { return heat >= HOT_EXECUTIONS; }
