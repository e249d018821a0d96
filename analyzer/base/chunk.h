// How an arena holds its memory. Private to this folder.
#pragma once
#include <stdbool.h>

#include "base/arena.h"

struct ArenaChunk {
  ArenaChunk *previous;
  size_t capacity;
  size_t used; // Once the arena has moved on to another.
  char bytes[];
};

struct ArenaBlock {
  ArenaBlock *previous;
  size_t size;
  bool is_saved; // A snapshot points into it, so it must stay where it is.
  _Alignas(ARENA_ALIGNMENT) char bytes[];
};

void chunk_free(ArenaChunk *chunk);
// Frees those that are newer than `kept`, which may be NULL.
void blocks_free(ArenaBlock *newest, const ArenaBlock *kept);
