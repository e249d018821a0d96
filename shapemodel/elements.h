// Elements kinds: how an object stores its indexed properties. Each kind is a map of its own.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "shapemodel/field.h"

typedef enum {
  PACKED_SMI_ELEMENTS,
  HOLEY_SMI_ELEMENTS,
  PACKED_DOUBLE_ELEMENTS,
  HOLEY_DOUBLE_ELEMENTS,
  PACKED_ELEMENTS,
  HOLEY_ELEMENTS,
  PACKED_NONEXTENSIBLE_ELEMENTS,
  HOLEY_NONEXTENSIBLE_ELEMENTS,
  PACKED_SEALED_ELEMENTS,
  HOLEY_SEALED_ELEMENTS,
  PACKED_FROZEN_ELEMENTS,
  HOLEY_FROZEN_ELEMENTS,
  DICTIONARY_ELEMENTS,
  FAST_SLOPPY_ARGUMENTS_ELEMENTS,
  INT8_ELEMENTS,
  UINT8_ELEMENTS,
  UINT8_CLAMPED_ELEMENTS,
  INT16_ELEMENTS,
  UINT16_ELEMENTS,
  INT32_ELEMENTS,
  UINT32_ELEMENTS,
  FLOAT32_ELEMENTS,
  FLOAT64_ELEMENTS,
  BIGINT64_ELEMENTS,
  BIGUINT64_ELEMENTS,
} ElementsKind;

// V8's name for it.
const char *elements_kind_name(ElementsKind kind);
// Whether it is one of the first six, which form the lattice. The functions below leave the others alone.
static inline bool elements_is_fast(ElementsKind kind) { return kind <= HOLEY_ELEMENTS; }
bool elements_is_holey(ElementsKind kind);
ElementsKind elements_with_holes(ElementsKind kind);
ElementsKind elements_without_holes(ElementsKind kind);
// The narrowest kind from `kind` on that holds such a value. REPRESENTATION_NONE widens nothing.
ElementsKind elements_with_value(ElementsKind kind, Representation value);
ElementsKind elements_join(ElementsKind left, ElementsKind right);

// An object's elements, as far as they decide its kind.
typedef struct {
  ElementsKind kind;
  bool is_array;
  uint32_t length;   // An array's length; else one past the highest index.
  uint32_t capacity; // Of the backing store.
  uint32_t used;     // Indices that hold a value.
  bool stays_sparse; // An element has attributes, which only the sparse kind can hold.
} Backing;

// After a store at `index`, which `is_new` unless it holds a value already. It may widen, grow, get holes,
// become sparse, or become dense again. An array then has room for `value`, and the caller widens it for the
// rest.
Backing backing_store(Backing backing, uint32_t index, Representation value, bool is_new);
// After `array.length = length`. The caller corrects `used` when it shrinks.
Backing backing_set_length(Backing backing, uint32_t length);
// Whether a hash table of `used` indices is much smaller than a store of this capacity.
bool backing_is_wasteful(uint32_t used, uint64_t capacity);
// The capacity once elements have been appended, one at a time, up to `length`.
uint32_t backing_capacity_after_pushes(uint32_t capacity, uint32_t length);
// `new Array(length)`.
Backing backing_presized(uint32_t length);
