// Checks a finding's claim, which its rule gives, against the log of one isolate.
#pragma once
#include "verify/matching.h"

// Of two isolates' outcomes, the later in this list stands.
typedef enum {
  OUTCOME_NOT_RUN,
  OUTCOME_UNSEEN, // The code ran, but the log does not show the thing claimed.
  OUTCOME_REFUTED,
  OUTCOME_CONFIRMED,
} Outcome;

typedef struct {
  Outcome outcome;
  const char *observed; // It lives in the run's arena.
} Result;

typedef struct {
  ChangeKind kind;
  Place place;
} Change;

typedef struct {
  Arena *arena;
  const Analysis *analysis;
  const Recording *recording;
  Matches matches;
  Vec(Change) changes;
} ObservedRun;

Result claim_check(const ObservedRun *run, const Finding *finding);

bool claim_needs_map_details(const Finding *finding);
