#include "syntax/tree/parser_memory.h"

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#include "base/arena.h"
#include "syntax/tree/parser_hooks.h"

// The 9 MB of TypeScript's compiler hold and request about 200 MB.
#define MAX_HELD_BYTES (UINT64_C(800) << 20)
#define MAX_REQUESTED_BYTES (UINT64_C(1600) << 20)

// Sizes are rounded up to a multiple of GRAIN, and past SMALL_CLASSES of those to a power of two.
enum { GRAIN = 8, SMALL_CLASSES = 64, CLASS_COUNT = SMALL_CLASSES + 32 };

typedef union Block Block;
union Block {
  uint64_t size_class; // While in use; the bytes follow.
  Block *next_free;
};

typedef struct {
  Arena arena;
  Block *free_blocks[CLASS_COUNT];
  uint64_t requested;
  jmp_buf escape;
} ParserMemory;

// Tree-sitter passes no context to its allocator.
static _Thread_local ParserMemory *current;

static size_t capacity_of(size_t size_class) {
  if (size_class <= SMALL_CLASSES) return size_class * GRAIN;
  return (size_t)SMALL_CLASSES * GRAIN << (size_class - SMALL_CLASSES);
}

static size_t class_of(size_t size) {
  if (size <= (size_t)SMALL_CLASSES * GRAIN) return (size + GRAIN - 1) / GRAIN;
  size_t size_class = SMALL_CLASSES;
  while (capacity_of(size_class) < size) size_class++;
  return size_class;
}

void *parser_malloc(size_t size) {
  ParserMemory *memory = current;
  memory->requested += size;
  if (memory->requested > MAX_REQUESTED_BYTES) longjmp(memory->escape, 1);
  size_t size_class = class_of(size);
  Block *block = memory->free_blocks[size_class];
  if (block) {
    memory->free_blocks[size_class] = block->next_free;
  } else {
    if (memory->arena.size + size > MAX_HELD_BYTES) longjmp(memory->escape, 1);
    block = arena_reserve(&memory->arena, sizeof(Block) + capacity_of(size_class));
  }
  block->size_class = size_class;
  return block + 1;
}

void *parser_calloc(size_t count, size_t size) {
  return memset(parser_malloc(count * size), 0, count * size);
}

void parser_free(void *bytes) {
  if (!bytes) return;
  Block *block = (Block *)bytes - 1;
  Block **list = &current->free_blocks[block->size_class];
  block->next_free = *list;
  *list = block;
}

void *parser_realloc(void *bytes, size_t size) {
  if (!bytes) return parser_malloc(size);
  size_t capacity = capacity_of(((Block *)bytes - 1)->size_class);
  if (size <= capacity) return bytes;
  void *grown = memcpy(parser_malloc(size), bytes, capacity);
  parser_free(bytes);
  return grown;
}

static bool run_job(ParserMemory *memory, void (*job)(void *context), void *context) {
  if (setjmp(memory->escape)) return false;
  job(context);
  return true;
}

bool with_parser_memory(void (*job)(void *context), void *context) {
  ParserMemory memory = {0};
  current = &memory;
  bool finished = run_job(&memory, job, context);
  current = NULL;
  arena_free(&memory.arena);
  return finished;
}
