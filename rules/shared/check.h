// What the rules share: their input, the judgement of cost, and the pieces that findings are made of.
#pragma once
#include "causes/causes.h"
#include "rules/registry.h"
#include "rules/thresholds.h"

struct Check {
  const Facts *facts;
  const Causes *causes;
  const struct Bill *bill; // Only while the rules speak for a measured run.
  const Rule *rule;        // The one that is running.
  Findings *out;
  struct FieldUsage *usage; // For remedies; made on first use.
  Arena *scratch;           // Dies with the check.
};

typedef void CauseReporter(Check *check, const Cause *cause);

// Calls `report` for each cause of this kind that no other stands for.
void check_each(Check *check, CauseKind kind, CauseReporter *report);

// Judgement.

// How much must change to cure a fault.
typedef enum {
  EFFORT_FIELD,  // A field gets a first value.
  EFFORT_LOCAL,  // A few lines are written in another way.
  EFFORT_DESIGN, // Classes or variants are merged, and all their users change.
} Effort;

Effort cause_effort(const Check *check, const Cause *cause);
// Whether the cost repays that effort. A cause is routine if it rests on no guess.
bool cost_repays(const Check *check, Cost cost, Effort effort, bool is_routine);

// Whether accesses with enough evidence pay for the cause often enough to matter.
bool cause_is_costly(const Check *check, const Cause *cause);
// Whether there is enough evidence that the operation itself runs often.
bool cause_runs_often(const Cause *cause);
// Whether the operation takes more time than all else in the calls that reach it, however seldom they come.
bool cause_dominates_calls(const Cause *cause);
// Whether exploration took the step mostly under a loop, and not once for each call.
bool is_made_in_bulk(const Step *step);
// For a split between literals: whether its access has so many other shapes that it would stay megamorphic.
bool cause_is_one_of_many(const Check *check, const Cause *cause);
// For a split or a family: a warning, a note, or LEVEL_OFF for too little evidence to mention.
Level split_level(const Check *check, const Cause *cause);

// A copy of a cause that adds fields, without the merged stores that saw its objects only as guessed
// arguments.
Cause cause_without_guesses(Check *check, const Cause *cause);

// Texts. They live in the findings' arena.

const char *check_text(Check *check, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *key_name(Check *check, uint32_t key);
// "`a`", "`a` and `b`", "`a`, `b`, `c` and 4 more"
const char *key_list(Check *check, const IdVec *keys);
// The same with none left out.
const char *every_key(Check *check, const IdVec *keys);
// The class of the objects with this history, or NULL if they have none with a name.
const char *class_name(Check *check, uint32_t step);
// "`Task` objects", "objects of `Rule` and 2 other classes", "objects from `parse`", or "objects"
const char *objects_phrase(Check *check, const Cause *cause);
// "the read of `x` in `run`"
const char *access_phrase(Check *check, uint32_t id);
// The same for the cause's hottest access, or a family's own, with "and 3 other accesses".
const char *slow_accesses_phrase(Check *check, const Cause *cause);
// Where a new property belongs: "in the constructor of `Task`", "in the literal that creates them"
const char *birthplace_phrase(Check *check, const Cause *cause);
// The class whose own method adds the field to `this`, or NULL.
const char *owning_class(Check *check, const Cause *cause);
// Every field, with where it belongs: "`a` and `b` in the constructor of `Node`, and `c` in the constructor
// of `Rule`"
const char *fields_phrase(Check *check, const Cause *cause);
// What its keys can hold until they have a value, at no new cost: "`undefined` or `null`", "`NaN`, since ..."
const char *first_value_phrase(Check *check, const Cause *cause);
// Labels for a slow access: "3 shapes reach this access", "read through a hash table here", "numbers are read
// here".
const char *label_shapes(Check *check, const Cause *cause, const Site *site);
const char *label_hash_table(Check *check, const Cause *cause, const Site *site);
const char *label_numbers(Check *check, const Cause *cause, const Site *site);
// How many accesses suffer and how hot they are, then the slowdown, which `format` words.
const char *cost_text(Check *check, const Cause *cause, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// The same for a split, with the slowdown of its worst access.
const char *split_cost_text(Check *check, const Cause *cause);

// Findings. One is valid until the next is added.

Finding *finding_at(Check *check, Place place, uint32_t function, Level level);
// Whether its share rests on made-up calls.
bool is_made_up(const Finding *finding, Cost cost);
// Gives it its weight and share, and makes it a note unless cost_repays. Set its confidence first.
void finding_charge(const Check *check, Finding *finding, Cost cost, Effort effort, bool is_routine);
// "about 6% of the clients' time, by estimate", or NULL if no real client reaches the cost.
const char *share_phrase(Check *check, Cost cost);
// A finding at the cause, with its subject, weight, confidence and the accesses that suffer.
Finding *finding_for(Check *check, const Cause *cause, Level level);
// If a general copier adds the cause's fields to a literal, adds a finding at that literal, and says so.
bool report_copied_fields(Check *check, const Cause *cause);
// Does nothing for a place that no source made, or that the finding already shows.
void finding_relate(Check *check, Finding *finding, RelatedKind kind, Place place, const char *message);
// The same for an access at which the finding might as well have stood.
void finding_relate_peer(Check *check, Finding *finding, Place place, uint32_t function, const char *message);
// Lists the causes that were merged into this one, each as "`key` <predicate>".
void finding_relate_merged(Check *check, Finding *finding, const Cause *cause, const char *predicate);
// Shows the shapes of these histories side by side.
void finding_show_shapes(Check *check, Finding *finding, const uint32_t *steps, uint32_t count);
// Shows the two shapes that meet at the hottest access.
void finding_show_split(Check *check, Finding *finding, const Cause *cause);
// Adds the way from the creation, through the finding's label, to the hottest access.
void finding_trace(Check *check, Finding *finding, const Cause *cause);
