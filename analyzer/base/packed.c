// Each word goes as a mask of the bytes that have changed, and then the changes.
#include "base/packed.h"

#include <assert.h>

enum { WORD = sizeof(uint64_t) };

static uint64_t word_at(const char *bytes, size_t at, size_t size) {
  uint64_t word = 0;
  if (bytes && size - at >= WORD) memcpy(&word, bytes + at, WORD);
  if (bytes && size - at < WORD) memcpy(&word, bytes + at, size - at);
  return word;
}

void pack_item(Buffer *packed, const void *item, const void *previous, size_t size) {
  buffer_reserve_large(packed, size + size / WORD + 1);
  uint8_t *next = (uint8_t *)packed->items + packed->count;
  for (size_t at = 0; at < size; at += WORD) {
    uint8_t *mask = next++;
    *mask = 0;
    for (uint64_t change = word_at(item, at, size) ^ word_at(previous, at, size); change;) {
      int byte = __builtin_ctzll(change) / 8;
      *mask |= (uint8_t)(1 << byte);
      *next++ = (uint8_t)(change >> 8 * byte);
      change &= ~(UINT64_C(0xff) << 8 * byte);
    }
  }
  packed->count = (uint32_t)(next - (uint8_t *)packed->items);
}

void unpack_item(Text *packed, void *item, const void *previous, size_t size) {
  const uint8_t *next = (const uint8_t *)packed->bytes;
  for (size_t at = 0; at < size; at += WORD) {
    uint64_t word = word_at(previous, at, size);
    for (unsigned mask = *next++; mask; mask &= mask - 1)
      word ^= (uint64_t)*next++ << 8 * __builtin_ctz(mask);
    if (size - at >= WORD) memcpy((char *)item + at, &word, WORD);
    if (size - at < WORD) memcpy((char *)item + at, &word, size - at);
  }
  size_t length = (size_t)((const char *)next - packed->bytes);
  assert(length <= packed->length);
  *packed = (Text){packed->bytes + length, packed->length - (uint32_t)length};
}

void packed_add(Arena *arena, Packed *list, const void *item, size_t size) {
  if (!list->last) *list = (Packed){.bytes.arena = arena, .last = arena_alloc(arena, size)};
  pack_item(&list->bytes, item, list->last, size);
  memcpy(list->last, item, size);
}
