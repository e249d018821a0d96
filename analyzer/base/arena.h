// Bump allocation. Everything in an arena dies together, so nothing is freed on its own.
#pragma once
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

// AddressSanitizer sees only whole chunks, unless it is told where each allocation ends.
#ifdef SHAPELINT_SANITIZE
#include <sanitizer/asan_interface.h>
enum { ARENA_GUARD = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { ARENA_GUARD = 0 };
#endif

typedef struct ArenaChunk ArenaChunk;
typedef struct ArenaBlock ArenaBlock;

// A zeroed Arena is empty and ready. One thread at a time.
typedef struct {
  ArenaChunk *chunk;
  char *next;
  char *end;
  ArenaChunk *spare; // Chunks kept by arena_reset.
  size_t size;       // Bytes in the chunks in use.
  ArenaBlock *block; // The newest from arena_resize.
} Arena;

enum {
  ARENA_ALIGNMENT = 8,
  LEAST_BLOCK_BYTES = 16 << 10, // A smaller array is not worth a block; see arena_resize.
};

// Moves on to a chunk with room for `size` bytes.
void arena_add_chunk(Arena *arena, size_t size);

// Memory for the caller to fill. When the machine has none left, the process ends with status 2.
static inline void *arena_reserve(Arena *arena, size_t size) {
  size_t taken = (size + ARENA_GUARD + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
  if (!arena->next || (size_t)(arena->end - arena->next) < taken) arena_add_chunk(arena, taken);
  void *memory = arena->next;
  arena->next += taken;
  ASAN_UNPOISON_MEMORY_REGION(memory, size);
  return memory;
}

// The same, zeroed.
static inline void *arena_alloc(Arena *arena, size_t size) {
  return memset(arena_reserve(arena, size), 0, size);
}

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (size_t)(count)))

// For the few arrays that grow to many megabytes, whose outgrown copies would otherwise double an arena.
// Gives a *block* of `size` bytes: the first `kept` of `memory`, then zeros. If `memory` was a block, it is
// gone.
void *arena_resize(Arena *arena, void *memory, size_t kept, size_t size);
// Frees `memory` if it is a block.
void arena_discard(Arena *arena, void *memory);
// Those of its chunks and its blocks.
size_t arena_bytes(const Arena *arena);

// A copy of `size` bytes, followed by a NUL so that it serves as a string too.
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

// Where the memory lies in the arena, or SIZE_MAX. Unlike an address, that is the same in two arenas that
// were filled alike.
size_t arena_offset(const Arena *arena, const void *memory);

// Forgets every allocation, and keeps the memory for the next ones.
void arena_reset(Arena *arena);
// Gives the memory back. The arena is empty and ready again.
void arena_free(Arena *arena);
