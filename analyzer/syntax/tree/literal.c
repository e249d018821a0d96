#include "syntax/tree/literal.h"

#include <math.h>
#include <stdio.h>

enum { NOT_A_DIGIT = 99, LAST_CODE_POINT = 0x10FFFF };

typedef struct {
  Text text;
  uint32_t at;
} Reader;

static uint32_t digit_value(char byte) {
  if (is_digit(byte)) return (uint32_t)(byte - '0');
  char lower = (char)(byte | 0x20);
  return lower >= 'a' && lower <= 'f' ? (uint32_t)(lower - 'a' + 10) : NOT_A_DIGIT;
}

static bool take(Reader *reader, char byte) {
  if (reader->at == reader->text.length || reader->text.bytes[reader->at] != byte) return false;
  reader->at++;
  return true;
}

static uint32_t read_digits(Reader *reader, uint32_t base, uint32_t most) {
  uint32_t value = 0;
  for (; most > 0 && reader->at < reader->text.length && value <= LAST_CODE_POINT; most--, reader->at++) {
    uint32_t digit = digit_value(reader->text.bytes[reader->at]);
    if (digit >= base) break;
    value = value * base + digit;
  }
  return value <= LAST_CODE_POINT ? value : REPLACEMENT_CHARACTER;
}

static uint32_t read_unicode(Reader *reader) {
  if (!take(reader, '{')) return read_digits(reader, 16, 4);
  uint32_t value = read_digits(reader, 16, NONE);
  take(reader, '}');
  return value;
}

// An escaped surrogate pair is one code point, so that it equals the same character written plainly.
static uint32_t read_unicode_pair(Reader *reader) {
  uint32_t high = read_unicode(reader);
  Reader ahead = *reader;
  if (high < 0xD800 || high > 0xDBFF || !take(&ahead, '\\') || !take(&ahead, 'u')) return high;
  uint32_t low = read_unicode(&ahead);
  if (low < 0xDC00 || low > 0xDFFF) return high;
  *reader = ahead;
  return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

// What follows a backslash; NONE for a line continuation.
static uint32_t read_escape(Reader *reader) {
  char first = reader->text.bytes[reader->at];
  if (first >= '0' && first <= '7') return read_digits(reader, 8, first <= '3' ? 3 : 2);
  uint32_t code_point = utf8_next(reader->text, &reader->at);
  switch (code_point) {
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case 'x': return read_digits(reader, 16, 2);
    case 'u': return read_unicode_pair(reader);
    case '\r': take(reader, '\n'); return NONE;
    case '\n':
    case 0x2028:
    case 0x2029: return NONE;
    default: return code_point;
  }
}

static bool is_verbatim(Text text) {
  for (uint32_t i = 0; i < text.length; i++) {
    if (text.bytes[i] == '\\' || text.bytes[i] == '\r' || text.bytes[i] & 0x80) return false;
  }
  return true;
}

static uint32_t intern_decoded(Tree *tree, Span span, bool reads_escapes) {
  Reader reader = {.text = tree_text(tree, span)};
  if (is_verbatim(reader.text)) return tree_intern(tree, reader.text);
  Buffer value = {.arena = tree->arena};
  while (reader.at < reader.text.length) {
    uint32_t code_point = utf8_next(reader.text, &reader.at);
    if (code_point == '\r') {
      take(&reader, '\n');
      code_point = '\n';
    } else if (code_point == '\\' && reads_escapes && reader.at < reader.text.length) {
      code_point = read_escape(&reader);
    }
    if (code_point != NONE) buffer_add_code_point(&value, code_point);
  }
  const char *bytes = buffer_string(&value);
  return tree_intern(tree, (Text){bytes, value.count});
}

uint32_t literal_cooked(Tree *tree, Span span) { return intern_decoded(tree, span, true); }

uint32_t literal_raw(Tree *tree, Span span) { return intern_decoded(tree, span, false); }

static double number_in_base(const char *digits, uint32_t base) {
  double value = 0;
  for (; digit_value(*digits) < base; digits++) value = value * base + digit_value(*digits);
  return value;
}

double literal_number(Tree *tree, Span span) {
  Text text = tree_text(tree, span);
  char *digits = arena_alloc(tree->arena, text.length + 2);
  uint32_t length = 0;
  for (uint32_t i = 0; i < text.length; i++) {
    if (text.bytes[i] != '_') digits[length++] = text.bytes[i];
  }
  if (length < 10 && digits[0] != '0' && strspn(digits, "0123456789") == length)
    return number_in_base(digits, 10);
  if (digits[0] != '0') return strtod(digits, NULL);
  if ((digits[1] | 0x20) == 'b') return number_in_base(digits + 2, 2);
  if ((digits[1] | 0x20) == 'o') return number_in_base(digits + 2, 8);
  return strspn(digits, "01234567") == length ? number_in_base(digits, 8) : strtod(digits, NULL);
}

uint32_t literal_number_key(Tree *tree, double number) {
  if (isinf(number)) return tree_intern(tree, text_of("Infinity"));
  char text[48];
  int decimals = 0;
  for (;; decimals++) {
    snprintf(text, sizeof text, "%.*e", decimals, number);
    if (decimals == 16 || strtod(text, NULL) == number) break;
  }
  char *mark = strchr(text, 'e');
  int exponent = (int)strtol(mark + 1, NULL, 10);
  if (exponent < -6 || exponent >= 21) {
    snprintf(mark, sizeof text - (size_t)(mark - text), "e%+d", exponent);
  } else if (exponent < decimals) {
    snprintf(text, sizeof text, "%.*f", decimals - exponent, number);
  } else {
    if (decimals > 0) memmove(text + 1, text + 2, (size_t)decimals);
    memset(text + 1 + decimals, '0', (size_t)(exponent - decimals));
    text[exponent + 1] = '\0';
  }
  return tree_intern(tree, text_of(text));
}

bool literal_is_index(Text key) {
  if (key.length == 0 || key.length > 10 || (key.bytes[0] == '0' && key.length > 1)) return false;
  uint64_t value = 0;
  for (uint32_t i = 0; i < key.length; i++) {
    if (!is_digit(key.bytes[i])) return false;
    value = value * 10 + digit_value(key.bytes[i]);
  }
  return value < UINT32_MAX;
}

bool text_contains(Text text, const char *word) {
  size_t length = strlen(word);
  const char *end = text.bytes + text.length;
  for (const char *at = text.bytes; (size_t)(end - at) >= length; at++) {
    at = memchr(at, word[0], (size_t)(end - at) - length + 1);
    if (!at) return false;
    if (memcmp(at, word, length) == 0) return true;
  }
  return false;
}
