// What the stages that build an explanation share.
#pragma once
#include "engine/outline.h"
#include "explain/explanation.h"

// Lookups into one group's facts.
typedef struct {
  const Facts *facts;
  Table sites;      // From a place to the worst access there.
  Table commonest;  // From a map to the step that most of its objects took.
  Table hot_fields; // The pairs of a map and a key that a hot access uses.
} FactIndex;

struct Explainer {
  Arena arena;
  const Analysis *analysis;
  uint32_t most_maps;
  FactIndex **indices; // By group, once built.
  Outline **outlines;  // By file, once built.
};

// One of the maps to explain.
typedef struct {
  MapId map;
  IdVec steps; // The histories that end in it, the commonest first.
} Ending;

typedef struct {
  Explainer *explainer;
  Arena *arena;
  const FactIndex *index;
  const Facts *facts;
  const Site *site; // NULL for a creation.
  Vec(Ending) endings;
  Place focus; // Of a finding: the maps that it makes are shown, however rare. Else NOWHERE.
  IdVec first_steps, last_steps; // By node: the commonest steps into the first and the last map of its edge.
  Explanation *out;
} Draft;

static inline uint64_t step_objects(const Step *step) {
  return (uint64_t)step->tally.startup + step->tally.explored;
}

static inline bool span_holds(Span outer, Span inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

// origin.c
// The code at a place, on one line and cut short.
const char *code_at(const Draft *draft, Place place);
// The head of the constructor that a creation calls, or NOWHERE.
Place constructor_of(const Facts *facts, const Step *step);
// Where a reader looks for a step: for a literal's key, that is the whole literal.
Place step_origin_place(const Facts *facts, const Step *step);
Origin origin_of(const Draft *draft, const Step *step, bool parts);

// tree.c
void draft_tree(Draft *draft);

// layout.c
void draft_layouts(Draft *draft);

// remarks.c; these follow the tree and the layouts.
void draft_headline(Draft *draft);
void draft_partings(Draft *draft);
void draft_notes(Draft *draft);
