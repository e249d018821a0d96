// The keyed accesses, enumerations and copies that are slow, and that could be written in a cheaper way.
#pragma once
#include "causes/history.h"
#include "cost/operations.h"

// Each has a cure of its own.
typedef enum {
  FAULT_NONE,
  FAULT_FIELD_NAMES,  // Fields of a record are reached through a variable that holds their names.
  FAULT_FIELD_HELPER, // A helper sets the fields of objects under construction.
  FAULT_DISPATCH,     // A method is picked by its name.
  FAULT_BUILT_NAME,   // The name of a method or a field is joined from parts.
  FAULT_BUILT_KEY,    // The same for the key of a table.
  FAULT_OBJECT_KEY,
  FAULT_NUMBER_KEY,
  FAULT_CUT_KEY, // A table is looked up by strings that were just cut from other text.
  FAULT_MANY_ARRAYS,
  FAULT_OWN_TEST,
  FAULT_MIXED_PRIMITIVES,
  FAULT_MIXED_STRINGS,
  FAULT_EXPORT_GETTER,
  FAULT_WIDE_TEMPLATE, // Computed keys make a hash table of an object that is kept only to be spread.
  FAULT_OPEN_TEMPLATE, // They will if there are many, and their number comes from outside.

  FAULT_COPY_LOOP,
  FAULT_GENERIC_COPY, // Such a loop, for objects of too many kinds for any copy to be fast.
  FAULT_REST,
  FAULT_ASSIGN_TO_NEW,
  FAULT_ASSIGN_FIELDS,
  FAULT_GROWING_COPY,
  FAULT_DEFINE,

  FAULT_INHERITED_KEYS,
  FAULT_INDEXED_KEYS,
  FAULT_DICTIONARY_KEYS,

  FAULT_NEGATIVE_INDEX,
  FAULT_PAST_END,
  FAULT_FROZEN,
} Fault;

typedef struct {
  const Operation *operation;
  OperationCost cost;
  uint32_t step;   // The history of its commonest object, or of the source for a copy; NONE if unknown.
  double evidence; // As for a SlowAccess.
} SlowOperation;

// The operations that one change would cure: those of one fault in one function, or on one table.
typedef struct {
  Fault fault;
  Vec(SlowOperation) operations; // The costliest first.
  SlowOperation lead;            // The one that its finding stands at.
  uint32_t blamed;               // The step that froze the array, or made the dictionary; else NONE.
  bool is_on_table;              // Its objects are tables, and no records or arrays.
  double heat;                   // The slow executions of those with enough evidence.
  double evidence;               // The best.
  double confidence;
  Cost cost;
} OperationCause;

typedef Vec(OperationCause) OperationCauses;

OperationCauses find_operation_causes(Arena *arena, const Histories *histories);
