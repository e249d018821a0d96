#include "run/heap/dict.h"

#include "base/hash.h"
#include "run/heap/string.h"

Dict *dict_new(Heap *heap) {
  Dict *dict = ARENA_NEW(heap->arena, Dict);
  dict->epoch = heap->epoch;
  return dict;
}

static Value normalised(Value key) { return is_double(key) && as_number(key) == 0 ? smi_value(0) : key; }

static bool same_key(Value left, Value right) {
  if (is_string(left) && is_string(right)) return string_equal(as_string(left), as_string(right));
  return value_is(left, right);
}

// Addresses decide only where a key sits in the index, never the order of entries.
static uint32_t *probe(const Dict *dict, Value key) {
  uint32_t mask = dict->capacity * 2 - 1;
  uint32_t at = (uint32_t)hash_mix(0, is_string(key) ? string_hash(as_string(key)) : key.bits) & mask;
  while (dict->index[at] && !same_key(dict->entries[dict->index[at] - 1].key, key)) at = (at + 1) & mask;
  return &dict->index[at];
}

static void rebuild(Heap *heap, Dict *dict, uint32_t capacity) {
  DictEntry *entries = ARENA_ARRAY(heap->arena, DictEntry, capacity);
  if (dict->count) memcpy(entries, dict->entries, dict->count * sizeof *entries);
  dict->entries = entries;
  dict->capacity = capacity;
  dict->index = ARENA_ARRAY(heap->arena, uint32_t, (size_t)capacity * 2);
  for (uint32_t i = 0; i < dict->count; i++) {
    if (!is_hole(entries[i].key)) *probe(dict, entries[i].key) = i + 1;
  }
}

static void touch(Heap *heap, Dict *dict) {
  if (dict->epoch == heap->epoch) return;
  heap_save(heap, dict, sizeof *dict);
  dict->epoch = heap->epoch;
  if (dict->capacity) rebuild(heap, dict, dict->capacity);
}

Value dict_get(const Dict *dict, Value key) {
  if (dict->size == 0) return HOLE;
  uint32_t position = *probe(dict, normalised(key));
  return position ? dict->entries[position - 1].value : HOLE;
}

void dict_set(Heap *heap, Dict *dict, Value key, Value value) {
  touch(heap, dict);
  if (dict->count == dict->capacity) rebuild(heap, dict, dict->capacity ? dict->capacity * 2 : 4);
  key = normalised(key);
  uint32_t *position = probe(dict, key);
  if (*position == 0) {
    *position = ++dict->count;
    dict->size++;
  }
  dict->entries[*position - 1] = (DictEntry){key, value};
}

bool dict_delete(Heap *heap, Dict *dict, Value key) {
  if (is_hole(dict_get(dict, key))) return false;
  touch(heap, dict);
  dict->entries[*probe(dict, normalised(key)) - 1] = (DictEntry){HOLE, HOLE};
  dict->size--;
  return true;
}

void dict_clear(Heap *heap, Dict *dict) {
  if (dict->size == 0) return;
  touch(heap, dict);
  for (uint32_t i = dict->count; dict->size > 0;) {
    DictEntry *entry = &dict->entries[--i];
    dict->size -= !is_hole(entry->key);
    *entry = (DictEntry){HOLE, HOLE};
  }
}
