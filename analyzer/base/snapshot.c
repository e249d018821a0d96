#include "base/snapshot.h"

#include "base/chunk.h"
#include "base/vec.h"

typedef struct {
  char *memory;
  const char *saved;
  size_t size;
} Block;

typedef struct {
  Arena *arena;
  Arena state;
} SavedArena;

struct Snapshot {
  Vec(SavedArena) arenas;
  Vec(Block) blocks;
};

Snapshot *snapshot_take(Arena *storage, Arena *const *arenas, uint32_t count) {
  Snapshot *snapshot = ARENA_NEW(storage, Snapshot);
  for (uint32_t i = 0; i < count; i++) {
    const Arena *arena = arenas[i];
    vec_push(storage, &snapshot->arenas, (SavedArena){arenas[i], *arena});
    for (ArenaChunk *chunk = arena->chunk; chunk; chunk = chunk->previous) {
      size_t size = chunk == arena->chunk ? (size_t)(arena->next - chunk->bytes) : chunk->used;
      ASAN_UNPOISON_MEMORY_REGION(chunk->bytes, size);
      vec_push(storage, &snapshot->blocks,
               (Block){chunk->bytes, arena_copy(storage, chunk->bytes, size), size});
    }
  }
  return snapshot;
}

// No spare is kept, so that the arena grows alike after each restoration.
static void free_newer_chunks(const SavedArena *saved) {
  for (ArenaChunk *chunk = saved->arena->chunk, *previous; chunk != saved->state.chunk; chunk = previous) {
    previous = chunk->previous;
    free(chunk);
  }
  ASAN_POISON_MEMORY_REGION(saved->state.next, (size_t)(saved->state.end - saved->state.next));
}

void snapshot_restore(const Snapshot *snapshot) {
  const SavedArena *arenas = snapshot->arenas.items;
  for (uint32_t i = 0; i < snapshot->arenas.count; i++) free_newer_chunks(&arenas[i]);
  for (uint32_t i = 0; i < snapshot->blocks.count; i++) {
    const Block *block = &snapshot->blocks.items[i];
    memcpy(block->memory, block->saved, block->size);
  }
  for (uint32_t i = 0; i < snapshot->arenas.count; i++) *arenas[i].arena = arenas[i].state;
}
