// The characters that one position of a pattern accepts.
#pragma once
#include "regexp/regexp.h"

enum { ASCII_END = 0x80, LAST_CODE_POINT = 0x10FFFF, LONG_S = 0x17F, KELVIN_SIGN = 0x212A };

typedef struct {
  uint32_t first, last;
} CharRange;

typedef struct {
  uint64_t ascii[2];
  Vec(CharRange) ranges; // Beyond ASCII, in no order.
  bool is_partial;       // It may have more members beyond ASCII than `ranges` lists.
  bool folds_ranges;     // The other cases of `ranges` are members too.
  bool is_negated;
} CharSet;

void charset_add_range(Arena *arena, CharSet *set, uint32_t first, uint32_t last);
// `letter` is one of `dDsSwW`.
void charset_add_escape(Arena *arena, CharSet *set, uint32_t letter, uint32_t flags);
// The body of `\p{...}` or `\P{...}`. False if the property is not known here.
bool charset_add_property(CharSet *set, Utf16 name, bool negated);
// Adds the other case of each member. Call it last.
void charset_ignore_case(Arena *arena, CharSet *set, uint32_t flags);
RegexpOutcome charset_test(const CharSet *set, uint32_t code_point);

static inline bool is_ascii_letter(uint32_t code_point) {
  return (code_point | 0x20) >= 'a' && (code_point | 0x20) <= 'z';
}

static inline bool is_word_character(uint32_t code_point) {
  return digit_value(code_point) < 36 || code_point == '_';
}

// Only then do the long s and the Kelvin sign count as `s` and `k`.
static inline bool folds_unicode(uint32_t flags) {
  return (flags & REGEXP_IGNORE_CASE) && (flags & REGEXP_CODE_POINTS);
}
