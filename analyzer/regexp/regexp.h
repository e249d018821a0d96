// ECMAScript regular expressions over UTF-16. Only cases.c has Unicode tables, and small ones: where other
// case folding or `\p{...}` beyond ASCII would decide a match, the answer is "undecided", never a guess.
#pragma once
#include <stdbool.h>

#include "base/vec.h"

typedef struct {
  const uint16_t *units;
  uint32_t length;
} Utf16;

// The flags as `RegExp.prototype.flags` orders them; the nth letter is the nth bit.
#define REGEXP_FLAG_LETTERS "dgimsuvy"

enum {
  REGEXP_INDICES = 1 << 0,
  REGEXP_GLOBAL = 1 << 1,
  REGEXP_IGNORE_CASE = 1 << 2,
  REGEXP_MULTILINE = 1 << 3,
  REGEXP_DOT_ALL = 1 << 4,
  REGEXP_UNICODE = 1 << 5,
  REGEXP_UNICODE_SETS = 1 << 6,
  REGEXP_STICKY = 1 << 7,
  REGEXP_CODE_POINTS = REGEXP_UNICODE | REGEXP_UNICODE_SETS,
};

typedef enum { REGEXP_READY, REGEXP_INVALID, REGEXP_UNSUPPORTED } RegexpStatus;

typedef struct {
  RegexpStatus status;
  uint32_t flags;
  Vec(Utf16) groups; // The name of each, or an empty one. Group 0 is the whole match. Set in any status.
  bool has_names;

  const struct RegexpNode *tree;
  const struct RegexpInstruction *code;
  uint32_t register_count;
} Regexp;

// False for an unknown, repeated or conflicting letter.
bool regexp_parse_flags(Utf16 letters, uint32_t *flags);
// The result keeps no pointer to `source`.
const Regexp *regexp_compile(Arena *arena, Utf16 source, uint32_t flags);

typedef struct {
  uint32_t target, value;
  bool is_choice; // An instruction and a position to try; else a register and its old value.
} RegexpBacktrack;

// Memory that matches reuse. Start one with `RegexpMatcher matcher = {.arena = arena}`.
typedef struct {
  Arena *arena;
  IdVec registers; // After a match: the start and end of each group, or NONE if it took no part.
  Vec(RegexpBacktrack) stack;
  uint32_t steps; // What the last match took.
} RegexpMatcher;

typedef enum { REGEXP_NO_MATCH, REGEXP_MATCH, REGEXP_UNDECIDED } RegexpOutcome;

// The first match from `start` on, or only at `start` if the pattern is sticky. Undecided too if the pattern
// is not ready, or the budget of steps runs out.
RegexpOutcome regexp_match(RegexpMatcher *matcher, const Regexp *regexp, Utf16 subject, uint32_t start,
                           uint32_t budget);

enum { REGEXP_SAMPLE_LENGTH = 96 };

// Writes a short string that is likely to match, and returns its length. Assertions may spoil it, so the
// caller checks.
uint32_t regexp_sample(const Regexp *regexp, uint64_t seed, uint16_t units[REGEXP_SAMPLE_LENGTH]);

// What `\s` matches, which is also what `trim` removes.
bool regexp_is_space(uint32_t code_point);

static inline bool is_lead_surrogate(uint32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
static inline bool is_trail_surrogate(uint32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }

static inline uint32_t join_surrogates(uint32_t lead, uint32_t trail) {
  return 0x10000 + ((lead - 0xD800) << 10) + (trail - 0xDC00);
}

// The code point at `*offset`, which moves past it. A lone surrogate stands for itself.
static inline uint32_t utf16_next(Utf16 text, uint32_t *offset) {
  uint32_t unit = text.units[(*offset)++];
  if (!is_lead_surrogate(unit) || *offset == text.length || !is_trail_surrogate(text.units[*offset]))
    return unit;
  return join_surrogates(unit, text.units[(*offset)++]);
}

// Returns how many units it wrote.
static inline uint32_t utf16_encode(uint32_t code_point, uint16_t units[2]) {
  units[0] = (uint16_t)code_point;
  if (code_point < 0x10000) return 1;
  units[0] = (uint16_t)(0xD800 + ((code_point - 0x10000) >> 10));
  units[1] = (uint16_t)(0xDC00 + (code_point & 0x3FF));
  return 2;
}

bool utf16_equal(Utf16 left, Utf16 right);

// Whether it is known to have no other case.
bool is_caseless(uint32_t code_point);
// NONE where it would take the whole of Unicode's tables.
uint32_t change_case(uint32_t code_point, bool to_upper);

// The value of a digit in any radix up to 36; 36 for anything else.
static inline uint32_t digit_value(uint32_t unit) {
  if (unit >= '0' && unit <= '9') return unit - '0';
  return (unit | 0x20) >= 'a' && (unit | 0x20) <= 'z' ? (unit | 0x20) - 'a' + 10 : 36;
}
