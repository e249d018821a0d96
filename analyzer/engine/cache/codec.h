// Serialises plain data. One function per type both reads and writes it, so the two cannot disagree.
//
// A struct goes whole, with codec_value or CODEC_ITEMS, and what it points to goes after it. The bytes suit
// only the build that wrote them, and must be intact.
#pragma once
#include "base/fields.h"
#include "base/text.h"

typedef struct {
  Buffer written; // Its arena also holds what is read.
  Text unread;    // NULL `bytes` while writing.
} Codec;

static inline Codec codec_writer(Arena *arena) { return (Codec){.written.arena = arena}; }
static inline Codec codec_reader(Arena *arena, Text bytes) { return (Codec){{.arena = arena}, bytes}; }
static inline bool codec_is_reading(const Codec *codec) { return codec->unread.bytes != NULL; }
static inline Text codec_result(const Codec *codec) {
  return (Text){codec->written.items, codec->written.count};
}

void codec_value(Codec *codec, void *value, size_t size);
// Either may be NULL.
void codec_string(Codec *codec, const char **string);
void codec_text(Codec *codec, Text *text);
// Items that are alike take little room.
void codec_items(Codec *codec, void *items, uint32_t count, size_t item_size);
// Gives the items: the same when writing, and new ones when reading.
void *codec_array(Codec *codec, void *items, uint32_t *count, uint32_t *capacity, size_t item_size);

#define CODEC_ITEMS(codec, vec) \
  ((vec)->items = codec_array((codec), (vec)->items, &(vec)->count, &(vec)->capacity, sizeof *(vec)->items))

// The items of a vector, and then `each` on every one.
#define CODEC_EACH(codec, vec, each)                                                   \
  do {                                                                                 \
    CODEC_ITEMS((codec), (vec));                                                       \
    for (uint32_t at = 0; at < (vec)->count; at++) (each)((codec), &(vec)->items[at]); \
  } while (0)

// Stops the build when a struct gains a field, which its function must follow if it holds a pointer or a
// place.
#define CODEC_KNOWS(Type, size) KNOWS_FIELDS(Type, size, "update how it is cached")
