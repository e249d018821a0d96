// Looks at the bytes and words around an offset of the source.
#pragma once
#include "syntax/tree/literal.h"

// NUL outside the text, on either side.
static inline char byte_at(Text text, uint32_t offset) {
  return offset < text.length ? text.bytes[offset] : '\0';
}

static inline bool is_one_of(char byte, const char *bytes) { return byte != '\0' && strchr(bytes, byte); }

static inline uint32_t skip_blanks(Text text, uint32_t offset) {
  while (is_blank(byte_at(text, offset))) offset++;
  return offset;
}

static inline uint32_t skip_spaces(Text text, uint32_t offset) {
  while (is_space(byte_at(text, offset))) offset++;
  return offset;
}

static inline uint32_t spaces_start(Text text, uint32_t end) {
  while (is_space(byte_at(text, end - 1))) end--;
  return end;
}

static inline char byte_before(Text text, uint32_t offset) {
  return byte_at(text, spaces_start(text, offset) - 1);
}

// `offset` itself if no comment starts there.
static inline uint32_t skip_comment(Text text, uint32_t offset) {
  if (byte_at(text, offset) != '/' || !is_one_of(byte_at(text, offset + 1), "/*")) return offset;
  bool is_block = text.bytes[offset + 1] == '*';
  for (offset += 2; offset < text.length; offset++) {
    if (!is_block && is_one_of(text.bytes[offset], "\r\n")) break;
    if (is_block && text.bytes[offset] == '*' && byte_at(text, offset + 1) == '/') return offset + 2;
  }
  return offset;
}

// Past spaces and comments, unless they run very far: repairs also look inside strings, from many starts.
static inline uint32_t skip_trivia(Text text, uint32_t offset) {
  enum { MAX_TRIVIA = 4096 };
  if (offset < text.length && text.length - offset > MAX_TRIVIA) text.length = offset + MAX_TRIVIA;
  for (uint32_t start = offset;;) {
    offset = skip_spaces(text, offset);
    if (offset - start >= MAX_TRIVIA) return start;
    uint32_t end = skip_comment(text, offset);
    if (end == offset) return offset;
    offset = end;
  }
}

static inline bool has_line_end(Text text, Span span) {
  for (uint32_t at = span.start; at < span.end; at++) {
    if (text.bytes[at] == '\n' || text.bytes[at] == '\r') return true;
  }
  return false;
}

static inline Span word_at(Text text, uint32_t offset) {
  Span word = {offset, offset};
  while (is_word_byte(byte_at(text, word.end))) word.end++;
  return word;
}

// Empty unless one follows on the same line.
static inline Span next_word(Text text, Span word) { return word_at(text, skip_blanks(text, word.end)); }

static inline bool is_word(Text text, Span word, const char *wanted) {
  return byte_at(text, word.start) == wanted[0] &&
         text_is((Text){text.bytes + word.start, word.end - word.start}, wanted);
}

static inline bool is_any_word(Text text, Span word, const char *const *words, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (is_word(text, word, words[i])) return true;
  }
  return false;
}
