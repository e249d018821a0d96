// Inline-cache states.
#pragma once
#include "shapemodel/target.h"

typedef enum { CACHE_UNKNOWN, CACHE_MONOMORPHIC, CACHE_POLYMORPHIC, CACHE_MEGAMORPHIC } CacheState;

// The most maps that a cache holds before it goes megamorphic.
uint32_t cache_limit(Target target);
// The state of an access that this many live maps reach.
CacheState cache_state(Target target, uint32_t map_count);
const char *cache_state_name(CacheState state);
