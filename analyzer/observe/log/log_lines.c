#include "observe/log/log_lines.h"

// A line holds a whole script at most. Past this length its start is dropped, and the rest reads as no event.
enum { BLOCK = 1 << 16, MAX_LINE_LENGTH = 256 << 20 };

static bool read_block(LogLines *lines) {
  Buffer *buffer = &lines->buffer;
  uint32_t kept = buffer->count - lines->next;
  if (kept > MAX_LINE_LENGTH) kept = 0;
  if (kept && lines->next) memmove(buffer->items, buffer->items + lines->next, kept);
  buffer->count = kept;
  lines->next = 0;
  vec_reserve(buffer->arena, buffer, kept + BLOCK);
  buffer->count += (uint32_t)fread(buffer->items + kept, 1, BLOCK, lines->source.file);
  if (lines->source.advance) lines->source.advance(lines->source.context, buffer->count - kept);
  return buffer->count > kept;
}

static void split(LogLines *lines, char *line, char *end) {
  if (end > line && end[-1] == '\r') end--;
  *end = '\0';
  for (size_t i = 0; i < MAX_LOG_FIELDS; i++) {
    lines->fields[i] = line;
    char *comma = memchr(line, ',', (size_t)(end - line));
    if (comma) *comma = '\0';
    line = comma ? comma + 1 : end;
  }
}

bool log_next_line(LogLines *lines) {
  Buffer *buffer = &lines->buffer;
  for (uint32_t searched = 0;;) {
    uint32_t left = buffer->count - lines->next;
    char *end =
        left > searched ? memchr(buffer->items + lines->next + searched, '\n', left - searched) : NULL;
    if (end) {
      split(lines, buffer->items + lines->next, end);
      lines->next = (uint32_t)(end + 1 - buffer->items);
      return true;
    }
    searched = left > MAX_LINE_LENGTH ? 0 : left;
    if (!read_block(lines)) return false;
  }
}

// The value of `\xHH` or `\uHHHH`, which `*field` moves past; NONE if it is neither.
static uint32_t read_escape(const char **field) {
  const char *text = *field;
  size_t digits = text[0] != '\\' ? 0 : text[1] == 'x' ? 2 : text[1] == 'u' ? 4 : 0;
  char number[5] = {0};
  for (size_t i = 0; i < digits && text[2 + i]; i++) number[i] = text[2 + i];
  if (!digits || strspn(number, "0123456789abcdefABCDEF") < digits) return NONE;
  *field += 2 + digits;
  return (uint32_t)strtoul(number, NULL, 16);
}

static uint32_t join_surrogates(uint32_t high, const char **field) {
  const char *after = *field;
  uint32_t low = high >> 10 == 0xD800 >> 10 ? read_escape(&after) : NONE;
  if (low >> 10 != 0xDC00 >> 10) return high;
  *field = after;
  return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
}

Text log_text(Arena *arena, const char *field) {
  Buffer text = {.arena = arena};
  vec_reserve(arena, &text, (uint32_t)strlen(field) + 1);
  while (*field) {
    size_t plain = strcspn(field, "\\");
    buffer_add(&text, field, plain);
    field += plain;
    uint32_t unit = read_escape(&field);
    if (unit != NONE) {
      buffer_add_code_point(&text, join_surrogates(unit, &field));
    } else if (*field) {
      buffer_add_char(&text, field[1] == 'n' ? '\n' : '\\');
      field += field[1] ? 2 : 1;
    }
  }
  return (Text){buffer_string(&text), text.count};
}
