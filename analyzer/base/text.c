#include "base/text.h"

uint32_t text_find(Text text, Text part) {
  if (part.length == 0) return 0;
  for (uint32_t at = 0; part.length <= text.length - at; at++) {
    const char *first = memchr(text.bytes + at, part.bytes[0], text.length - at - part.length + 1);
    if (!first) break;
    at = (uint32_t)(first - text.bytes);
    if (memcmp(first, part.bytes, part.length) == 0) return at;
  }
  return NONE;
}

bool starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix) {
  size_t length = strlen(string), suffix_length = strlen(suffix);
  return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

void buffer_reserve_large(Buffer *buffer, size_t size) {
  vec_reserve_large(buffer->arena, buffer, buffer->count + (uint32_t)size + 1);
}

void buffer_add(Buffer *buffer, const char *bytes, size_t size) {
  vec_reserve(buffer->arena, buffer, buffer->count + (uint32_t)size + 1);
  if (size) memcpy(buffer->items + buffer->count, bytes, size);
  buffer->count += (uint32_t)size;
}

void buffer_add_string(Buffer *buffer, const char *string) { buffer_add(buffer, string, strlen(string)); }

void buffer_add_char(Buffer *buffer, char byte) { buffer_add(buffer, &byte, 1); }

void buffer_add_code_point(Buffer *buffer, uint32_t code_point) {
  static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
  int trailing = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  buffer_add_char(buffer, (char)(leads[trailing] | code_point >> (6 * trailing)));
  while (trailing-- > 0) buffer_add_char(buffer, (char)(0x80 | (code_point >> (6 * trailing) & 0x3F)));
}

void buffer_format(Buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buffer_add_string(buffer, arena_vformat(buffer->arena, format, arguments));
  va_end(arguments);
}

const char *buffer_string(Buffer *buffer) {
  buffer_add(buffer, "", 0);
  buffer->items[buffer->count] = '\0';
  return buffer->items;
}

uint32_t utf8_next(Text text, uint32_t *offset) {
  static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
  uint8_t lead = (uint8_t)text.bytes[(*offset)++];
  if (lead < 0x80) return lead;
  uint32_t trailing = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
  if (lead < 0xC2 || lead > 0xF4 || text.length - *offset < trailing) return REPLACEMENT_CHARACTER;
  uint32_t code_point = lead & (0x3FU >> trailing);
  for (uint32_t i = 0; i < trailing; i++) {
    uint8_t byte = (uint8_t)text.bytes[*offset + i];
    if ((byte & 0xC0) != 0x80) return REPLACEMENT_CHARACTER;
    code_point = code_point << 6 | (byte & 0x3F);
  }
  if (code_point < smallest[trailing] || code_point > 0x10FFFF) return REPLACEMENT_CHARACTER;
  *offset += trailing;
  return code_point;
}

uint32_t utf16_length(Text text) {
  uint32_t units = 0;
  for (uint32_t offset = 0; offset < text.length;) units += utf8_next(text, &offset) >= 0x10000 ? 2 : 1;
  return units;
}
