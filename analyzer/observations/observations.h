// What a real run showed, by place in the source: the best evidence that the engine takes. It is plain data,
// holds none of the program's values, and is exactly what a saved run stores.
#pragma once
#include "base/span.h"
#include "shapemodel/cache.h"

// The kinds of generic code in which V8 spends time when shapes do not let it specialise.
typedef enum {
  EXPENSE_NAMED_LOAD,
  EXPENSE_NAMED_STORE,
  EXPENSE_KEYED_LOAD,
  EXPENSE_KEYED_STORE,
  EXPENSE_LOOKUP, // `in`, `hasOwnProperty`
  EXPENSE_COPY,
  EXPENSE_DELETE,
  EXPENSE_KEYS,
  EXPENSE_PROTOTYPE, // Making or swapping one.
  EXPENSE_DEFINE,    // `defineProperty`, `freeze`
  EXPENSE_CHECKS,    // The inline map checks of a polymorphic access. No part of the total.
  EXPENSE_COUNT
} Expense;

typedef enum { PERIOD_STARTUP, PERIOD_STEADY, PERIOD_COUNT } Period;

// Where one period's time went. All but `samples` are shares of it, and do not overlap.
typedef struct {
  double samples;
  double expenses[EXPENSE_COUNT]; // In the analysed files.
  double outside;                 // The same expenses in all other code.
  double own;                     // The other work of the analysed files, with the builtins that they call.
  double collector, compiler;
} Totals;

// A place that can be found again after lines have moved.
typedef struct {
  uint32_t file; // In Observations.files.
  uint32_t line;
  uint32_t indented; // Bytes from the line's first that is not blank.
  uint32_t hash;     // Of the line.
} Anchor;

typedef enum {
  // Roots.
  ORIGIN_LITERAL,
  ORIGIN_CLASS,
  ORIGIN_CREATED, // V8 does not log how: by `Object.create`, or as a copy.
  ORIGIN_ARRAY,
  ORIGIN_BUILTIN,
  ORIGIN_PRIMITIVE,
  // Transitions.
  ORIGIN_ADDED,
  ORIGIN_DELETED,
  ORIGIN_NORMALISED, // It became a dictionary in another way.
  ORIGIN_SWAPPED,    // It got another prototype.
  ORIGIN_LOCKED,     // Frozen, sealed or made non-extensible.
  ORIGIN_COUNT
} MapOrigin;

// One of V8's maps.
typedef struct {
  MapOrigin origin;
  uint32_t parent;  // An earlier one; NONE for a root, or a dictionary whose past is not known.
  const char *name; // The class, the type or the added property. NULL for a key that is the program's data.
  uint32_t anchor;  // The code that first made it; or NONE.
} ObservedMap;

// The keys that a keyed access was seen with.
enum {
  KEYS_INDEX = 1 << 0,
  KEYS_NEGATIVE = 1 << 1, // Or fractional.
  KEYS_NAME = 1 << 2,
  KEYS_SEVERAL_NAMES = 1 << 3,
  KEYS_OBJECT = 1 << 4,
};

// An operation that took time in generic code, or a busy access that saw several maps.
typedef struct {
  uint32_t anchor;
  Expense expense;
  bool is_site; // The anchor is at an access. Else it is in or just before the operation.
  bool is_store;
  double shares[PERIOD_COUNT];
  double executions; // In the run that logged shapes; 0 if they were not counted.
  CacheState state;  // Of its inline cache, if it has one.
  bool is_churning;  // New maps kept coming for as long as it ran.
  uint32_t keys;     // A set of KEYS_ bits.
  uint32_t map_count;
  IdVec maps; // The first few.
} HotSpot;

typedef struct {
  uint32_t anchor;
  const char *name;
  double share, shape_share; // Of the steady state; the second is part of the first.
} BusyFunction;

typedef struct {
  const char *path; // From Observations.folder.
  IdVec functions;  // A hash of each one's text.
  uint32_t idle;    // So many at the end of those never ran.
} ObservedFile;

// A finding as it was reported, for comparing runs.
typedef struct {
  const char *rule, *file, *function, *subject, *message;
  uint32_t line;
  double share;
} ObservedFinding;

typedef struct {
  const char *folder; // Absolute. NULL in a saved run, whose files have to be looked for.
  const char *v8_version;
  uint32_t isolates; // The processes and workers that ran the analysed files.
  double seconds;    // For which they were busy.
  Totals totals[PERIOD_COUNT];
  Vec(ObservedFile) files;
  Vec(Anchor) anchors;
  Vec(ObservedMap) maps;
  Vec(HotSpot) spots;          // The costliest first.
  Vec(BusyFunction) functions; // The same.
  Vec(ObservedFinding) findings;
} Observations;

typedef struct {
  Place place; // Of its head; NOWHERE if that has changed.
  const char *name;
  double share, shape_share;
} BusyCode;

// What a report says of the run as a whole.
typedef struct {
  const char *path; // Of the saved run, as reports write paths; NULL if it was just measured.
  const char *v8_version;
  uint32_t isolates;
  double seconds;
  Totals totals[PERIOD_COUNT];
  Vec(BusyCode) functions;
  // The spots whose lines have changed or gone, and the files that had them.
  uint32_t stale_spots;
  double stale_share;
  Vec(const char *) stale_files;
  bool matches_nothing; // None of its files was analysed.
} RunSummary;

const char *expense_name(Expense expense);
// For a reader: "named reads"
const char *expense_phrase(Expense expense);

// What shapes cost in the analysed files.
double totals_cost(const Totals *totals);
// A share of the whole run, from those of its periods.
double share_of_run(const Totals totals[PERIOD_COUNT], const double shares[PERIOD_COUNT]);
