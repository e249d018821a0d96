// A hash table from 64-bit keys to ids, in an arena. A zeroed one is empty.
#pragma once
#include <stdint.h>

#include "base/vec.h"

typedef struct {
  uint64_t key;
  uint32_t value;
  uint32_t used;
} TableEntry;

typedef struct {
  TableEntry *entries;
  uint32_t count, capacity;
} Table;

static inline uint64_t table_pair(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }

// NONE when absent.
uint32_t table_get(const Table *table, uint64_t key);
// The value's slot, which holds NONE when new. Valid until the next insertion.
uint32_t *table_slot(Arena *arena, Table *table, uint64_t key);
// The same for one that may grow large. Growing frees its old entries, so no copy may share them.
uint32_t *table_slot_large(Arena *arena, Table *table, uint64_t key);
void table_set(Arena *arena, Table *table, uint64_t key, uint32_t value);
Table table_copy(Arena *arena, const Table *table);
