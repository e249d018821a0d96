// Makes users' text safe to show: nothing in it may drive a terminal or reorder what a reader sees.
#pragma once
#include "base/text.h"

// Controls, bidirectional marks, line separators and other characters that show nothing.
bool is_unprintable(uint32_t code_point);

// One character as it is shown. A tab becomes spaces, the unprintable a JavaScript escape, and a stray byte
// the replacement character.
typedef struct {
  char bytes[12];
  uint32_t width; // In terminal cells.
} Glyph;

// The glyph at `*offset`, which moves past it.
Glyph glyph_next(Text text, uint32_t *offset);

void buffer_add_printable(Buffer *buffer, Text text);
const char *printable(Arena *arena, const char *text);
uint32_t printable_width(Text text);

// As utf8_next, but a surrogate reads as REPLACEMENT_CHARACTER too.
uint32_t scalar_next(Text text, uint32_t *offset);
const char *valid_utf8(Arena *arena, const char *text);
