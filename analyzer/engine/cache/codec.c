#include "engine/cache/codec.h"

#include <assert.h>

static const char *take(Codec *codec, size_t size) {
  assert(size <= codec->unread.length);
  const char *bytes = codec->unread.bytes;
  codec->unread = (Text){bytes + size, codec->unread.length - (uint32_t)size};
  return bytes;
}

void codec_value(Codec *codec, void *value, size_t size) {
  if (codec_is_reading(codec)) {
    memcpy(value, take(codec, size), size);
  } else {
    buffer_add(&codec->written, value, size);
  }
}

void codec_string(Codec *codec, const char **string) {
  uint32_t length = codec_is_reading(codec) || !*string ? NONE : (uint32_t)strlen(*string);
  codec_value(codec, &length, sizeof length);
  if (codec_is_reading(codec)) {
    *string = length == NONE ? NULL : arena_copy(codec->written.arena, take(codec, length), length);
  } else if (*string) {
    buffer_add(&codec->written, *string, length);
  }
}

void *codec_array(Codec *codec, void *items, uint32_t *count, uint32_t *capacity, size_t item_size) {
  codec_value(codec, count, sizeof *count);
  size_t size = *count * item_size;
  if (!codec_is_reading(codec)) {
    buffer_add(&codec->written, items, size);
    return items;
  }
  *capacity = *count;
  return size ? arena_copy(codec->written.arena, take(codec, size), size) : NULL;
}
