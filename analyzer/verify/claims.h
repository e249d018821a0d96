// Checks a finding's claim, which its rule gives, against a run.
#pragma once
#include "measure/measure.h"

// Of two isolates' outcomes, the later in this list stands.
typedef enum {
  OUTCOME_NOT_RUN,
  OUTCOME_UNSEEN, // The code ran, but the log does not show the thing claimed.
  OUTCOME_REFUTED,
  OUTCOME_CONFIRMED,
} Outcome;

typedef struct {
  Outcome outcome;
  const char *observed;
} Result;

typedef Vec(Place) Places;

// claims.c: the claims about maps, which hold within one isolate. The result lives in its arena.

// The accesses that the finding says are slow.
Places claim_accesses(Arena *arena, const Finding *finding);
Result claim_check(const Isolate *isolate, const Finding *finding);
bool claim_needs_map_details(const Finding *finding);

// operations.c: the claims about keyed accesses, enumerations and copies, which the whole run decides.

// The operation whose mechanism the finding claims; NULL if it is about maps.
const Operation *claim_operation(const Analysis *analysis, const Finding *finding);
bool operation_needs_samples(const Operation *operation);
// What the finding's operations did goes to `*activity`.
Result operation_check(Arena *arena, const Analysis *analysis, Measurer *measurer, const Finding *finding,
                       Activity *activity);
