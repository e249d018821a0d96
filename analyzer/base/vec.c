#include "base/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, const void *items, uint32_t count, uint32_t wanted, uint32_t *capacity,
               size_t item_size) {
  uint32_t doubled = *capacity < 2 ? 4 : *capacity * 2;
  *capacity = wanted > doubled ? wanted : doubled;
  void *grown = arena_alloc(arena, *capacity * item_size);
  return count ? memcpy(grown, items, count * item_size) : grown;
}
