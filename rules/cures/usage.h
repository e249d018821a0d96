// How each kind of object comes by its properties: what remedies are made from.
#pragma once
#include "rules/shared/check.h"

// One property of one kind of object.
typedef struct {
  uint32_t kind, key;
  uint32_t next;          // Among the kind's fields.
  Place store;            // The first in the source that adds it.
  uint32_t constructor;   // The first to run of the constructors that add it themselves, or NONE.
  uint32_t level;         // In the kind's chain, the first constructor under which it was added; or NONE.
  uint32_t real_level;    // The same, where a real run or a real client added it.
  uint32_t guessed_level; // The same, where only made-up options were copied in.
  uint64_t objects;       // Those that get it,
  uint64_t built;         // and those that get it while being built.
  uint32_t least_rank, most_rank; // Its place among the properties that every object is built with.
  double heat;                    // Of the stores that add it.
  uint64_t doubles, smis;         // The values that its accesses saw.
  Representation representation;
  uint32_t held;        // What those give it, as for a step.
  bool is_credible;     // A real run adds it too, not only a wrong guess or a generic copy.
  bool is_blamed;       // Some cause concerns it.
  bool is_early;        // While the object is constructed, something other than a constructor adds it.
  bool is_own;          // A subclass's constructor stores it, and no real run adds it before that.
  bool precedes_chain;  // It was added before any constructor of the chain had added a property.
  bool is_named;        // A store in the source was seen to set it.
  bool is_unguessed;    // It did so to an object that was no guessed argument.
  bool is_missed;       // A read found it missing.
  bool has_real_double; // Start-up or a real client brought one.
} Field;

typedef struct {
  uint32_t family; // Another kind of its family, or itself.
  uint32_t next;   // In the family, which starts at the kind that stands for it.
  uint32_t first_field;
  IdVec chain;         // For a class, the reported constructors that add its properties, the base first.
  uint32_t copy_level; // In the chain, the first under which properties are copied in by key; or NONE.
  uint32_t born;       // For a literal, the step that adds the last key that it lists; or its creation.
  bool is_copied_into; // For a family: they are built by copying properties that the code does not name.
  bool is_copied;      // For a family: their properties are copied to other objects.
  bool is_explored;    // For a family: calls from outside make some, so their callers may see them.
  bool has_explored_objects; // The same for the kind itself. An episode may leave one unfinished.
  bool is_in_workload;       // A benchmark, a named client or a measured run uses such objects.
  bool is_blamed;
  const Remedy *remedy; // The family's, once it is known.
} KindUsage;

// A family is the classes that share a base, or the literals that list the same keys and meet.
typedef struct FieldUsage {
  KindUsage *kinds;
  Vec(Field) fields;
  Table field_ids;   // By kind and key.
  Table reliances;   // By family and key, a set of RelianceKind; NONE stands for all of either.
  Table empty_reads; // The same pairs, where a read gave `null` or `undefined`.
  Table blind_reads; // The keys of reads that no path reached, or that unknown objects did.
  Table shared;      // The keys that some function or some prototype's property is called.
  Table helpers;     // The functions that add properties to objects under construction.
} FieldUsage;

static inline uint32_t base_of(const KindUsage *kind) {
  return kind->chain.count ? kind->chain.items[0] : NONE;
}

static inline uint32_t kind_of(const Check *check, uint32_t step) {
  return check->causes->histories.items[step].kind;
}

// The index of the constructor in the kind's chain, or NONE.
uint32_t chain_level(const KindUsage *kind, uint32_t constructor);

FieldUsage *usage_of(Check *check);
uint32_t usage_family(const FieldUsage *usage, uint32_t kind);
// NULL if the kind's objects never get it, or are born with it.
Field *usage_field(const FieldUsage *usage, uint32_t kind, uint32_t key);
// The set of RelianceKind that holds for the key in the kind's family.
uint32_t usage_reliances(const FieldUsage *usage, uint32_t kind, uint32_t key);
// Whether every object of the kind gets the field while it is built.
bool field_is_always_built(const Check *check, const Field *field);
// Whether a number in the place of a missing value could be told from it.
bool usage_sees_placeholder(const FieldUsage *usage, uint32_t kind, uint32_t key);
InitialValue field_initial_value(const Check *check, const Field *field);

// Used while usage_of builds it. The field is valid until the next is added.
Field *usage_add_field(Check *check, FieldUsage *usage, uint32_t kind, uint32_t key, Place store);
void usage_read_reliances(Check *check, FieldUsage *usage);
void usage_read_sites(Check *check, FieldUsage *usage);
