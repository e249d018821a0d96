#include "base/snapshot.h"

#include "base/chunk.h"
#include "base/vec.h"

typedef struct {
  char *memory;
  const char *saved;
  size_t size;
} Region;

typedef struct {
  Arena *arena;
  Arena state;
} SavedArena;

struct Snapshot {
  Vec(SavedArena) arenas;
  Vec(Region) regions;
};

static void save(Arena *storage, Snapshot *snapshot, char *memory, size_t size) {
  ASAN_UNPOISON_MEMORY_REGION(memory, size);
  vec_push(storage, &snapshot->regions, (Region){memory, arena_copy(storage, memory, size), size});
}

Snapshot *snapshot_take(Arena *storage, Arena *const *arenas, uint32_t count) {
  Snapshot *snapshot = ARENA_NEW(storage, Snapshot);
  for (uint32_t i = 0; i < count; i++) {
    const Arena *arena = arenas[i];
    vec_push(storage, &snapshot->arenas, (SavedArena){arenas[i], *arena});
    for (ArenaChunk *chunk = arena->chunk; chunk; chunk = chunk->previous)
      save(storage, snapshot, chunk->bytes,
           chunk == arena->chunk ? (size_t)(arena->next - chunk->bytes) : chunk->used);
    for (ArenaBlock *block = arena->block; block; block = block->previous) {
      block->is_saved = true;
      save(storage, snapshot, block->bytes, block->size);
    }
  }
  return snapshot;
}

// No spare is kept, so that the arena grows alike after each restoration.
static void free_newer_memory(const SavedArena *saved) {
  for (ArenaChunk *chunk = saved->arena->chunk, *previous; chunk != saved->state.chunk; chunk = previous) {
    previous = chunk->previous;
    chunk_free(chunk);
  }
  blocks_free(saved->arena->block, saved->state.block);
  ASAN_POISON_MEMORY_REGION(saved->state.next, (size_t)(saved->state.end - saved->state.next));
}

void snapshot_restore(const Snapshot *snapshot) {
  const SavedArena *arenas = snapshot->arenas.items;
  for (uint32_t i = 0; i < snapshot->arenas.count; i++) free_newer_memory(&arenas[i]);
  for (uint32_t i = 0; i < snapshot->regions.count; i++) {
    const Region *region = &snapshot->regions.items[i];
    memcpy(region->memory, region->saved, region->size);
  }
  for (uint32_t i = 0; i < snapshot->arenas.count; i++) *arenas[i].arena = arenas[i].state;
}
