#include "cost/heat.h"

#include <math.h>

#include "cost/thresholds.h"

// The work on an input grows with it, so it varies much between tests. Code that sets something up does the
// same in nearly all, however much one of them sets up.
static bool is_set_up(const Tally *tally) {
  uint32_t least = tally->in_last_test < tally->least ? tally->in_last_test : tally->least;
  if (least == 0) least = 1; // A sum of tallies keeps none.
  return tally->peak <= MAX_SET_UP_RUNS ||
         (tally->tests >= MIN_TESTS_FOR_MEAN &&
          tally->tested - tally->peak <= MAX_SET_UP_RUNS * least * tally->tests);
}

// A sum over the tests would make set-up look hot, since each of them repeats it. What one test does many
// times is the steady state.
double tally_tested_heat(const Tally *tally) {
  if (is_set_up(tally)) return tally->peak;
  if (tally->tests < MIN_TESTS_FOR_MEAN) return RUNS_PER_TESTED_RUN * tally->peak;
  double mean = (double)(tally->tested - tally->peak) / (tally->tests - 1);
  return RUNS_PER_TESTED_RUN * fmin(tally->peak, MAX_PEAK_OVER_MEAN * mean);
}

double tally_counted_heat(const Tally *tally) {
  return (tally->startup - tally->tested) + tally_tested_heat(tally);
}

double tally_heat(const Tally *tally) {
  if (tally->episodes == 0) return tally_counted_heat(tally);
  double credible_share = (double)tally->credible / tally->episodes;
  double explored = (tally->explored - tally->repeated) + ITERATIONS_PER_ITERATION * tally->repeated;
  double trust = LEAST_TRUST + (1 - LEAST_TRUST) * credible_share;
  double calls_per_episode =
      CALLS_PER_EPISODE * SATURATING_EPISODES / (SATURATING_EPISODES + tally->episodes);
  return tally_counted_heat(tally) + trust * calls_per_episode * explored;
}

bool heat_is_hot(double heat) { return heat >= HOT_EXECUTIONS; }
