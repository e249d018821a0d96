// UTF-8 text: slices, a builder, and code points.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/vec.h"

// Bytes that someone else owns. They may hold NULs.
typedef struct {
  const char *bytes;
  uint32_t length;
} Text;

static inline Text text_of(const char *string) { return (Text){string, (uint32_t)strlen(string)}; }

static inline bool text_equal(Text left, Text right) {
  return left.length == right.length &&
         (left.length == 0 || memcmp(left.bytes, right.bytes, left.length) == 0);
}

static inline bool text_is(Text text, const char *string) { return text_equal(text, text_of(string)); }

// The offset at which `part` first stands, or NONE.
uint32_t text_find(Text text, Text part);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);

// Start one with `Buffer buffer = {.arena = arena}`.
typedef struct {
  Arena *arena;
  char *items;
  uint32_t count, capacity;
} Buffer;

// Makes room for `size` more bytes in one that may grow to megabytes. Nothing may point into it.
void buffer_reserve_large(Buffer *buffer, size_t size);
void buffer_add(Buffer *buffer, const char *bytes, size_t size);
void buffer_add_string(Buffer *buffer, const char *string);
void buffer_add_char(Buffer *buffer, char byte);
// A lone surrogate takes three bytes like any other code point, so JavaScript strings survive the trip.
void buffer_add_code_point(Buffer *buffer, uint32_t code_point);
void buffer_format(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
// The contents, NUL-terminated.
const char *buffer_string(Buffer *buffer);

enum { REPLACEMENT_CHARACTER = 0xFFFD };

// The code point at `*offset`, which moves past it. A stray byte reads as REPLACEMENT_CHARACTER.
uint32_t utf8_next(Text text, uint32_t *offset);
uint32_t utf16_length(Text text);
