// Numbers to strings and back, as ECMAScript spells them.
#include <stdio.h>

#include "regexp/regexp.h"
#include "run/heap/string.h"

enum { MAX_DIGITS = 17, PLAIN_UP_TO = 21, PLAIN_DOWN_TO = -6 };

// The fewest digits that read back as `magnitude`, and where the decimal point goes among them.
static int shortest_digits(double magnitude, char *digits) {
  char scientific[32];
  // A subnormal number has so few bits that even 15 digits can be too many.
  for (int precision = isnormal(magnitude) ? 14 : 0; precision < MAX_DIGITS; precision++) {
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
  double number = length > 0 ? 0 : NAN;
  for (size_t i = 0; i < length; i++) {
    char digit[] = {digits[i], '\0'}, *end;
    long value = strtol(digit, &end, radix);
    if (end == digit) return NAN;
    number = number * radix + (double)value;
  }
  return number;
}

double string_to_number(Heap *heap, const String *string) {
  uint32_t first = 0, last = string->length;
  while (first < last && regexp_is_space(string->units[first])) first++;
  while (last > first && regexp_is_space(string->units[last - 1])) last--;
  Text text = string_to_text(heap, string_from_units(heap, string->units + first, last - first));
  const char *start = text.bytes, *end = text.bytes + text.length;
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
