// What would cure a finding, in terms of objects and their keys. analyzer/fix turns it into edits.
#pragma once
#include "base/span.h"

// What a property holds until the program gives it a value.
typedef enum {
  FILLER_UNDEFINED,
  FILLER_INTEGER,   // It only holds small integers, and no access was seen to miss it.
  FILLER_DOUBLE,    // The same for other numbers.
  FILLER_INHERITED, // The method that it will hide.
} Filler;

typedef struct {
  const char *name;
  Filler filler;
  bool is_early; // A base class's constructor may have set it.
} ChangeKey;

typedef enum {
  CHANGE_CONSTRUCTOR, // At the head of a class or function: initialise the keys.
  CHANGE_EXTEND,      // At a literal: add the keys, in this order.
  CHANGE_RESHAPE,     // At a literal: make it list exactly the keys, in this order.
  CHANGE_SPREAD,      // At the `{}` of `Object.assign({}, ...)`: copy by spreading.
  CHANGE_DELETE,      // At a `delete` of the one key: store `undefined`.
  CHANGE_DOUBLE,      // At the first value of the one key: start with a double.
  CHANGE_PACK,        // At a `new Array(n)`: leave no holes.
} ChangeKind;

typedef Vec(ChangeKey) ChangeKeys;

typedef struct {
  ChangeKind kind;
  Place place;
  ChangeKeys keys;
} Change;

typedef struct {
  Vec(Change) changes;
  const char *key; // Unless a change initialises this one, the finding stays. May be NULL.
} Remedy;
