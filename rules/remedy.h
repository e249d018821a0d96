// What would cure a finding, in terms of objects and their keys. analyzer/fix turns it into edits.
#pragma once
#include "base/span.h"

// What a property holds until the program gives it a value.
typedef enum {
  INITIAL_UNDEFINED,
  INITIAL_INTEGER,     // It only holds small integers, and no access was seen to miss it.
  INITIAL_DOUBLE,      // The same for other numbers.
  INITIAL_RARE_DOUBLE, // The same, but many objects never get it, so the initial value may be serialised.
  INITIAL_INHERITED,   // What reading it gives: a prototype's value or method, or what a base class set.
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
  bool is_early;              // Code that the constructor calls may set it.
  bool follows_base;          // Then, that was only seen once the base class was done.
  bool is_hook;               // Whoever extends the class may mean to supply it on a prototype.
  bool is_suppressed;         // One of `blamed_places` is.
  BlamedPlaces blamed_places; // The stores that add it.
} RepairKey;

typedef enum {
  REPAIR_CONSTRUCTOR, // At the head of a class or function: initialise the keys.
  REPAIR_EXTEND,      // At a literal: add the keys, in this order.
  REPAIR_RESHAPE,     // At a literal: make it list exactly the keys, in this order.
  REPAIR_SPREAD,      // At `Object.assign({}, ...)` or its `{}`: copy by spreading.
  REPAIR_DELETE,      // At a `delete` of the one key: store `undefined`.
  REPAIR_DOUBLE,      // At the first value of the one key: start with a double.
  REPAIR_OWN_KEYS,    // At the object of a `for...in`: loop over `Object.keys`.
  REPAIR_MAP,         // At the creation of a table: make it a `Map`.
  REPAIR_NUMBER_MAP,  // The same, if its keys can stay numbers.
  REPAIR_BARE_TABLE,  // At the empty literal of a table: make it with no prototype.
  REPAIR_KEY_ONCE,    // At an access whose key is an object: convert that once for all its accesses.
  REPAIR_BOUNDS,      // At a read by index: test that the index is not negative.
  REPAIR_TYPE_GUARD,  // At a read: test that `typeof` gives none of the keys.
  REPAIR_SHORTCUT,    // At a read of a method of all primitives: pass it by where `typeof` gives one of the
                      // keys.
  REPAIR_STRING_CALL, // At the read of a method that only strings reach: take it from `String.prototype`.
  REPAIR_READ_TEST,   // At a test for the one own key: compare its value with `undefined`.
  REPAIR_COPY,        // At a rest pattern or `Object.assign`: copy the keys by name.
  REPAIR_COPY_LOOP,   // At the store of a copying loop: the same, or with no keys, spread.
  REPAIR_DESCRIPTORS, // At a copy that `Object.create` makes from descriptors: store what can be stored.
  REPAIR_HOIST,       // At the head of a class or function, or at a literal: move it out of its function.
} RepairKind;

typedef Vec(RepairKey) RepairKeys;

typedef struct {
  RepairKind kind;
  Place place;
  RepairKeys keys;
  bool is_observed;   // The program would see a new key, a new order or a new first value.
  bool is_partial;    // It lowers the cost of the finding, which may stay.
  bool is_suppressed; // One of `blamed_places` is.
  BlamedPlaces blamed_places;
} Repair;

typedef struct {
  Vec(Repair) repairs;
  const char *key; // Unless a repair initialises this one, the finding stays. May be NULL.
  bool is_slight;  // A measured run shows next to nothing to gain, so it is applied only by choice or trial.
  bool
      is_trade; // It writes an unstable access in place of slower code, and so takes a choice or a trial too.
} Remedy;
