#include "cost/profile.h"

#include <math.h>

#include "cost/thresholds.h"

bool profile_is_hot(double share, double samples) {
  return share >= HOT_SHARE && (share * samples >= MIN_HOT_SAMPLES || share >= SURELY_HOT_SHARE);
}

bool profile_is_cold(double share) { return share < COLD_SHARE; }

double profile_weight(double own, double inherited, double predicted) {
  return WHOLE_PROFILE_WEIGHT * (own + INHERITED_TIME_FACTOR * inherited) + 1 - 1 / (1 + log1p(predicted));
}
