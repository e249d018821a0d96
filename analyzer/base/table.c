#include "base/table.h"

static TableEntry *probe(const Table *table, uint64_t key) {
  uint32_t mask = table->capacity - 1;
  uint32_t at = (uint32_t)(((key ^ key >> 32) * 0x9e3779b97f4a7c15U) >> 32) & mask;
  while (table->entries[at].used && table->entries[at].key != key) at = (at + 1) & mask;
  return &table->entries[at];
}

void table_reserve(Arena *arena, Table *table, uint32_t count) {
  Table grown = {.count = table->count, .capacity = table->capacity ? table->capacity : 8};
  while (count > grown.capacity / 4 * 3) grown.capacity *= 2;
  if (grown.capacity == table->capacity) return;
  grown.entries = ARENA_ARRAY(arena, TableEntry, grown.capacity);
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
  if (table->count >= table->capacity / 4 * 3) table_reserve(arena, table, table->count + 1);
  TableEntry *entry = probe(table, key);
  if (!entry->used) {
    *entry = (TableEntry){.key = key, .value = NONE, .used = 1};
    table->count++;
  }
  return &entry->value;
}

void table_set(Arena *arena, Table *table, uint64_t key, uint32_t value) {
  *table_slot(arena, table, key) = value;
}

Table table_copy(Arena *arena, const Table *table) {
  return (Table){arena_copy(arena, table->entries, table->capacity * sizeof(TableEntry)), table->count,
                 table->capacity};
}
