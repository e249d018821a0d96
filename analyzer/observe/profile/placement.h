// Puts a profile's time on the files that are here, through their source maps.
#pragma once
#include "observations/profile.h"
#include "observe/profile/cpuprofile.h"
#include "observe/sourcemap/locator.h"

// Adds `weight` times the nodes' shares. A file that has changed since is left out, and is a problem of the
// locator's.
void profile_add(Profile *profile, Locator *locator, const ProfileNodes *nodes, double weight);
