// A value that the analysis cannot see. It remembers what was decided about it, so that one path stays
// consistent.
#pragma once
#include "run/heap/dict.h"
#include "run/heap/salts.h"

typedef enum {
  TYPE_UNDEFINED = 1 << 0,
  TYPE_NULL = 1 << 1,
  TYPE_BOOLEAN = 1 << 2,
  TYPE_SMI = 1 << 3,
  TYPE_DOUBLE = 1 << 4,
  TYPE_BIGINT = 1 << 5,
  TYPE_STRING = 1 << 6,
  TYPE_SYMBOL = 1 << 7,
  TYPE_FUNCTION = 1 << 8,
  TYPE_ARRAY = 1 << 9,
  TYPE_OBJECT = 1 << 10, // Any other object.

  TYPE_NULLISH = TYPE_UNDEFINED | TYPE_NULL,
  TYPE_NUMBER = TYPE_SMI | TYPE_DOUBLE,
  TYPE_REFERENCE = TYPE_FUNCTION | TYPE_ARRAY | TYPE_OBJECT,
  TYPE_ANY = (1 << 11) - 1,
} Types;

typedef enum {
  SOURCE_COMPUTED,    // From other unknowns, or from code that the analysis cannot see.
  SOURCE_INPUT,       // An argument from the synthetic client, or a part of one.
  SOURCE_ENVIRONMENT, // A global or an environment variable that may not exist.
} Source;

struct Unknown {
  uint64_t seed;      // Every decision about it is drawn from this, never from a position or a counter.
  Value resolved;     // What it has turned out to be, or HOLE.
  double low, high;   // Bounds, if it is a number.
  Dict *fields;       // The properties read or written so far, or NULL.
  Unknown *typeof_of; // It is the result of `typeof` on that one.
  uint32_t origin;    // For an input, where it came in: a number that the client gave it. Else NONE.
  uint32_t epoch;
  uint16_t types;         // What it may still be.
  uint16_t element_types; // What its elements are declared to be, or 0.
  bool is_guessed : 1;    // The client has had its chance to say what it is.
  bool is_unresolved : 1; // It comes from an import that was not found.
  bool is_external : 1;   // It comes from the platform or another package, and stands for no made-up value.
  uint8_t source;
  uint8_t depth; // Property reads between it and the value that it came from.
  int8_t truth;  // 1 or -1 once decided.
};

Value unknown_new(Heap *heap, Types types, uint64_t seed);
// Call before changing one.
void unknown_touch(Heap *heap, Unknown *unknown);
void unknown_resolve(Heap *heap, Unknown *unknown, Value value);
// Rules out all but `types`, unless that would leave nothing.
void unknown_narrow(Heap *heap, Unknown *unknown, Types types);

// The value itself, or what an unknown has turned out to be.
static inline Value resolved(Value value) {
  while (is_unknown(value) && !is_hole(as_unknown(value)->resolved)) value = as_unknown(value)->resolved;
  return value;
}

// What a value may be: exactly one type, unless it is unknown.
Types types_of_known(Value value);
static inline Types types_of(Value value) {
  value = resolved(value);
  return is_unknown(value) ? as_unknown(value)->types : types_of_known(value);
}

// REPRESENTATION_NONE if that is not known.
Representation representation_of(const Heap *heap, Value value);
Representation element_representation(const Heap *heap, Value value);
// A hash that does not depend on addresses or positions.
uint64_t seed_of(const Heap *heap, Value value);
