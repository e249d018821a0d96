// What each path of steps amounts to, worked out once so that two histories compare in constant time.
#pragma once
#include "causes/thresholds.h"
#include "facts/facts.h"

// The objects that a programmer thinks of as one type: those of one class, or of one literal in the source.
typedef struct {
  uint32_t creation; // Its first creation step.
  uint32_t roots;    // How many times its class or prototype was made and then used.
  uint64_t objects;
  Tally made;             // The same, by where they came from.
  IdVec keys;             // The properties that any of them get, by steps that are not rare.
  uint32_t all_keys;      // How many they get by any step.
  uint32_t most_keys;     // The most that one of them has.
  uint32_t builders;      // The functions that add properties to it before it is stored anywhere.
  uint32_t tags;          // The most constant strings that one of its properties takes.
  uint32_t computed_keys; // The properties that it gets by `o[k] = v`.
  bool is_table;          // It starts empty, and is filled and mostly read by computed keys.
} Kind;

typedef struct {
  uint64_t order; // A hash of the keys, in order.
  uint64_t set;   // A hash of the keys, in any order.
  uint64_t bits;  // A bit for each key, so that few differing bits mean few differing keys.
  uint64_t birth; // `order` when the literal or the copy was complete; 0 if it had no keys.
  uint64_t base;  // A hash of the place that added the first key, which the subclasses of one class share.
  uint32_t key_count;
  uint32_t kind;
  uint32_t first_child, next_sibling;
  // The steps on the path that put the object in a state that it is still in; else NONE.
  uint32_t dictionary, holes, sparse, widening;
  bool is_misguessed; // A step on the path was taken only because of a wrong guess; see misguesses.c.
} History;

// The objects of start-up and the credible episodes that took a step at one place.
typedef struct {
  double all;
  double late; // They got a property there when they were complete.
} Takers;

typedef struct {
  const Facts *facts;
  History *items; // By step.
  Vec(Kind) kinds;
  Table originals;     // From History.order to the first step that added the last key other than by copying.
  Table order_objects; // From History.order to how many objects get those keys in that order, anywhere.
  Table copiers;       // From a place that adds keys which it does not name, to how varied its work is.
  Table copied_kinds;  // From such a place to the number of kinds that it fills.
  Table taker_ids;     // From a place to its index in `takers`.
  Vec(Takers) takers;
  Table misguesses;   // Pairs of a site and a step.
  Table constructing; // The steps taken during construction, by parent, key and function.
} Histories;

Histories histories_build(Arena *arena, const Facts *facts);

// NULL if no step is there.
const Takers *histories_takers(const Histories *histories, Place place);

void histories_find_misguesses(Arena *arena, Histories *histories);
// Whether the synthetic client brought these objects to an access that is meant for others.
bool sighting_is_misguess(const Histories *histories, uint32_t site, const Sighting *sighting);
// The share of its objects that the program itself brought, from 0 to 1.
double sighting_own_share(const Sighting *sighting);
// Whether both are of one kind, or of classes with a common base.
bool histories_are_related(const Histories *histories, uint32_t left, uint32_t right);

bool step_adds_key(const Step *step);
// The synthetic client chooses the key that it gives to a setter of any property.
bool step_has_guessed_key(const Step *step);
// Whether the step adds its property while the object is still being made.
bool step_is_part_of_making(const Facts *facts, const Step *step);
const Step *step_creation(const Facts *facts, uint32_t step);
const Kind *history_kind(const Histories *histories, uint32_t step);
// Replaces `out` with the steps that added the properties that the object has, in order.
void history_keys(Arena *arena, const Facts *facts, uint32_t step, IdVec *out);
// The step on the path that added `key`, or NONE.
uint32_t history_find_key(const Facts *facts, uint32_t step, uint32_t key);
// The last step of this kind on the path, or NONE.
uint32_t history_find_step(const Facts *facts, uint32_t step, StepKind kind);

// Whether nearly all objects with this history went on to get `key`, by steps that all have these flags.
bool history_always_gets(const Histories *histories, uint32_t step, uint32_t key, uint32_t flags);
// Whether `function` went on to give `key` to an object with this history that was still being constructed.
bool history_is_constructed_further(const Histories *histories, uint32_t step, uint32_t key,
                                    uint32_t function);
// Whether the step is in code that copies whatever it is given, to objects of any kind.
bool step_is_generic_copy(const Histories *histories, uint32_t step);
// The same, judged by the kinds alone: a wide record has many keys too.
bool step_serves_many_kinds(const Histories *histories, uint32_t step);
// Whether one constructor or literal serves as many types, told apart by a tag, as a parser's nodes are.
bool kind_has_variants(const Kind *kind);
// A property that holds one constant string in the first history and another in the second, or NONE.
uint32_t histories_tag(const Facts *facts, uint32_t left, uint32_t right);
