// Field representations: how a map says that a property's value is stored.
#pragma once
#include <stdbool.h>

// Of a field, or of one value: a value is never TAGGED, and NONE stands for one that is not known.
typedef enum {
  REPRESENTATION_NONE,
  REPRESENTATION_SMI,
  REPRESENTATION_DOUBLE,
  REPRESENTATION_HEAP_OBJECT, // Anything but a number, `undefined` and `null` included.
  REPRESENTATION_TAGGED,
  REPRESENTATION_UNDEFINED_DOUBLE, // Of an element only: `undefined`, where doubles can hold it.
} Representation;

typedef enum {
  FIELD_UNCHANGED,
  FIELD_INITIALISED, // Its first known value.
  FIELD_GENERALISED, // In place: the same map, and code that relied on it deoptimises.
  FIELD_DEPRECATED,  // Smi to double: the map and its subtree are replaced, and old objects migrate.
} FieldChange;

Representation representation_join(Representation field, Representation value);
const char *representation_name(Representation representation);
