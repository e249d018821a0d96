// A JavaScript value in 64 bits: a tag in the top 16, or a double shifted above the tags. Zero is
// `undefined`.
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/sanitizer.h"

typedef struct String String;
typedef struct Object Object;
typedef struct Unknown Unknown;
typedef struct Cell Cell;

typedef struct {
  uint64_t bits;
} Value;

typedef enum {
  TAG_SPECIAL,
  TAG_SMI,
  TAG_STRING,
  TAG_SYMBOL,
  TAG_OBJECT,
  TAG_UNKNOWN,
  TAG_CELL,
  TAG_DOUBLE
} Tag;

enum { TAG_SHIFT = 48 };

#define UNDEFINED ((Value){0})
#define NULL_VALUE ((Value){1})
#define FALSE_VALUE ((Value){2})
#define TRUE_VALUE ((Value){3})
#define HOLE ((Value){4}) // No value at all. Programs never see it.

static inline bool value_is(Value left, Value right) { return left.bits == right.bits; }
static inline bool has_tag(Value value, Tag tag) { return value.bits >> TAG_SHIFT == tag; }
static inline bool is_undefined(Value value) { return value.bits == 0; }
static inline bool is_nullish(Value value) { return value.bits <= 1; }
static inline bool is_boolean(Value value) { return (value.bits | 1) == 3; }
static inline bool is_hole(Value value) { return value.bits == 4; }
static inline bool is_smi(Value value) { return has_tag(value, TAG_SMI); }
static inline bool is_double(Value value) { return value.bits >> TAG_SHIFT >= TAG_DOUBLE; }
static inline bool is_number(Value value) { return is_smi(value) || is_double(value); }
static inline bool is_string(Value value) { return has_tag(value, TAG_STRING); }
static inline bool is_symbol(Value value) { return has_tag(value, TAG_SYMBOL); }
static inline bool is_object(Value value) { return has_tag(value, TAG_OBJECT); }
static inline bool is_unknown(Value value) { return has_tag(value, TAG_UNKNOWN); }

static inline Value tagged(Tag tag, uint64_t payload) {
  return (Value){(uint64_t)tag << TAG_SHIFT | payload};
}
static inline Value boolean_value(bool truth) { return (Value){2U + truth}; }
static inline Value smi_value(int32_t number) { return tagged(TAG_SMI, (uint32_t)number); }
static inline Value string_value(const String *string) { return tagged(TAG_STRING, (uintptr_t)string); }
static inline Value symbol_value(uint32_t key) { return tagged(TAG_SYMBOL, key); }
static inline Value object_value(const Object *object) { return tagged(TAG_OBJECT, (uintptr_t)object); }
static inline Value unknown_value(const Unknown *unknown) { return tagged(TAG_UNKNOWN, (uintptr_t)unknown); }
static inline Value cell_value(const Cell *cell) { return tagged(TAG_CELL, (uintptr_t)cell); }

// A Smi wherever V8 could use one, so equal numbers have equal bits.
static inline Value number_value(double number) {
  if (number >= INT32_MIN && number <= INT32_MAX) {
    int32_t whole = (int32_t)number;
    if (whole == number && (whole != 0 || !signbit(number))) return smi_value(whole);
  }
  uint64_t bits = 0x7FF8000000000000U;
  if (!isnan(number)) memcpy(&bits, &number, sizeof bits);
  return (Value){bits + ((uint64_t)TAG_DOUBLE << TAG_SHIFT)};
}

static inline void *payload_of(Value value) {
  return (void *)(uintptr_t)(value.bits &
                             (((uint64_t)1 << TAG_SHIFT) - 1)); // NOLINT(performance-no-int-to-ptr)
}

static inline int32_t as_smi(Value value) { return (int32_t)(uint32_t)value.bits; }
static inline uint32_t as_symbol(Value value) { return (uint32_t)value.bits; }
static inline String *as_string(Value value) { return payload_of(value); }

// A value of the wrong type mostly points into the same arena, where AddressSanitizer sees nothing amiss.
static inline Object *as_object(Value value) {
  SANITIZER_ASSERT(is_object(value));
  return payload_of(value);
}

static inline Unknown *as_unknown(Value value) {
  SANITIZER_ASSERT(is_unknown(value));
  return payload_of(value);
}

static inline Cell *as_cell(Value value) { return payload_of(value); }

static inline double as_number(Value value) {
  if (is_smi(value)) return as_smi(value);
  uint64_t bits = value.bits - ((uint64_t)TAG_DOUBLE << TAG_SHIFT);
  double number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

// ECMAScript's ToInt32.
static inline int32_t wrap_to_int32(double number) {
  if (fabs(number) < 0x1p63) return (int32_t)(uint32_t)(int64_t)number;
  if (!isfinite(number)) return 0;
  return (int32_t)(uint32_t)(int64_t)fmod(number, 4294967296.0);
}
