// The time that a real run spent in generic code, by operation of one group.
#pragma once
#include "facts/facts.h"
#include "observations/observations.h"

typedef struct {
  const HotSpot *spot;
  Place place;
  uint32_t function;
  uint32_t site;        // Or NONE.
  uint32_t operation;   // In Facts.operations, or NONE.
  bool is_loop;         // A `for...in`.
  IdVec steps;          // A history for each of the spot's maps.
  double steady, whole; // Its shares of the steady state, and of the whole run.
} Charge;

typedef struct Bill {
  Vec(Charge) charges;     // The costliest first.
  bool is_timed;           // Else it only lists megamorphic accesses.
  const bool *is_reported; // By file.
  const bool *is_absent;   // By file: the run did not load it.
  bool *is_idle;           // By function: the run loaded it, and never called it.
  bool *is_unseen;         // By function: the run cannot speak for it.
} Bill;
