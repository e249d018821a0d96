// What a rule reports. Findings are plain data, and outlive the facts that they came from.
#pragma once
#include "cost/model.h"
#include "rules/remedy.h"

typedef enum { LEVEL_OFF, LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR } Level;

typedef enum {
  RELATED_ACCESS,   // An access that suffers; these come first, the hottest first.
  RELATED_CREATION, // Where the objects are made.
  RELATED_CAUSE,    // Another store, literal or `delete` of the same cause.
  RELATED_CHANGE,   // With `--since`, the changed line that brings the finding.
} RelatedKind;

typedef struct {
  RelatedKind kind;
  Place place;
  const char *message;
  // As in a finding, for a cause that was merged into this one; else NULL. An access at which the finding
  // might as well have stood has the function alone.
  const char *function, *subject;
  bool is_confident; // Such a cause has the confidence to draw a warning of its own.
} Related;

static inline bool related_is_merged_cause(const Related *related) {
  return related->kind != RELATED_ACCESS && related->function;
}

typedef struct {
  const char *name;
  bool differs; // It is what sets this shape apart from the others shown.
} ShapeProperty;

// One of the maps that meet, to be shown beside the others.
typedef struct {
  const char *root; // "literal", a class's name, ...
  // What else sets it apart ("dictionary", "HOLEY_ELEMENTS", "built up from {}"), or NULL.
  const char *detail;
  Place creation;
  Vec(ShapeProperty) properties;
} Shape;

typedef struct {
  Place place;
  const char *message;
} FlowStep;

// The best evidence that the fault itself happens.
typedef struct {
  bool is_known;
  Rank rank;
  uint32_t tests;
  uint32_t trial; // One that saw it: 1 + its index in Facts.trials; or 0.
} Witness;

// What `verify` found in a real run. Reports call it "verdict"; in the code that word is an access's state.
typedef enum {
  CONFIRMATION_NONE,
  CONFIRMATION_NOT_RUN,
  CONFIRMATION_REFUTED,
  CONFIRMATION_CONFIRMED
} Confirmation;

// In the texts, code and users' names stand in backticks. They are raw: each report escapes them for its
// medium.
typedef struct {
  const char *rule;
  Level level;
  Place place;
  const char *message;  // One sentence that stands alone.
  const char *label;    // A few words to put under the code, or NULL.
  const char *cost;     // What it costs: how many accesses, how hot, the measured slowdown. Or NULL.
  const char *evidence; // Where it was seen: in tests, a workload, start-up or made-up calls. Or NULL.
  Witness witness;      // The same, until the engine has worded it.
  const char *help;     // What to change.
  const char *function; // The names of the functions around `place`, joined by "."; "" at the top level.
  // The property or class that it is about; with `function`, it identifies it across edits.
  const char *subject;
  double weight; // For ranking: the worst has the most.
  double share;  // Of the time of its group, from 0 to 1.
  ShareBasis share_basis;
  bool is_doubtful;      // It rests on made-up calls, and is a warning or near to one.
  bool awaits_samples;   // The request has skipped those that could change its level.
  float confidence;      // From 0 to 1.
  uint32_t access_count; // The accesses that suffer; `related` may list fewer.
  Vec(Related) related;
  Vec(Shape) shapes;
  uint32_t shape_count; // The maps that meet; `shapes` may show fewer.
  Vec(FlowStep) flow;   // From the creation, through the split, to the access.
  const char *measured; // What a profile says of its code; NULL without one.
  double time_share;    // Then, that code's share of the time.
  Confirmation confirmation;
  const char *observed; // With a confirmation, what V8 did.
  Remedy remedy;
} Finding;

typedef struct {
  Arena *arena; // Owns the findings and all their texts.
  Finding *items;
  uint32_t count, capacity;
} Findings;

const char *level_name(Level level);
const char *confirmation_name(Confirmation confirmation);
