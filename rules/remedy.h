// What would cure a finding, in terms of objects and their keys. analyzer/fix turns it into edits.
#pragma once
#include "base/span.h"

// What a property holds until the program gives it a value.
typedef enum {
  INITIAL_UNDEFINED,
  INITIAL_INTEGER,     // It only holds small integers, and no access was seen to miss it.
  INITIAL_DOUBLE,      // The same for other numbers.
  INITIAL_RARE_DOUBLE, // The same, but many objects never get it, so the initial value may be serialised.
  INITIAL_INHERITED,   // The value or method of the prototype that it will hide.
} InitialValue;

// Code that a repair stands for, and the rule under which a comment there would suppress it.
typedef struct {
  Place place;
  const char *rule;
} BlamedPlace;

typedef Vec(BlamedPlace) BlamedPlaces;

typedef struct {
  const char *name;
  InitialValue initial_value;
  bool is_early;              // A base class's constructor may have set it.
  bool is_hook;               // Whoever extends the class may mean to supply it on a prototype.
  bool is_suppressed;         // One of `blamed_places` is.
  BlamedPlaces blamed_places; // The stores that add it.
} RepairKey;

typedef enum {
  REPAIR_CONSTRUCTOR, // At the head of a class or function: initialise the keys.
  REPAIR_EXTEND,      // At a literal: add the keys, in this order.
  REPAIR_RESHAPE,     // At a literal: make it list exactly the keys, in this order.
  REPAIR_SPREAD,      // At the `{}` of `Object.assign({}, ...)`: copy by spreading.
  REPAIR_DELETE,      // At a `delete` of the one key: store `undefined`.
  REPAIR_DOUBLE,      // At the first value of the one key: start with a double.
} RepairKind;

typedef Vec(RepairKey) RepairKeys;

typedef struct {
  RepairKind kind;
  Place place;
  RepairKeys keys;
  bool is_observed;   // The program would see a new key, a new order or a new first value.
  bool is_suppressed; // One of `blamed_places` is.
  BlamedPlaces blamed_places;
} Repair;

typedef struct {
  Vec(Repair) repairs;
  const char *key; // Unless a repair initialises this one, the finding stays. May be NULL.
} Remedy;
