#include "cost/heat.h"

// Below this many executions V8 has hardly begun to optimise, and the slowest access costs microseconds in
// all.
static const double HOT = 1000;
// An episode stands for one call from a real client, which makes many. Its loops are cut after a few rounds,
// where real ones run on.
static const double CALLS_PER_EPISODE = 2, ROUNDS_PER_ROUND = 50;

double tally_heat(const Tally *tally) {
  if (tally->episodes == 0) return tally->startup;
  double credible_share = (double)tally->credible / tally->episodes;
  double explored = (tally->explored - tally->repeated) + ROUNDS_PER_ROUND * tally->repeated;
  return tally->startup + credible_share * CALLS_PER_EPISODE * explored;
}

bool heat_is_hot(double heat) { return heat >= HOT; }
