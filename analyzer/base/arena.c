#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#include "base/chunk.h"

// Small arenas start with one page. From HUGE_FROM on, rounding up to huge pages wastes little.
enum { MIN_CHUNK_SIZE = 4 << 10, HUGE_PAGE = 2 << 20, HUGE_FROM = 4 << 20 };

static ArenaChunk *take_spare(Arena *arena, size_t size) {
  for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->previous) {
    ArenaChunk *chunk = *link;
    if (chunk->capacity < size) continue;
    *link = chunk->previous;
    return chunk;
  }
  return NULL;
}

#if defined(__linux__) && !defined(SHAPELINT_SANITIZE)
// A huge page costs one fault where small ones cost 512. From malloc, such chunks would leave holes in its
// heaps.
static void *allocate(size_t size) {
  if (size % HUGE_PAGE != 0) return malloc(size);
  void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return NULL;
  (void)madvise(pages, size, MADV_HUGEPAGE);
  return pages;
}

void chunk_free(ArenaChunk *chunk) {
  size_t size = sizeof(ArenaChunk) + chunk->capacity;
  if (size % HUGE_PAGE != 0) {
    free(chunk);
  } else {
    munmap(chunk, size);
  }
}
#else
static void *allocate(size_t size) { return malloc(size); }

void chunk_free(ArenaChunk *chunk) { free(chunk); }
#endif

static void *or_exit(void *memory) {
  if (memory) return memory;
  (void)fputs("shapelint: out of memory\n", stderr);
  _Exit(2);
}

// Chunks grow with the arena, so the many arenas of small files stay small.
static ArenaChunk *new_chunk(const Arena *arena, size_t size) {
  size_t capacity = arena->size < HUGE_FROM ? arena->size / 4 : 0;
  if (capacity < MIN_CHUNK_SIZE) capacity = MIN_CHUNK_SIZE;
  if (capacity < size) capacity = size;
  if (arena->size >= HUGE_FROM || capacity >= HUGE_FROM)
    capacity = (sizeof(ArenaChunk) + capacity + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE - sizeof(ArenaChunk);
  ArenaChunk *chunk = or_exit(allocate(sizeof(ArenaChunk) + capacity));
  chunk->capacity = capacity;
  return chunk;
}

void arena_add_chunk(Arena *arena, size_t size) {
  ArenaChunk *chunk = take_spare(arena, size);
  if (!chunk) chunk = new_chunk(arena, size);
  ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->capacity);
  if (arena->chunk) arena->chunk->used = (size_t)(arena->next - arena->chunk->bytes);
  chunk->previous = arena->chunk;
  arena->chunk = chunk;
  arena->next = chunk->bytes;
  arena->end = chunk->bytes + chunk->capacity;
  arena->size += chunk->capacity;
}

// Takes the block at `memory` out of the arena. NULL if there is none, or it is saved, as all older ones then
// are.
static ArenaBlock *unlink_block(Arena *arena, const void *memory) {
  for (ArenaBlock **link = &arena->block; *link && !(*link)->is_saved; link = &(*link)->previous) {
    ArenaBlock *block = *link;
    if (block->bytes != memory) continue;
    *link = block->previous;
    return block;
  }
  return NULL;
}

void *arena_resize(Arena *arena, void *memory, size_t kept, size_t size) {
  ArenaBlock *old = unlink_block(arena, memory);
  bool must_copy = !old && kept > 0;
  ArenaBlock *block = or_exit(realloc(old, sizeof(ArenaBlock) + size));
  *block = (ArenaBlock){.previous = arena->block, .size = size};
  if (must_copy) memcpy(block->bytes, memory, kept);
  memset(block->bytes + kept, 0, size - kept);
  arena->block = block;
  return block->bytes;
}

void blocks_free(ArenaBlock *newest, const ArenaBlock *kept) {
  for (ArenaBlock *block = newest, *previous; block != kept; block = previous) {
    previous = block->previous;
    free(block);
  }
}

void arena_discard(Arena *arena, void *memory) { free(unlink_block(arena, memory)); }

size_t arena_bytes(const Arena *arena) {
  size_t bytes = arena->size;
  for (const ArenaBlock *block = arena->block; block; block = block->previous) bytes += block->size;
  return bytes;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
  char *copy = arena_reserve(arena, size + 1);
  copy[size] = '\0';
  return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text) { return arena_copy(arena, text, strlen(text)); }

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  size_t size = length > 0 ? (size_t)length + 1 : 1;
  char *text = arena_alloc(arena, size);
  (void)vsnprintf(text, size, format, arguments);
  return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vformat(arena, format, arguments);
  va_end(arguments);
  return text;
}

size_t arena_offset(const Arena *arena, const void *memory) {
  size_t start = arena->size;
  for (const ArenaChunk *chunk = arena->chunk; chunk; chunk = chunk->previous) {
    size_t within = (uintptr_t)memory - (uintptr_t)chunk->bytes;
    start -= chunk->capacity;
    if (within < chunk->capacity) return start + within;
  }
  return SIZE_MAX;
}

void arena_reset(Arena *arena) {
  ArenaChunk *spare = arena->spare;
  for (ArenaChunk *chunk = arena->chunk, *previous; chunk; chunk = previous) {
    previous = chunk->previous;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->capacity);
    chunk->previous = spare;
    spare = chunk;
  }
  blocks_free(arena->block, NULL);
  *arena = (Arena){.spare = spare};
}

void arena_free(Arena *arena) {
  arena_reset(arena);
  for (ArenaChunk *chunk = arena->spare, *previous; chunk; chunk = previous) {
    previous = chunk->previous;
    chunk_free(chunk);
  }
  *arena = (Arena){0};
}
