#include "base/names.h"

#include "base/hash.h"

// Texts whose hashes collide take the following keys.
static uint32_t find(const Names *names, Text text, uint64_t *key) {
  for (*key = hash_bytes(text.bytes, text.length);; ++*key) {
    uint32_t id = table_get(&names->ids, *key);
    if (id == NONE || text_equal(names->texts.items[id], text)) return id;
  }
}

uint32_t names_find(const Names *names, Text text) {
  uint64_t key;
  return find(names, text, &key);
}

uint32_t names_add_unique(Arena *arena, Names *names, Text text) {
  vec_push_large(arena, &names->texts, (Text){arena_copy(arena, text.bytes, text.length), text.length});
  return names->texts.count - 1;
}

uint32_t names_intern(Arena *arena, Names *names, Text text) {
  uint64_t key;
  uint32_t id = find(names, text, &key);
  if (id != NONE) return id;
  id = names_add_unique(arena, names, text);
  *table_slot_large(arena, &names->ids, key) = id;
  return id;
}
