// An ordered hash table from values to values, as in a Map. Keys compare as SameValueZero; unknowns by
// identity.
#pragma once
#include "run/heap/heap.h"

typedef struct {
  Value key; // HOLE once deleted. Positions never move, so iterators survive changes.
  Value value;
} DictEntry;

typedef struct {
  DictEntry *entries;
  uint32_t count, capacity; // Deleted entries included.
  uint32_t size;            // Live entries.
  uint32_t epoch;
  uint32_t *index; // 2 * capacity slots, each a position plus one.
} Dict;

Dict *dict_new(Heap *heap);
// HOLE when absent.
Value dict_get(const Dict *dict, Value key);
void dict_set(Heap *heap, Dict *dict, Value key, Value value);
bool dict_delete(Heap *heap, Dict *dict, Value key);
void dict_clear(Heap *heap, Dict *dict);
