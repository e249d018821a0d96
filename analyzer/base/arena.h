// Bump allocation. Everything in an arena dies together, so nothing is freed on its own.
#pragma once
#include <stdarg.h>
#include <stddef.h>

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready. One thread at a time.
typedef struct {
  ArenaChunk *chunk;
  char *next;
  char *end;
  ArenaChunk *spare; // Chunks kept by arena_reset.
  size_t size;       // Bytes in the chunks in use.
} Arena;

// Zeroed memory, aligned to 8 bytes. When the machine has none left, the process ends with status 2.
void *arena_alloc(Arena *arena, size_t size);
#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (size_t)(count)))

// A copy of `size` bytes, followed by a NUL so that it serves as a string too.
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *text);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

// Forgets every allocation, and keeps the memory for the next ones.
void arena_reset(Arena *arena);
// Gives the memory back. The arena is empty and ready again.
void arena_free(Arena *arena);
