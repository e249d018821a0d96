#include "base/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, const void *items, uint32_t count, uint32_t wanted, uint32_t *capacity,
               size_t item_size) {
  uint32_t doubled = *capacity < 2 ? 4 : *capacity * 2;
  *capacity = wanted > doubled ? wanted : doubled;
  void *grown = arena_alloc(arena, *capacity * item_size);
  return count ? memcpy(grown, items, count * item_size) : grown;
}

// Large blocks move without being copied, so small steps cost little.
void *vec_grow_large(Arena *arena, void *items, uint32_t count, uint32_t wanted, uint32_t *capacity,
                     size_t item_size) {
  enum { GROWTH_SHARE = 8 };
  if (wanted * item_size < LEAST_BLOCK_BYTES)
    return vec_grow(arena, items, count, wanted, capacity, item_size);
  *capacity = wanted + wanted / GROWTH_SHARE;
  return arena_resize(arena, items, count * item_size, *capacity * item_size);
}
