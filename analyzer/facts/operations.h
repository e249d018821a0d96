// The operations other than named accesses whose speed depends on a shape: keyed accesses, tests for a key,
// enumerations and copies.
#pragma once
#include "facts/facts.h"

typedef enum {
  OPERATION_LOAD,    // `a[k]`; or `a.b`, if primitives make it slow.
  OPERATION_STORE,   // `a[k] = v`
  OPERATION_IN,      // `k in a`
  OPERATION_HAS_OWN, // `hasOwnProperty`, `Object.hasOwn`
  OPERATION_VISIT,   // `for...of` or an array method passes on an element of a frozen array.
  OPERATION_FOR_IN,
  OPERATION_KEYS,   // `Object.keys`, `values` and `entries`
  OPERATION_CLONE,  // `{ ...a }`
  OPERATION_SPREAD, // A spread that is not the first entry of its literal.
  OPERATION_REST,
  OPERATION_ASSIGN,
  OPERATION_DEFINE, // `defineProperty`, once for each property.
  OPERATION_IMPORT, // A use of a name from a module that is compiled to getters.
} OperationKind;

// What was true of one execution.
typedef enum {
  // Where a key that is a name came from.
  MARK_CONSTANT_KEY, // The source spells it, or it is a symbol.
  MARK_LISTED_KEY,   // An enumeration gave it.
  MARK_DATA_KEY,     // It was cut from other text, or is unknown.
  MARK_BUILT_KEY,    // The running call has just joined it from parts.
  MARK_OBJECT_KEY,
  MARK_NUMBER_KEY, // A number that is no index.
  MARK_CUT_KEY,    // With MARK_DATA_KEY: it has not been a name before, so V8 must intern it.
  MARK_PASSED_KEY, // With MARK_CONSTANT_KEY: it is an argument of the running function.

  MARK_CHANGED_KEY, // With MARK_OBJECT_KEY: earlier in the call, that object gave another key.

  MARK_NEGATIVE_INDEX,
  MARK_PAST_END,
  MARK_EXPECTED,   // With a negative one: the code tests what it has read, so its author expects that.
  MARK_FROZEN,     // The elements are frozen, sealed or not extensible.
  MARK_METHOD,     // The value read is a function.
  MARK_ENUM_CACHE, // It reads the current key of a `for...in`, which knows where the field is.
  MARK_COPIED,     // It stores what was just read from another object by the same key.

  // The receiver, or the source of a copy.
  MARK_UNKNOWN_OBJECT,
  MARK_DICTIONARY,
  MARK_INDEXED,   // It has elements.
  MARK_INHERITED, // One of its prototypes has an enumerable property.
  MARK_EMPTY,
  MARK_OPEN,  // It may have properties that the analysis does not know.
  MARK_GROWN, // The same code made it, as a copy with fewer keys.

  // The target of a copy or a definition.
  MARK_NEW_TARGET,   // It is an empty literal.
  MARK_CONSTRUCTING, // Its constructor is running.
  MARK_SHARED,       // It is a prototype, a function or a module's exports, which are set up once.
  MARK_SAME_LAYOUT,  // It can take the source's map, so `Object.assign` copies all at once.

  MARK_DOWNLEVELLED, // The source has a field or a spread, which the compiler turns into this call.
  MARK_COUNT
} OperationMark;

#define MARK_BIT(mark) (UINT32_C(1) << (mark))

// The way that V8 is expected to do it.
typedef enum {
#define MECHANISM(name, text) MECHANISM_##name,
#include "facts/mechanisms.def"
#undef MECHANISM
} Mechanism;

enum { KEPT_NAMES = 8, KEPT_OPERANDS = 8 };

// The objects of one map at an operation.
typedef struct {
  uint32_t step; // The history of the first.
  MapId map;
  uint32_t count;
  uint8_t logs; // As in a sighting; MOST_LOGS if the realm saw it itself.
} Operand;

struct Operation {
  OperationKind kind;
  Place place;
  uint32_t function;
  uint32_t flags; // As for a step.
  uint32_t site;  // For a load or a store; else NONE.
  Tally tally;    // Without the plain uses of an index, which only the site counts.
  Tally marks[MARK_COUNT];
  uint64_t properties; // Those listed or copied, in all executions on known objects.
  Place cause;         // For an import, the re-export.
  uint32_t source;     // For a store with MARK_COPIED, the load; else NONE.

  uint32_t name_count, operand_count;
  uint32_t names[KEPT_NAMES]; // The first few known ones, in Facts.keys.
  Operand operands[KEPT_OPERANDS];
  uint64_t episode_names; // Only for counting.

  // For the mean of several samples; see facts/average.h.
  uint8_t logs, name_logs[KEPT_NAMES];    // Those that had the operation, and each name.
  uint8_t rare_names, rare_operands;      // So many at the end of each list are rare.
  uint32_t logged_names, logged_operands; // Entries in all logs, without start-up's operands.

  Mechanism mechanism; // The verdict.
};

static inline bool operation_has_key(OperationKind kind) { return kind <= OPERATION_HAS_OWN; }

// How many of the first are evidence for a finding. A fix must respect them all.
static inline uint32_t operation_usual_names(const Operation *operation) {
  return operation->name_count - operation->rare_names;
}

static inline uint32_t operation_usual_operands(const Operation *operation) {
  return operation->operand_count - operation->rare_operands;
}

// The share of its executions that had the mark, from 0 to 1.
double operation_share(const Operation *operation, OperationMark mark);
// Whether it looks up many names, mostly by strings that V8 has yet to intern.
bool operation_has_cut_keys(const Operation *operation);
// The executions that took its mechanism's slow path.
const Tally *operation_slow_tally(const Operation *operation);
const char *operation_kind_name(OperationKind kind);
const char *mechanism_name(Mechanism mechanism);
