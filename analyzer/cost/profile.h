// What measured time means for heat and ranking. A share is a part of the profile's time, from 0 to 1.
#pragma once
#include <stdbool.h>

// `samples` is the size of the whole profile.
bool profile_is_hot(double share, double samples);
// Whether code with this share is too cheap for a warning.
bool profile_is_cold(double share);
// A finding's weight, from the share of its own code, that of callers that may have inlined it, and its
// predicted weight, which only breaks ties.
double profile_weight(double own, double inherited, double predicted);
