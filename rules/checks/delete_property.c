// delete-property: a `delete` takes a record out of fast mode.
//   Flagged:  delete this.connecting
//   Quiet:    this.connecting = false;  delete cache[key]
#include "cost/heat.h"
#include "rules/cures/cures.h"
#include "rules/shared/check.h"

static const double MIN_RARE_EVIDENCE = 2; // A cold `delete` may be on an odd path, so it needs more.

// A property that came by a computed key is an entry of a table, and so are the others that the same `delete`
// removes.
static bool removes_entries(const Facts *facts, Place place) {
  for (const Step *step = facts->steps.items; step < facts->steps.items + facts->steps.count; step++) {
    if (step->kind != STEP_DELETE || !place_equal(step->place, place)) continue;
    uint32_t added = history_find_key(facts, step->parent, step->key);
    if (added == NONE || facts->steps.items[added].kind == STEP_KEYED_STORE) return true;
  }
  return false;
}

// Adding a key to an empty object and deleting it is how a program asks V8 for a hash table.
static bool starts_table(const Check *check, const Cause *cause) {
  const Step *step = &check->facts->steps.items[cause->step];
  return check->causes->histories.items[cause->step].key_count == 0 && step->flags & STEP_BUILDING &&
         step_creation(check->facts, cause->step)->function == step->function;
}

// Whether the `delete` is part of making or using such objects, and not of tidying one that came from
// elsewhere.
static bool is_routine(const Facts *facts, const Step *step) {
  const Step *creation = &facts->steps.items[step->creation];
  if (creation->kind == STEP_CONSTRUCT || creation->function == step->function) return true;
  uint32_t added = history_find_key(facts, step->parent, step->key);
  return added != NONE && facts->steps.items[added].kind == STEP_LITERAL_KEY &&
         creation->kind == STEP_LITERAL && creation->place.file == step->place.file;
}

static const char *advice(Check *check, const Cause *cause, const char *key) {
  const Facts *facts = check->facts;
  StepKind creation = step_creation(facts, cause->step)->kind;
  if (creation == STEP_CLONE || creation == STEP_REST ||
      history_find_step(facts, cause->step, STEP_ASSIGN) != NONE)
    return check_text(check, "leave %s out while copying, with a literal that names the properties to keep",
                      key_list(check, &cause->keys));
  return check_text(check,
                    "set `%s` to `undefined` instead; if it must be absent, write a literal without it", key);
}

static void report(Check *check, const Cause *cause) {
  const Step *step = &check->facts->steps.items[cause->step];
  Impact impact = cause_impact(check->facts, cause);
  bool is_read_by_name = cause->accesses.count > 0 && impact.heat >= cause->keyed_heat;
  if (!is_read_by_name && (removes_entries(check->facts, cause->place) || starts_table(check, cause))) return;
  bool is_costly =
      (is_read_by_name && cause_is_costly(check, cause)) ||
      (cause_runs_often(cause) && (heat_is_hot(cause->own_run_heat) || is_routine(check->facts, step)));
  // If only episodes delete from an object that start-up made, the client has most often passed the wrong
  // object.
  if (step->tally.startup == 0 && check->facts->steps.items[step->creation].tally.explored == 0)
    is_costly = false;
  if (!impact.is_exact && !cause_runs_often(cause) && cause->own_evidence < MIN_RARE_EVIDENCE)
    is_costly = false;
  if (!impact.is_exact && cause->confidence < MIN_GUESSED_CONFIDENCE) is_costly = false;
  if (!is_costly && cause->own_evidence < ENOUGH_EVIDENCE) return;

  Finding *finding = finding_for(check, cause, is_costly ? LEVEL_WARNING : LEVEL_NOTE);
  const char *name = class_name(check, cause->step);
  finding->message = check_text(check, "deleting `%s` turns %s into a hash table%s%s", finding->subject,
                                name ? check_text(check, "the `%s`", name) : "the object",
                                cause->accesses.count > 0 ? ", which slows " : "",
                                cause->accesses.count > 0 ? slow_accesses_phrase(check, cause) : "");
  finding->label = "the object leaves fast mode here";
  finding->cost =
      cost_text(check, cause,
                "a `delete` takes about %g times as long as a store, and each later read %g times as long",
                price_slowdown(PRICE_DELETE), price_slowdown(PRICE_DICTIONARY_LOAD));
  finding->help = advice(check, cause, finding->subject);
  finding_relate(check, finding, RELATED_CREATION, step_creation(check->facts, cause->step)->place,
                 "the object is created here");
  finding_relate_merged(check, finding, cause, "is also deleted");
  finding_trace(check, finding, cause);
}

static void run(Check *check) { check_each(check, CAUSE_DELETE, report); }

static bool may_stay_undefined(Check *check, const Cause *cause) {
  const FieldUsage *usage = usage_of(check);
  for (uint32_t id = 0; id < check->facts->steps.count; id++) {
    const Step *step = &check->facts->steps.items[id];
    if (step->kind != STEP_DELETE || !place_equal(step->place, cause->place)) continue;
    uint32_t reliances = usage_reliances(usage, kind_of(check, id), step->key) & ~(uint32_t)RELIES_ON_RERUN;
    if (step->flags & STEP_EXPORTS || reliances) return false;
  }
  return true;
}

static void plan_delete(Check *check, Remedy *remedy, const Cause *cause) {
  if (cause->key == NONE || !may_stay_undefined(check, cause)) return;
  Repair repair = {REPAIR_DELETE, cause->place, .keys = repair_key(check, cause->key)};
  repair_blame(check, &repair, cause->place);
  remedy_add(check, remedy, repair);
}

static Remedy cure(Check *check, const Cause *cause, Level level) {
  return cure_each_merged(check, cause, level, plan_delete);
}

DEFINE_RULE(delete_property,
  .id = "delete-property",
  .level = LEVEL_WARNING,
  .summary = "A `delete` takes a record out of fast mode",
  .causes = CAUSE_BIT(CAUSE_DELETE),
  .check = run,
  .label_access = label_hash_table,
  .prices = PRICES(PRICE_DELETE, PRICE_DICTIONARY_LOAD),
  .claim = CLAIM_DICTIONARY,
  .cure = cure,
  .traits = RULE_SLOW_ITSELF);
