#include "engine/cache/codec.h"

#include <assert.h>

static const char *take(Codec *codec, size_t size) {
  assert(size <= codec->unread.length);
  const char *bytes = codec->unread.bytes;
  codec->unread = (Text){bytes + size, codec->unread.length - (uint32_t)size};
  return bytes;
}

// A group's facts take tens of megabytes.
static void put(Codec *codec, const char *bytes, size_t size) {
  enum { LARGE_BYTES = 16 << 10 };
  Buffer *out = &codec->written;
  if (out->count >= LARGE_BYTES) vec_reserve_large(out->arena, out, out->count + (uint32_t)size + 1);
  buffer_add(out, bytes, size);
}

void codec_value(Codec *codec, void *value, size_t size) {
  if (codec_is_reading(codec)) {
    memcpy(value, take(codec, size), size);
  } else {
    put(codec, value, size);
  }
}

void codec_text(Codec *codec, Text *text) {
  uint32_t length = text->bytes ? text->length : NONE;
  codec_value(codec, &length, sizeof length);
  if (length == NONE) {
    *text = (Text){0};
  } else if (codec_is_reading(codec)) {
    *text = (Text){arena_copy(codec->written.arena, take(codec, length), length), length};
  } else {
    put(codec, text->bytes, length);
  }
}

void codec_string(Codec *codec, const char **string) {
  Text text = codec_is_reading(codec) || !*string ? (Text){0} : text_of(*string);
  codec_text(codec, &text);
  if (codec_is_reading(codec)) *string = text.bytes;
}

// Each group of 8 bytes goes as a mask of those that differ from the item before, and then those bytes.
static void pack(Codec *codec, const char *items, size_t size, size_t item_size) {
  for (size_t group = 0; group < size; group += 8) {
    char packed[1 + 8] = {0};
    size_t length = 1;
    for (size_t at = group; at < group + 8 && at < size; at++) {
      if (items[at] == (at < item_size ? 0 : items[at - item_size])) continue;
      packed[0] = (char)(packed[0] | 1 << (at - group));
      packed[length++] = items[at];
    }
    put(codec, packed, length);
  }
}

static void unpack(Codec *codec, char *items, size_t size, size_t item_size) {
  for (size_t group = 0; group < size; group += 8) {
    unsigned mask = (unsigned char)*take(codec, 1);
    const char *next = take(codec, (size_t)__builtin_popcount(mask));
    for (size_t at = group; at < group + 8 && at < size; at++, mask >>= 1)
      items[at] = (char)(mask & 1 ? *next++ : at < item_size ? 0 : items[at - item_size]);
  }
}

void codec_items(Codec *codec, void *items, uint32_t count, size_t item_size) {
  if (codec_is_reading(codec)) {
    unpack(codec, items, count * item_size, item_size);
  } else {
    pack(codec, items, count * item_size, item_size);
  }
}

void *codec_array(Codec *codec, void *items, uint32_t *count, uint32_t *capacity, size_t item_size) {
  codec_value(codec, count, sizeof *count);
  if (codec_is_reading(codec)) {
    *capacity = *count;
    items = *count ? arena_alloc(codec->written.arena, *count * item_size) : NULL;
  }
  codec_items(codec, items, *count, item_size);
  return items;
}
