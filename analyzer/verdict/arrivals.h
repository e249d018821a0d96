// The maps that reached each access, with the evidence for each: what the verdict weighs.
#pragma once
#include "facts/facts.h"

typedef enum { SORT_INSTANCE, SORT_PLAIN, SORT_ARRAY, SORT_PRIMITIVE, SORT_BUILTIN } Sort;

typedef enum {
  PROOF_WEAK,
  PROOF_FIRM,    // It routinely meets another map there, on paths that needed no guess.
  PROOF_CERTAIN, // Initialisation brought it.
} Proof;

typedef struct {
  MapId map;
  Proof proof;
  uint64_t kind; // Equal for the variants of one class, or of one literal.
  Sort sort;
  bool is_dictionary;
  bool is_made_up;  // An array that stands for an input, whose elements kind is not known.
  bool is_warm_up;  // An array from a place that goes on to make wider ones, as V8 soon does from the start.
  bool is_doubtful; // What the caller passed has been copied into it, so it may stand for many.
  bool is_late;     // It has a property that was added after construction.
  bool is_credible; // Some credible path built it.
  uint32_t startup, episodes, executions, together;
  uint32_t absent;   // Executions that did not find the property on the object itself.
  uint32_t supplied; // Executions on an object that the client had chosen.
  uint32_t builders; // Credible episodes that built it, anywhere.
  double weight;     // Episodes, each counted for its credibility.
} Arrival;

// The commonest first.
typedef struct {
  Arrival *items;
  uint32_t count;
  double weight;
} Arrivals;

// One for each site.
Arrivals *arrivals_gather(Arena *arena, const Facts *facts);
const Arrival *arrivals_find(const Arrivals *arrivals, MapId map);
