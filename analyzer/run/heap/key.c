// Property keys: names and symbols are interned, and indices are kept apart.
#include <stdio.h>

#include "base/hash.h"
#include "run/heap/string.h"

static uint32_t add_info(Heap *heap, uint32_t id, Text text) {
  if (id == heap->keys.count) {
    vec_push_large(&heap->lasting, &heap->keys,
                   (KeyInfo){.hash = hash_bytes(text.bytes, text.length),
                             .has_underscore = text.length && text.bytes[0] == '_'});
  }
  return id;
}

static uint32_t add_symbol(Heap *heap, Text text, bool is_private) {
  uint32_t id = add_info(heap, names_add_unique(&heap->facts->arena, &heap->facts->keys, text), text);
  heap->keys.items[id].is_symbol = true;
  heap->keys.items[id].is_private = is_private;
  return id;
}

void keys_init(Heap *heap) {
#define NAME(id, text) key_from_text(heap, text_of(text));
#define SYMBOL(id, text) add_symbol(heap, text_of(text), false);
#include "run/heap/keys.def"
#undef NAME
#undef SYMBOL
  add_symbol(heap, text_of("#unknown"), true);
}

static bool parse_index(Text text, uint32_t *index) {
  if (text.length == 0 || text.length > 10 || (text.bytes[0] == '0' && text.length > 1)) return false;
  uint64_t number = 0;
  for (uint32_t i = 0; i < text.length; i++) {
    if (text.bytes[i] < '0' || text.bytes[i] > '9') return false;
    number = number * 10 + (uint64_t)(text.bytes[i] - '0');
  }
  *index = (uint32_t)number;
  return number < UINT32_MAX;
}

Key key_from_text(Heap *heap, Text utf8) {
  uint32_t index;
  if (parse_index(utf8, &index)) return index_key(index);
  return name_key(add_info(heap, names_intern(&heap->facts->arena, &heap->facts->keys, utf8), utf8));
}

Key key_from_string(Heap *heap, String *string) {
  if (string->key) return name_key(string->key - 1);
  Key key = key_from_text(heap, string_to_text(heap, string));
  if (key.kind == KEY_NAME) string->key = key.id + 1;
  return key;
}

Key key_invent(Heap *heap, uint32_t seed) {
  uint32_t *id = &heap->invented[seed % INVENTED_NAMES];
  if (*id) return name_key(*id);
  char text[16];
  (void)snprintf(text, sizeof text, "\xC2\xBF%x", seed % INVENTED_NAMES);
  Key key = key_from_text(heap, text_of(text));
  heap->keys.items[key.id].is_invented = true;
  *id = key.id;
  return key;
}

Value key_to_value(Heap *heap, Key key) {
  if (key.kind == KEY_INDEX) return string_value(string_from_number(heap, key.id));
  KeyInfo *info = &heap->keys.items[key.id];
  if (info->is_symbol) return symbol_value(key.id);
  if (!info->string) {
    Arena *arena = heap->arena;
    heap->arena = &heap->lasting;
    info->string = string_from_text(heap, heap->facts->keys.texts.items[key.id]);
    info->string->key = key.id + 1;
    info->string->origin = STRING_CONSTANT;
    heap->arena = arena;
  }
  return string_value(info->string);
}

Value key_to_value_from(Heap *heap, Key key, StringOrigin origin) {
  Value value = key_to_value(heap, key);
  if (!is_string(value)) return value;
  const String *shared = as_string(value);
  String *string = arena_copy(heap->arena, shared, sizeof(String) + shared->length * sizeof(uint16_t));
  string->origin = origin;
  return string_value(string);
}

uint32_t key_of_symbol(Heap *heap, uint32_t identity, Text text, bool is_private) {
  uint32_t *id = table_slot(&heap->lasting, &heap->symbols, identity);
  if (*id == NONE) *id = add_symbol(heap, text, is_private);
  heap->keys.items[*id].identity = identity;
  return *id;
}

uint32_t key_new_symbol(Heap *heap, Text text, bool is_private) {
  uint64_t maker =
      hash_mix(hash_bytes(text.bytes, text.length), heap_instruction_label(heap, heap->cursor.instruction));
  return key_of_symbol(heap, heap_identity(heap, maker), text, is_private);
}
