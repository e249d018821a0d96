#include "shapemodel/cache.h"

uint32_t cache_limit(Target target) { return target_traits(target)->max_polymorphic_maps; }

CacheState cache_state(Target target, uint32_t map_count) {
  if (map_count == 0) return CACHE_UNKNOWN;
  if (map_count == 1) return CACHE_MONOMORPHIC;
  return map_count <= cache_limit(target) ? CACHE_POLYMORPHIC : CACHE_MEGAMORPHIC;
}

const char *cache_state_name(CacheState state) {
  static const char *const names[] = {"unknown", "monomorphic", "polymorphic", "megamorphic"};
  return names[state];
}
