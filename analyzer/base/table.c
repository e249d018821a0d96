#include "base/table.h"

static TableEntry *probe(const Table *table, uint64_t key) {
  uint32_t mask = table->capacity - 1;
  uint32_t at = (uint32_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15U) >> 32) & mask;
  while (table->entries[at].used && table->entries[at].key != key) at = (at + 1) & mask;
  return &table->entries[at];
}

static bool is_full(const Table *table) { return table->count >= table->capacity / 4 * 3; }

static uint32_t grown_capacity(const Table *table) { return table->capacity ? table->capacity * 2 : 8; }

static void grow_into(Table *table, TableEntry *entries) {
  Table grown = {entries, table->count, grown_capacity(table)};
  for (uint32_t i = 0; i < table->capacity; i++) {
    if (table->entries[i].used) *probe(&grown, table->entries[i].key) = table->entries[i];
  }
  *table = grown;
}

uint32_t table_get(const Table *table, uint64_t key) {
  if (table->count == 0) return NONE;
  const TableEntry *entry = probe(table, key);
  return entry->used ? entry->value : NONE;
}

uint32_t *table_slot(Arena *arena, Table *table, uint64_t key) {
  if (is_full(table)) grow_into(table, ARENA_ARRAY(arena, TableEntry, grown_capacity(table)));
  TableEntry *entry = probe(table, key);
  if (!entry->used) {
    *entry = (TableEntry){.key = key, .value = NONE, .used = 1};
    table->count++;
  }
  return &entry->value;
}

uint32_t *table_slot_large(Arena *arena, Table *table, uint64_t key) {
  if (is_full(table) && table->capacity * sizeof(TableEntry) >= LEAST_BLOCK_BYTES) {
    TableEntry *old = table->entries;
    grow_into(table, arena_resize(arena, NULL, 0, grown_capacity(table) * sizeof(TableEntry)));
    arena_discard(arena, old);
  }
  return table_slot(arena, table, key);
}

void table_set(Arena *arena, Table *table, uint64_t key, uint32_t value) {
  *table_slot(arena, table, key) = value;
}

Table table_copy(Arena *arena, const Table *table) {
  return (Table){arena_copy(arena, table->entries, table->capacity * sizeof(TableEntry)), table->count,
                 table->capacity};
}
