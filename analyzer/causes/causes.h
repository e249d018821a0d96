// Why accesses are slow: the places in the source to blame, each with the accesses that pay for it.
//
// A *split* is found by comparing the histories of two maps that meet at an access. An *event* is a step that
// leaves an object in a slow state, and costs what the later accesses to it cost. Maps that meet with no
// split between them are a *family*.
#pragma once
#include "causes/history.h"
#include "causes/operations.h"
#include "cost/model.h"

typedef enum {
  // Splits.
  CAUSE_CONDITIONAL_FIELD,
  CAUSE_LATE_FIELD,
  CAUSE_ORDER,
  CAUSE_CONSTRUCTION,
  CAUSE_CLASS_PER_CALL,
  // Families.
  CAUSE_FEW_KINDS,
  CAUSE_MANY_KINDS,
  // Events.
  CAUSE_DELETE,
  CAUSE_DICTIONARY,
  CAUSE_HOLES,
  CAUSE_SPARSE,
  CAUSE_WIDENING,
  CAUSE_PROTOTYPE_SWAP,
  CAUSE_BOXED_FIELD,      // A field of doubles also held something that is no number.
  CAUSE_MIXED_FIELD,      // The same for a field of small integers.
  CAUSE_DEPRECATED_FIELD, // A field of small integers got a double.
  CAUSE_KIND_COUNT
} CauseKind;

// An access that a cause makes slow.
typedef struct {
  uint32_t site;
  uint32_t step;      // The history of the objects that the cause changed.
  uint32_t other;     // For a split, the history that it meets there; else NONE.
  double heat;        // The executions that pay.
  double evidence;    // From ENOUGH_EVIDENCE on, a real run is expected to show it.
  double probability; // By the verdict, that it is as slow as the cause says.
  bool is_foreign;    // It is in a dependency or a client.
  Cost cost;
} SlowAccess;

typedef struct {
  CauseKind kind;
  Place place;
  uint32_t function;
  uint32_t key;        // The property concerned, or NONE.
  uint32_t step;       // The step to blame; of several at one place, the one that costs most.
  uint32_t rival;      // The step that it disagrees with; for a field, the FieldEvent that it disagrees with.
  uint32_t event;      // For a field, the FieldEvent to blame.
  bool is_indirect;    // The place only passes on what its callers decide, or follows another cause.
  double own_heat;     // How often the operation itself runs.
  double own_run_heat; // Of that, what the program's own run showed.
  double own_evidence;
  Cost own_cost;
  double keyed_heat;        // Accesses to the objects by a computed key, whether they suffer or not.
  double double_heat;       // Accesses that read or store a double.
  double confidence;        // That a real run shows it; see confidence.c.
  Cost cost;                // Its own and that of its accesses.
  double weight;            // The time of that, times the confidence.
  bool is_paid_by_workload; // See workload_pays_for.
  SlowAccess worst;         // The costliest access; one of `merged` only if it has none of its own.
  Vec(SlowAccess) accesses; // Each once: those with enough evidence first, then the hot, then the costly.
  uint32_t named;           // How many of the first are worth showing.
  // All properties concerned, those of `merged` too; the first few only. For a family, those that its
  // function reads more than once; see rereads.c.
  IdVec keys;
  uint32_t site;      // For a family, the access that it stands at,
  IdVec members;      // and a history for each of the maps there.
  IdVec rereads;      // For a family, the reads that their function repeats later.
  bool is_duck_typed; // For a family: its access takes any object, and asks whether it has the property.
  IdVec merged;       // Other causes that one change would cure with this one, the worst first.
  bool is_merged;     // Another cause stands for it.
  bool is_duplicate;  // It leads to the same map as another cause, in the same way.
  uint32_t original;  // Equal for a cause and its duplicates. It is no index, once causes are ranked.
  bool is_hidden;     // The user will not see it, so it is not merged with any other.
} Cause;

typedef struct {
  Arena *arena;
  const Facts *facts;
  Histories histories;
  Whole whole;
  const struct CauseFilter *filter;
  Vec(Cause) items;
  OperationCauses operations;
  // Used while they are being found.
  Table by_place;
  IdVec scratch[2];
  const Cause **concerned; // By kind: the last cause to be weighed that changes its objects.
} Causes;

static inline bool cause_is_split(CauseKind kind) { return kind <= CAUSE_CLASS_PER_CALL; }
static inline bool cause_adds_field(CauseKind kind) {
  return kind == CAUSE_CONDITIONAL_FIELD || kind == CAUSE_LATE_FIELD;
}
static inline bool cause_is_family(CauseKind kind) {
  return kind == CAUSE_FEW_KINDS || kind == CAUSE_MANY_KINDS;
}

// Whether the user would see a finding at a place, or why not.
typedef enum { VISIBLE, HIDDEN_BY_COMMENT, HIDDEN_BY_SETTING, HIDDEN_WITH_FILE } Visibility;

// Asked only about causes that would be merged. A comment that hides one of those is in use.
typedef struct CauseFilter {
  Visibility (*visibility)(const void *context, CauseKind kind, Place place);
  // These two are asked about any access.
  bool (*is_foreign)(const void *context, Place place);
  uint32_t (*line)(const void *context, Place place);
  const void *context;
  // By step: whether a real run took it. Unless this is NULL, only what that run showed is a cause.
  const bool *steps_of_run;
} CauseFilter;

static inline bool causes_are_measured(const Causes *causes) {
  return causes->filter && causes->filter->steps_of_run;
}
// A run's maps replace the sightings only at named accesses.
static inline bool causes_pass_over(const Causes *causes, const Site *site) {
  return causes_are_measured(causes) && site->key != NONE && site->rank != RANK_MEASURED;
}

// With a NULL filter, every cause is visible.
Causes causes_find(Arena *arena, const Facts *facts, const CauseFilter *filter);

// The sum of a cause's accesses that have enough evidence.
typedef struct {
  uint32_t count;
  uint32_t hot_count; // Those that are hot on their own.
  double heat;
  double store_heat;        // Of `heat`, that of stores.
  bool is_exact;            // The program's own run showed one of them to be hot.
  bool has_strong_evidence; // That, or a hot read shows it routinely, on paths that forced next to nothing.
  bool is_megamorphic;
} Impact;

Impact cause_impact(const Facts *facts, const Cause *cause);
