// The lattice of elements kinds. Among the fast kinds, the lowest bit says holey and the rest how wide.
#include "shapemodel/elements.h"

enum { HOLEY_BIT = 1 };

const char *elements_kind_name(ElementsKind kind) {
#define NAME(kind) [kind] = #kind
  static const char *const names[] = {
      NAME(PACKED_SMI_ELEMENTS),
      NAME(HOLEY_SMI_ELEMENTS),
      NAME(PACKED_DOUBLE_ELEMENTS),
      NAME(HOLEY_DOUBLE_ELEMENTS),
      NAME(PACKED_ELEMENTS),
      NAME(HOLEY_ELEMENTS),
      NAME(PACKED_NONEXTENSIBLE_ELEMENTS),
      NAME(HOLEY_NONEXTENSIBLE_ELEMENTS),
      NAME(PACKED_SEALED_ELEMENTS),
      NAME(HOLEY_SEALED_ELEMENTS),
      NAME(PACKED_FROZEN_ELEMENTS),
      NAME(HOLEY_FROZEN_ELEMENTS),
      NAME(DICTIONARY_ELEMENTS),
      NAME(FAST_SLOPPY_ARGUMENTS_ELEMENTS),
      NAME(INT8_ELEMENTS),
      NAME(UINT8_ELEMENTS),
      NAME(UINT8_CLAMPED_ELEMENTS),
      NAME(INT16_ELEMENTS),
      NAME(UINT16_ELEMENTS),
      NAME(INT32_ELEMENTS),
      NAME(UINT32_ELEMENTS),
      NAME(FLOAT32_ELEMENTS),
      NAME(FLOAT64_ELEMENTS),
      NAME(BIGINT64_ELEMENTS),
      NAME(BIGUINT64_ELEMENTS),
  };
#undef NAME
  return names[kind];
}

bool elements_is_holey(ElementsKind kind) { return kind <= HOLEY_FROZEN_ELEMENTS && (kind & HOLEY_BIT); }

ElementsKind elements_with_holes(ElementsKind kind) {
  return elements_is_fast(kind) ? (ElementsKind)(kind | HOLEY_BIT) : kind;
}

ElementsKind elements_without_holes(ElementsKind kind) {
  return elements_is_fast(kind) ? (ElementsKind)(kind & ~HOLEY_BIT) : kind;
}

ElementsKind elements_with_value(ElementsKind kind, Representation value) {
  if (value == REPRESENTATION_NONE || value == REPRESENTATION_SMI) return kind;
  if (value == REPRESENTATION_UNDEFINED_DOUBLE) return elements_join(kind, HOLEY_DOUBLE_ELEMENTS);
  return elements_join(kind, value == REPRESENTATION_DOUBLE ? PACKED_DOUBLE_ELEMENTS : PACKED_ELEMENTS);
}

ElementsKind elements_join(ElementsKind left, ElementsKind right) {
  if (!elements_is_fast(left)) return left;
  if (!elements_is_fast(right)) return right;
  ElementsKind wider = left > right ? left : right;
  return (ElementsKind)(wider | ((left | right) & HOLEY_BIT));
}
