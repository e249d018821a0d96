// How an arena holds its memory. Private to this folder.
#pragma once
#include "base/arena.h"

struct ArenaChunk {
  ArenaChunk *previous;
  size_t capacity;
  size_t used; // Once the arena has moved on to another.
  char bytes[];
};
