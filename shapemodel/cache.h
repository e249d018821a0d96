// Inline-cache states.
#pragma once
#include <stdint.h>

enum { MAX_POLYMORPHIC_MAPS = 4 };

typedef enum { CACHE_UNKNOWN, CACHE_MONOMORPHIC, CACHE_POLYMORPHIC, CACHE_MEGAMORPHIC } CacheState;

// The state of an access that this many live maps reach.
CacheState cache_state(uint32_t map_count);
const char *cache_state_name(CacheState state);
