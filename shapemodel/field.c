#include "shapemodel/field.h"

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
