// What the logs say of each operation in the scripts that ran. Offsets count UTF-16 code units in the text
// that ran, which may be compiled code.
#pragma once
#include "measure/measure.h"
#include "measure/thresholds.h"

// An access, or a copy, a loop over keys or another operation that may take a generic path.
typedef struct {
  uint32_t page;
  Span span; // An inline cache's is empty.
  Expense expense;
  bool has_cache;
  bool is_unnamed_call; // It may be no such operation at all.
  bool is_loaders;      // A test runner or a loader wrote it, as for the use of an imported name.
  bool is_uncounted;    // A process was killed before it reported how often this ran.
  uint32_t met;         // A set of MET_ bits.
  double executions;    // Negative until they are worked out.
  double ticks[PERIOD_COUNT], checks[PERIOD_COUNT];
  double runtime_ticks; // Those of `ticks` that lay in V8's C++.

  const Site *site; // Or NULL.
  HotSpot spot;     // What its cache says. `maps` are in Measurer.maps.
} RunOperation;

typedef struct {
  uint32_t offset;
  double count;
} Count;

// One script.
typedef struct {
  Script *script;
  LineIndex lines;
  IdVec starts;     // Of the lines.
  IdVec operations; // In no order.
  Vec(Count) counts;
  bool is_summed; // Then `counts` is in order, and holds counts in place of changes.
  bool is_parsed;
} Page;

typedef struct {
  MapOrigin origin;
  uint32_t parent;
  const char *name;
  Place place;
} LedgerMap;

// The time of one function of the source.
typedef struct {
  const Function *function;
  double ticks, shape_ticks; // In the steady state.
} FunctionTime;

// An operation, at one of its places in the analysed files.
typedef struct {
  Place place;
  uint32_t operation;
} Placement;

typedef Vec(Placement) Placements;

struct Measurer {
  Arena *arena;
  const Analysis *analysis;
  Locator *locator;
  AccessIndex accesses;
  Names code_names; // The property names that the analysed files spell out.

  Vec(Page) pages;
  Table page_ids; // By script.
  Vec(RunOperation) operations;
  Table operation_ids;
  Placements accesses_run; // At the sites that they match.
  Table access_ids;
  Placements all_placed; // At the positions that V8 and source maps give; filled when first asked for.
  bool is_placed, is_sorted;
  Vec(LedgerMap) maps;
  Table map_ids;
  Vec(FunctionTime) functions;
  Table function_ids;
  bool *has_run;       // By analysed file.
  Vec(Place) compiled; // The start of each function that V8 compiled, which it does at the first call.
  Table compiled_ids;

  const char *v8_version;
  uint32_t isolates;
  double seconds;
  // In ticks. What `operations` holds is not counted here.
  Totals totals[PERIOD_COUNT];
};

// ledger.c
uint32_t page_of(Measurer *measurer, Script *script);
uint32_t page_offset(const Page *page, Position position);
// Where an offset of a script lies in the analysed files; NOWHERE if it does not.
Place page_place(Measurer *measurer, uint32_t page, uint32_t offset);
// The same in the script and in each of its sources.
uint32_t page_places(Measurer *measurer, uint32_t page, uint32_t offset, Place places[MAX_MAP_CHAIN]);
// The operation of this kind that starts there, made if it is new.
uint32_t operation_at(Measurer *measurer, uint32_t page, uint32_t offset, Expense expense);
// How often it ran; 1 if executions were not counted.
double operation_executions(Measurer *measurer, uint32_t id);

// operations.c: adds the operations that have no inline cache, once.
void page_parse(Measurer *measurer, uint32_t page);
