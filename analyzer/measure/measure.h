// Gathers V8's logs of a run, by operation of the source. `measure` and `verify` both read the run from here.
#pragma once
#include "measure/matching.h"

typedef struct Measurer Measurer;

typedef struct {
  ChangeKind kind;
  Place place;
} Change;

// The log of one isolate, placed in the analysed files. It lives as long as the recording.
typedef struct {
  Arena *arena;
  const Analysis *analysis;
  const Recording *recording;
  Matches matches;
  Vec(Change) changes;
} Isolate;

// The analysis says which files count and where their accesses are, so it must have kept its facts. All that
// the measurer makes lives in the locator's arena.
Measurer *measurer_new(const Analysis *analysis, Locator *locator);
// Takes in the maps, caches and counts of one isolate. All of these come before any time.
Isolate measurer_add_shapes(Measurer *measurer, Recording *recording);
// After the last shapes, if the times come from a run in which accesses shared their caches, as is V8's way.
void measurer_share_caches(Measurer *measurer);
// Takes in the ticks of one isolate, unless it ran none of the analysed files.
void measurer_add_time(Measurer *measurer, LogSource log);

// What an inline cache met.
enum {
  MET_DICTIONARY = 1 << 0,
  MET_LOCKED = 1 << 1, // A frozen, sealed or non-extensible object.
  MET_PRIMITIVE = 1 << 2,
  MET_END = 1 << 3, // An index past the end.
};

// What the whole run shows of some operations.
typedef struct {
  bool has_run;
  bool is_counted;      // Else they may have run more often.
  double executions;    // Of all together.
  double runtime_ticks; // In V8's C++.
  CacheState state;     // The worst of their caches.
  uint32_t met;         // A set of MET_ bits.
} Activity;

// These come after the last log. The first is for the accesses that start at the place.
Activity measurer_access(Measurer *measurer, Place place);
// For the operations of one kind on the lines of the place, since compiled code may do them in other words.
Activity measurer_operation(Measurer *measurer, Place place, Expense expense);
void activity_add(Activity *sum, Activity part);

typedef enum {
  KEEP_COSTLY,      // The operations that took time.
  KEEP_MEGAMORPHIC, // Every megamorphic access, with no times.
} Keeping;

// The paths in the result start from the folder that holds `directory` and all the files.
Observations *measurer_finish(Measurer *measurer, const char *directory, Keeping keeping);
