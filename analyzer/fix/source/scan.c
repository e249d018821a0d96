#include "fix/source/scan.h"

static const char LINE_SEPARATOR[] = "\xE2\x80\xA8", PARAGRAPH_SEPARATOR[] = "\xE2\x80\xA9";

bool is_at(Text text, uint32_t at, const char *expected) {
  size_t length = strlen(expected);
  return at + length <= text.length && memcmp(text.bytes + at, expected, length) == 0;
}

bool ends_at(Text text, uint32_t at, const char *expected) {
  uint32_t length = (uint32_t)strlen(expected);
  return at >= length && is_at(text, at - length, expected);
}

bool is_one_of(char byte, const char *bytes) { return byte && strchr(bytes, byte); }

static bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

Text trimmed(Text text) {
  uint32_t end = skip_spaces_back(text, text.length);
  return text_between(text, end ? skip_spaces(text, 0) : 0, end);
}

bool spans_lines(Text text) {
  return text.length && (memchr(text.bytes, '\n', text.length) || memchr(text.bytes, '\r', text.length));
}

uint32_t skip_word(Text text, uint32_t at) {
  while (is_word_byte(byte_at(text, at))) at++;
  return at;
}

uint32_t skip_blanks(Text text, uint32_t at) {
  while (is_blank(byte_at(text, at))) at++;
  return at;
}

uint32_t skip_spaces(Text text, uint32_t at) {
  while (is_space(byte_at(text, at))) at++;
  return at;
}

uint32_t skip_spaces_back(Text text, uint32_t at) {
  while (at > 0 && is_space(text.bytes[at - 1])) at--;
  return at;
}

uint32_t skip_comment(Text text, uint32_t at) {
  if (is_at(text, at, "//")) {
    while (at < text.length && !is_line_end(text.bytes[at]) && !is_at(text, at, LINE_SEPARATOR) &&
           !is_at(text, at, PARAGRAPH_SEPARATOR))
      at++;
  } else if (is_at(text, at, "/*")) {
    for (at += 2; at < text.length; at++)
      if (is_at(text, at, "*/")) return at + 2;
  }
  return at;
}

uint32_t skip_trivia(Text text, uint32_t at) {
  for (at = skip_spaces(text, at); skip_comment(text, at) != at;)
    at = skip_spaces(text, skip_comment(text, at));
  return at;
}

uint32_t skip_trailing_comments(Text text, uint32_t at) {
  uint32_t end = at, next = skip_blanks(text, at);
  for (; skip_comment(text, next) != next; next = skip_blanks(text, end)) end = skip_comment(text, next);
  return next == text.length || is_line_end(text.bytes[next]) ? end : at;
}

uint32_t skip_brackets(Text text, uint32_t at) {
  uint32_t depth = 0;
  for (; at < text.length; at = skip_trivia(text, at + 1)) {
    char byte = text.bytes[at];
    if (is_one_of(byte, "'\"`")) {
      for (at++; at < text.length && text.bytes[at] != byte;) at += text.bytes[at] == '\\' ? 2 : 1;
    }
    depth += is_one_of(byte, "([{<");
    if (is_one_of(byte, ")]}>") && !ends_at(text, at + 1, "=>") && --depth == 0) return at + 1;
  }
  return text.length;
}

bool starts_line(Text text, uint32_t at) {
  while (at > 0 && is_blank(text.bytes[at - 1])) at--;
  return at == 0 || is_line_end(text.bytes[at - 1]) || (at == 3 && is_at(text, 0, "\xEF\xBB\xBF"));
}

bool ends_line(Text text, uint32_t at) {
  at = skip_blanks(text, skip_trailing_comments(text, at));
  return at == text.length || is_line_end(text.bytes[at]);
}

Text indent_at(Text text, uint32_t at) {
  while (at > 0 && !is_line_end(text.bytes[at - 1])) at--;
  if (at == 0 && is_at(text, 0, "\xEF\xBB\xBF")) at = 3;
  return text_between(text, at, skip_blanks(text, at));
}
