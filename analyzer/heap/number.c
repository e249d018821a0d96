// Numbers to strings and back, as ECMAScript spells them.
#include <stdio.h>

#include "heap/string.h"

enum { MAX_DIGITS = 17, PLAIN_UP_TO = 21, PLAIN_DOWN_TO = -6 };

// The fewest digits that read back as `magnitude`, and where the decimal point goes among them.
static int shortest_digits(double magnitude, char *digits) {
  char scientific[32];
  for (int precision = 14; precision < MAX_DIGITS; precision++) {
    (void)snprintf(scientific, sizeof scientific, "%.*e", precision, magnitude);
    if (strtod(scientific, NULL) == magnitude) break;
  }
  int count = 0;
  const char *at = scientific;
  for (; *at != 'e'; at++) {
    if (*at != '.') digits[count++] = *at;
  }
  while (count > 1 && digits[count - 1] == '0') count--;
  digits[count] = '\0';
  return (int)strtol(at + 1, NULL, 10) + 1;
}

static void format_fraction(char *text, size_t size, double number) {
  static const char zeros[] = "000000000000000000000";
  char digits[32];
  int point = shortest_digits(fabs(number), digits), count = (int)strlen(digits);
  const char *sign = number < 0 ? "-" : "";
  if (point > PLAIN_UP_TO || point <= PLAIN_DOWN_TO) {
    (void)snprintf(text, size, "%s%c%s%se%+d", sign, digits[0], count > 1 ? "." : "", digits + 1, point - 1);
  } else if (point >= count) {
    (void)snprintf(text, size, "%s%s%.*s", sign, digits, point - count, zeros);
  } else if (point > 0) {
    (void)snprintf(text, size, "%s%.*s.%s", sign, point, digits, digits + point);
  } else {
    (void)snprintf(text, size, "%s0.%.*s%s", sign, -point, zeros, digits);
  }
}

String *string_from_number(Heap *heap, double number) {
  if (isnan(number)) return string_from_text(heap, text_of("NaN"));
  if (isinf(number)) return string_from_text(heap, text_of(number < 0 ? "-Infinity" : "Infinity"));
  char text[96];
  if (fabs(number) < 1e15 && number == floor(number)) {
    (void)snprintf(text, sizeof text, "%lld", (long long)number);
  } else {
    format_fraction(text, sizeof text, number);
  }
  return string_from_text(heap, text_of(text));
}

static double parse_radix(const char *digits, size_t length, int radix) {
  char *end;
  double number = (double)strtoull(digits, &end, radix);
  return length > 0 && strspn(digits, "0123456789abcdefABCDEF") >= length && end == digits + length ? number
                                                                                                    : NAN;
}

double string_to_number(Heap *heap, const String *string) {
  static const char spaces[] = " \t\n\r\v\f";
  Text text = string_to_text(heap, string);
  const char *start = text.bytes + strspn(text.bytes, spaces), *end = text.bytes + text.length;
  while (end > start && end[-1] && strchr(spaces, end[-1])) end--;
  size_t length = (size_t)(end - start);
  if (length == 0) return 0;
  if (start[0] == '0' && length >= 2) {
    char base = (char)(start[1] | 0x20);
    if (base == 'x' || base == 'o' || base == 'b') {
      return parse_radix(start + 2, length - 2, base == 'x' ? 16 : base == 'o' ? 8 : 2);
    }
  }
  const char *unsigned_part = start + (*start == '-' || *start == '+');
  if (text_is((Text){unsigned_part, (uint32_t)(end - unsigned_part)}, "Infinity")) {
    return *start == '-' ? -INFINITY : INFINITY;
  }
  if (strspn(start, "0123456789+-.eE") < length) return NAN;
  char *parsed;
  double number = strtod(start, &parsed);
  return parsed == end ? number : NAN;
}
