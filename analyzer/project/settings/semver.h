// Ranges of versions, as npm reads them.
#pragma once
#include "base/text.h"

// Whether the range allows some release with this major version. One that is malformed allows none.
bool semver_allows_major(const char *range, uint32_t major);
