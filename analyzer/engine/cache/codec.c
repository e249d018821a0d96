#include "engine/cache/codec.h"

#include <assert.h>

#include "base/packed.h"

static const char *take(Codec *codec, size_t size) {
  assert(size <= codec->unread.length);
  const char *bytes = codec->unread.bytes;
  codec->unread = (Text){bytes + size, codec->unread.length - (uint32_t)size};
  return bytes;
}

static void put(Codec *codec, const char *bytes, size_t size) {
  buffer_reserve_large(&codec->written, size);
  buffer_add(&codec->written, bytes, size);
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

void codec_items(Codec *codec, void *items, uint32_t count, size_t item_size) {
  for (size_t i = 0; i < count; i++) {
    char *item = (char *)items + i * item_size;
    const char *previous = i > 0 ? item - item_size : NULL;
    if (codec_is_reading(codec)) {
      unpack_item(&codec->unread, item, previous, item_size);
    } else {
      pack_item(&codec->written, item, previous, item_size);
    }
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
