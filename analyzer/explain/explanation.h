// The part of V8's transition tree behind one place in the source, as plain data.
//
// In the texts, code and users' names stand in backticks. They are raw: each renderer escapes them.
#pragma once
#include "engine/analysis.h"

typedef struct {
  Place place;
  const char *text; // "if `user.email`", "when `fail` is called"
} Condition;

// A piece of code that takes objects along an edge.
typedef struct {
  Place place;
  const char *code;          // On one line, and cut short.
  Vec(Condition) conditions; // The outermost first.
} Origin;

// A map, and the edge that leads to it. The keys of one literal, and long runs of plain stores, are one edge.
typedef struct {
  uint32_t parent; // NONE for a root.
  IdVec children;
  const char *label;     // "new User", "+email", "delete id"
  Vec(Origin) origins;   // The commonest first.
  uint32_t origin_count; // `origins` may hold fewer.
  uint32_t layout;       // In Explanation.layouts, if it is one of the maps explained; else NONE.
  bool parts;            // Some objects take this edge and others do not.
} TreeNode;

typedef struct {
  const char *name;
  MapProperty property;
  uint32_t slot;    // Among the fields in the object, or among those outside it.
  bool is_accessed; // By the access that is explained.
  bool is_hot;      // Some hot access uses it.
  bool differs;     // Another of the maps lacks it, or keeps it elsewhere.
} Field;

typedef struct {
  const char *name; // "A", "B", ...
  const char *root; // "literal", a class's name, ...
  MapId map;
  MapInfo info;
  const char *summary; // "4 in-object slots, HOLEY_ELEMENTS"
  Vec(Field) fields;   // None for a dictionary.
} Layout;

typedef struct {
  Place place; // May be NOWHERE.
  const char *text;
} Remark;

typedef Vec(Remark) Remarks;

typedef enum {
  SUBJECT_ACCESS,   // The maps that reach it.
  SUBJECT_CREATION, // The maps that the objects of a literal, a `new` or a constructor end with.
} Subject;

typedef struct {
  Subject subject;
  Place place;
  CacheState state;     // For an access.
  const char *headline; // "the read of `x` is polymorphic: 2 maps reach it"
  Vec(TreeNode) nodes;  // Depth first, so a parent comes before its children.
  Vec(Layout) layouts;  // The commonest first.
  uint32_t map_count;   // `layouts` may hold fewer.
  Remarks partings;     // Where the histories diverge.
  Remarks notes;        // What else matters: a field out of object, values that the analysis cannot see.
} Explanation;

typedef Vec(const Explanation *) Explanations;

// Owns the explanations, and the indices that make the next one quick. One thread at a time.
typedef struct Explainer Explainer;

// The analysis must have kept its facts, and must outlive the explainer. This does no work yet.
Explainer *explainer_new(const Analysis *analysis);
void explainer_free(Explainer *explainer);
// From now on it explains every map at a place, and not only the first few.
void explainer_show_all(Explainer *explainer);

// The access whose name is at this offset; else the innermost creation around it, or the constructor whose
// name is there. NULL if there is none, or if the file is not a reported one.
const Explanation *explain_offset(Explainer *explainer, uint32_t file, uint32_t offset);
// Each access on a line, the worst first, and then each creation that starts there.
Explanations explain_line(Explainer *explainer, uint32_t file, uint32_t line);
// The access that suffers most from a finding; else the objects made or changed at its place. Or NULL.
const Explanation *explain_finding(Explainer *explainer, const Finding *finding);
