// The maps that reached each access, with the evidence for each: what the verdict weighs.
#pragma once
#include "facts/facts.h"

typedef struct {
  MapId map;
  uint64_t kind; // Equal for the variants of one class, or of one literal.
  bool is_array, is_primitive, is_made_up;
  bool is_late;     // It has a property that was added after construction.
  bool is_credible; // Some credible path built it.
  uint32_t startup, together;
  double weight;   // Episodes, each counted for its credibility.
  double supplied; // The part of `weight` in which the client had chosen the object.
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
