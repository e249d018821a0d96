// Growable arrays in an arena. A zeroed one is empty; growing moves the items.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/arena.h"

#define NONE UINT32_MAX // An index or id that names nothing.
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define Vec(Type)             \
  struct {                    \
    Type *items;              \
    uint32_t count, capacity; \
  }

typedef Vec(uint32_t) IdVec;

static inline bool ids_contain(const IdVec *ids, uint32_t id) {
  for (uint32_t i = 0; i < ids->count; i++)
    if (ids->items[i] == id) return true;
  return false;
}

#define VEC_RESERVE_BY(grow, arena, vec, wanted)                                                  \
  ((void)((wanted) > (vec)->capacity &&                                                           \
          ((vec)->items = (grow)((arena), (vec)->items, (vec)->count, (wanted), &(vec)->capacity, \
                                 sizeof(*(vec)->items)))))

#define VEC_PUSH_BY(grow, arena, vec, ...)                  \
  do {                                                      \
    VEC_RESERVE_BY(grow, (arena), (vec), (vec)->count + 1); \
    (vec)->items[(vec)->count] = (__VA_ARGS__);             \
    (vec)->count++;                                         \
  } while (0)

#define vec_reserve(arena, vec, wanted) VEC_RESERVE_BY(vec_grow, arena, vec, wanted)
// `vec` is evaluated several times, and the item must not itself push to it.
#define vec_push(arena, vec, ...) VEC_PUSH_BY(vec_grow, arena, vec, __VA_ARGS__)

// The same two for one that may grow large. Growing frees its old items, so nothing may point into them.
#define vec_reserve_large(arena, vec, wanted) VEC_RESERVE_BY(vec_grow_large, arena, vec, wanted)
#define vec_push_large(arena, vec, ...) VEC_PUSH_BY(vec_grow_large, arena, vec, __VA_ARGS__)

// Gives `vec` items of its own, so that it can change apart from the one that it was copied from.
#define vec_unshare(arena, vec)                                                                   \
  ((void)((vec)->items = arena_copy((arena), (vec)->items, (vec)->count * sizeof(*(vec)->items)), \
          (vec)->capacity = (vec)->count))

#define vec_last(vec) (&(vec)->items[(vec)->count - 1])

// Not stable: `compare` must order every pair, or output would depend on the C library.
#define vec_sort(vec, compare) \
  ((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof(*(vec)->items), (compare)) : (void)0)

// For comparators: -1, 0 or 1.
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

void *vec_grow(Arena *arena, const void *items, uint32_t count, uint32_t wanted, uint32_t *capacity,
               size_t item_size);
void *vec_grow_large(Arena *arena, void *items, uint32_t count, uint32_t wanted, uint32_t *capacity,
                     size_t item_size);
