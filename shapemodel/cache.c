#include "shapemodel/cache.h"

CacheState cache_state(uint32_t map_count) {
  if (map_count == 0) return CACHE_UNKNOWN;
  if (map_count == 1) return CACHE_MONOMORPHIC;
  return map_count <= MAX_POLYMORPHIC_MAPS ? CACHE_POLYMORPHIC : CACHE_MEGAMORPHIC;
}

const char *cache_state_name(CacheState state) {
  static const char *const names[] = {"unknown", "monomorphic", "polymorphic", "megamorphic"};
  return names[state];
}
