// Structs that are alike, in little room: each is kept as the bytes in which it differs from the one before.
#pragma once
#include "base/text.h"

// `previous` is NULL for the first. Packing may move the buffer's bytes, and free the old ones.
void pack_item(Buffer *packed, const void *item, const void *previous, size_t size);
// Moves `packed` past the item. `previous` may be `item` itself.
void unpack_item(Text *packed, void *item, const void *previous, size_t size);

// A list of them that can only be read in order. A zeroed one is empty.
typedef struct {
  Buffer bytes;
  void *last;
} Packed;

void packed_add(Arena *arena, Packed *list, const void *item, size_t size);

static inline Text packed_start(const Packed *list) { return (Text){list->bytes.items, list->bytes.count}; }

// Turns `item`, which is the one before or else all zeros, into the next. False after the last.
static inline bool packed_next(Text *unread, void *item, size_t size) {
  if (unread->length == 0) return false;
  unpack_item(unread, item, item, size);
  return true;
}
