#include "base/span.h"

// MARK_DISTANCE bounds the scan that finds a column, in bytes, even on a minified line.
enum { MARK_DISTANCE = 256, BOM_SIZE = 3, SEPARATOR_SIZE = 3, WORD_SIZE = sizeof(uint64_t) };

// Whether the next few bytes are all ASCII, and above the characters that end a line.
static bool is_plain_word(const char *bytes) {
  const uint64_t each_byte = UINT64_MAX / 0xFF;
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return ((word | (word - each_byte * ('\r' + 1))) & each_byte * 0x80) == 0;
}

static LineIndex build(Arena *arena, Text text, bool ends_at_separators) {
  LineIndex index = {.text = text};
  bool has_bom = text.length >= BOM_SIZE && memcmp(text.bytes, "\xEF\xBB\xBF", BOM_SIZE) == 0;
  vec_push(arena, &index.starts, has_bom ? BOM_SIZE : 0);
  uint32_t units = 0;
  vec_reserve(arena, &index.marks, (text.length / MARK_DISTANCE + 1) * 2);
  for (uint32_t offset = 0; offset < text.length;) {
    if (offset >= index.marks.count / 2 * MARK_DISTANCE) {
      vec_push(arena, &index.marks, offset);
      vec_push(arena, &index.marks, units);
    }
    if (offset % WORD_SIZE == 0 && text.length - offset >= WORD_SIZE && is_plain_word(text.bytes + offset)) {
      offset += WORD_SIZE;
      units += WORD_SIZE;
      continue;
    }
    uint32_t code_point = utf8_next(text, &offset);
    units += code_point >= 0x10000 ? 2 : 1;
    bool lone_return = code_point == '\r' && (offset == text.length || text.bytes[offset] != '\n');
    bool is_separator = ends_at_separators && (code_point == 0x2028 || code_point == 0x2029);
    if (code_point == '\n' || lone_return || is_separator) vec_push(arena, &index.starts, offset);
  }
  return index;
}

LineIndex line_index_build(Arena *arena, Text text) { return build(arena, text, false); }

LineIndex line_index_build_ecmascript(Arena *arena, Text text) { return build(arena, text, true); }

static uint32_t units_between(const LineIndex *index, uint32_t start, uint32_t end) {
  return utf16_length((Text){index->text.bytes + start, end - start});
}

static uint32_t units_before(const LineIndex *index, uint32_t offset) {
  size_t mark = offset / MARK_DISTANCE;
  while (mark >= index->marks.count / 2 || index->marks.items[mark * 2] > offset) mark--;
  return index->marks.items[mark * 2 + 1] + units_between(index, index->marks.items[mark * 2], offset);
}

Position line_index_position(const LineIndex *index, uint32_t offset) {
  if (offset > index->text.length) offset = index->text.length;
  uint32_t low = 0, high = index->starts.count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(index->starts.items[middle] <= offset ? &low : &high) = middle;
  }
  uint32_t start = index->starts.items[low];
  if (offset <= start) return (Position){low + 1, 1};
  if (offset - start <= MARK_DISTANCE) return (Position){low + 1, units_between(index, start, offset) + 1};
  return (Position){low + 1, units_before(index, offset) - units_before(index, start) + 1};
}

Span line_index_line(const LineIndex *index, uint32_t line) {
  Span span = {index->starts.items[line - 1], index->text.length};
  if (line == index->starts.count) return span;
  span.end = index->starts.items[line];
  if ((uint8_t)index->text.bytes[span.end - 1] >= 0x80) return (Span){span.start, span.end - SEPARATOR_SIZE};
  if (span.end > span.start && index->text.bytes[span.end - 1] == '\n') span.end--;
  if (span.end > span.start && index->text.bytes[span.end - 1] == '\r') span.end--;
  return span;
}

uint32_t line_index_offset(const LineIndex *index, Position position) {
  if (position.line > index->starts.count) return index->text.length;
  Span line = line_index_line(index, position.line ? position.line : 1);
  uint32_t offset = line.start;
  for (uint32_t column = 1; column < position.column && offset < line.end;) {
    column += utf8_next(index->text, &offset) >= 0x10000 ? 2 : 1;
  }
  return offset;
}
