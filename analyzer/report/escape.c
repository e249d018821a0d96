#include "report/escape.h"

#include <stdio.h>

typedef struct {
  uint32_t first, last;
} Range;

static const Range unprintable[] = {
    {0x00, 0x1F},     {0x7F, 0x9F},     {0x061C, 0x061C}, {0x200B, 0x200B}, {0x200E, 0x200F},
    {0x2028, 0x202E}, {0x2060, 0x206F}, {0xFEFF, 0xFEFF}, {0xFFF9, 0xFFFB}, {0xE0000, 0xE007F},
};

// The common blocks only: terminals disagree about the rest. wcwidth would depend on the locale.
static const Range zero_width[] = {
    {0x0300, 0x036F}, {0x0483, 0x0489}, {0x0591, 0x05BD}, {0x064B, 0x065F},   {0x0E34, 0x0E3A},
    {0x0E47, 0x0E4E}, {0x1160, 0x11FF}, {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF},   {0x200C, 0x200D},
    {0x20D0, 0x20FF}, {0x3099, 0x309A}, {0xFE00, 0xFE0F}, {0xE0100, 0xE01EF}, {0xFE20, 0xFE2F},
};

static const Range double_width[] = {
    {0x1100, 0x115F},   {0x2705, 0x2705},   {0x2728, 0x2728},   {0x274C, 0x274C},   {0x2E80, 0x303E},
    {0x3041, 0xA4CF},   {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},   {0xFE30, 0xFE6F},   {0xFF00, 0xFF60},
    {0xFFE0, 0xFFE6},   {0x1F300, 0x1F64F}, {0x1F680, 0x1F6FF}, {0x1F7E0, 0x1F7EB}, {0x1F900, 0x1F9FF},
    {0x1FA70, 0x1FAFF}, {0x20000, 0x3FFFD},
};

static bool is_among(uint32_t code_point, const Range *ranges, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (code_point >= ranges[i].first && code_point <= ranges[i].last) return true;
  }
  return false;
}

bool is_unprintable(uint32_t code_point) {
  if (code_point >= ' ' && code_point <= '~') return false;
  return is_among(code_point, unprintable, COUNT_OF(unprintable));
}

static uint32_t cell_count(uint32_t code_point) {
  if (code_point <= '~') return 1;
  if (is_among(code_point, zero_width, COUNT_OF(zero_width))) return 0;
  return is_among(code_point, double_width, COUNT_OF(double_width)) ? 2 : 1;
}

uint32_t scalar_next(Text text, uint32_t *offset) {
  uint32_t code_point = utf8_next(text, offset);
  return code_point >= 0xD800 && code_point <= 0xDFFF ? REPLACEMENT_CHARACTER : code_point;
}

static Glyph escaped_glyph(uint32_t code_point) {
  Glyph glyph = {0};
  const char *format = code_point <= 0xFF ? "\\x%02X" : code_point <= 0xFFFF ? "\\u%04X" : "\\u{%X}";
  glyph.width = (uint32_t)snprintf(glyph.bytes, sizeof glyph.bytes, format, code_point);
  return glyph;
}

Glyph glyph_next(Text text, uint32_t *offset) {
  uint32_t start = *offset, code_point = scalar_next(text, offset);
  if (code_point == '\t') return (Glyph){"    ", 4};
  if (code_point == REPLACEMENT_CHARACTER) return (Glyph){"\xEF\xBF\xBD", 1};
  if (is_unprintable(code_point)) return escaped_glyph(code_point);
  Glyph glyph = {.width = cell_count(code_point)};
  memcpy(glyph.bytes, text.bytes + start, *offset - start);
  return glyph;
}

void buffer_add_printable(Buffer *buffer, Text text) {
  for (uint32_t offset = 0; offset < text.length;) {
    Glyph glyph = glyph_next(text, &offset);
    buffer_add_string(buffer, glyph.bytes);
  }
}

const char *printable(Arena *arena, const char *text) {
  Buffer buffer = {.arena = arena};
  buffer_add_printable(&buffer, text_of(text));
  return buffer_string(&buffer);
}

uint32_t printable_width(Text text) {
  uint32_t width = 0;
  for (uint32_t offset = 0; offset < text.length;) width += glyph_next(text, &offset).width;
  return width;
}

const char *valid_utf8(Arena *arena, const char *text) {
  Buffer buffer = {.arena = arena};
  Text bytes = text_of(text);
  for (uint32_t offset = 0; offset < bytes.length;)
    buffer_add_code_point(&buffer, scalar_next(bytes, &offset));
  return buffer_string(&buffer);
}
