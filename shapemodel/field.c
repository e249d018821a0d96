#include "shapemodel/field.h"

#include <math.h>
#include <stdint.h>

Representation representation_of_number(double number) {
  // Node is built without pointer compression, so a Smi has 32 bits. NaN fails the comparison.
  bool in_range = number >= INT32_MIN && number <= INT32_MAX;
  if (!in_range || (double)(int32_t)number != number) return REPRESENTATION_DOUBLE;
  return number == 0 && signbit(number) ? REPRESENTATION_DOUBLE : REPRESENTATION_SMI;
}

static bool is_numeric(Representation representation) {
  return representation == REPRESENTATION_SMI || representation == REPRESENTATION_DOUBLE;
}

Representation representation_join(Representation field, Representation value) {
  if (field == value || value == REPRESENTATION_NONE) return field;
  if (field == REPRESENTATION_NONE) return value;
  return is_numeric(field) && is_numeric(value) ? REPRESENTATION_DOUBLE : REPRESENTATION_TAGGED;
}

const char *representation_name(Representation representation) {
  static const char *const names[] = {"none", "Smi", "double", "heap object", "tagged"};
  return names[representation];
}
