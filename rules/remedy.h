// What would cure a finding, in terms of objects and their keys. analyzer/fix turns it into edits.
#pragma once
#include "base/span.h"

// What a property holds until the program gives it a value.
typedef enum {
  FILLER_UNDEFINED,
  FILLER_INTEGER,     // It only holds small integers, and no access was seen to miss it.
  FILLER_DOUBLE,      // The same for other numbers.
  FILLER_RARE_DOUBLE, // The same, but many objects never get it, so the filler may be serialised.
  FILLER_INHERITED,   // The value or method of the prototype that it will hide.
} Filler;

typedef struct {
  const char *name;
  Filler filler;
  bool is_early; // A base class's constructor may have set it.
} RepairKey;

typedef enum {
  REPAIR_CONSTRUCTOR, // At the head of a class or function: initialise the keys.
  REPAIR_EXTEND,      // At a literal: add the keys, in this order.
  REPAIR_RESHAPE,     // At a literal: make it list exactly the keys, in this order.
  REPAIR_SPREAD,      // At the `{}` of `Object.assign({}, ...)`: copy by spreading.
  REPAIR_DELETE,      // At a `delete` of the one key: store `undefined`.
  REPAIR_DOUBLE,      // At the first value of the one key: start with a double.
  REPAIR_PACK,        // At a `new Array(n)`: leave no holes.
} RepairKind;

typedef Vec(RepairKey) RepairKeys;

typedef struct {
  RepairKind kind;
  Place place;
  RepairKeys keys;
} Repair;

typedef struct {
  Vec(Repair) repairs;
  const char *key; // Unless a repair initialises this one, the finding stays. May be NULL.
} Remedy;
