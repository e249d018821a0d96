// dictionary-mode: a record is stored as a hash table, for a reason other than `delete`.
//   Flagged:  return { index, get label() { ... } }
//   Quiet:    const table = Object.create(null), used with computed keys
#include "causes/blame.h"
#include "rules/shared/operations.h"

typedef struct {
  const char *reason, *help;
} Explanation;

static Explanation explain(Check *check, const Step *step) {
  const char *key = key_name(check, step->key);
  if (step->kind == STEP_ACCESSOR && step->flags & STEP_IN_LITERAL)
    return (Explanation){check_text(check, "the accessor `%s` in a literal", key),
                         "move the accessor to a class, or store a plain value"};
  if (step->kind == STEP_ACCESSOR || step->kind == STEP_RECONFIGURE)
    return (Explanation){
        check_text(check, "defining the accessor `%s` on the object itself", key),
        "define the accessor once, on the class or prototype, and keep its state in a field"};
  if (step->kind == STEP_KEYED_STORE || step->kind == STEP_ASSIGN)
    return (Explanation){step->kind == STEP_ASSIGN ? "adding this many properties by `Object.assign`"
                                                   : "adding this many properties by computed keys",
                         "build the object with `Object.fromEntries`, or spread a template that was built so "
                         "and has every key"};
  if (step->kind == STEP_PARSE || step_adds_key(step))
    return (Explanation){"having this many properties", "split the object into smaller ones, or use a `Map`"};
  if (map_info(check->facts->maps, step->map).prototype.index == NO_OBJECT.index)
    return (Explanation){"a `null` prototype", "use a literal or a class; to inherit nothing, use a "
                                               "constructor whose `prototype` is `Object.create(null)`"};
  return (Explanation){"a literal this wide", "split the object into smaller ones, or use a `Map`"};
}

static bool is_worth_warning(const Check *check, const Cause *cause, Impact impact) {
  const Histories *histories = &check->causes->histories;
  bool is_accessor = check->facts->steps.items[cause->step].kind == STEP_ACCESSOR;
  // An accessor of its own also makes each object slow to create.
  if (impact.is_exact || (is_accessor && cause_runs_often(cause))) return true;
  // A constructor runs for each object, though only its callers say how many those are.
  bool is_in_constructor =
      cause->function != NONE && check->facts->functions.items[cause->function].is_constructor;
  if (is_accessor && is_in_constructor && cause_dominates_calls(cause)) return true;
  if (!cause_is_costly(check, cause) || history_kind(histories, cause->step)->objects == 1) return false;
  // Options are made once for each call, and a general copier only follows what it is given.
  bool holds_options =
      site_sighting(&check->facts->sites.items[cause->worst.site], cause->worst.step)->is_doubtful;
  return is_accessor ||
         (cause_runs_often(cause) && is_made_in_bulk(&check->facts->steps.items[cause->step]) &&
          !holds_options && !step_serves_many_kinds(histories, cause->step));
}

static void report(Check *check, const Cause *cause) {
  const Step *step = &check->facts->steps.items[cause->step];
  if (cause->accesses.count == 0) return;
  Impact impact = cause_impact(check->facts, cause);
  // An object that is mostly used with computed keys is a table on purpose.
  if (cause->keyed_heat > impact.heat) return;
  bool is_costly = is_worth_warning(check, cause, impact);
  if (impact.count == 0 && check->facts->sites.items[cause->accesses.items[0].site].tally.explored > 0)
    return;

  Explanation explanation = explain(check, step);
  Finding *finding = finding_for(check, cause, is_costly ? LEVEL_WARNING : LEVEL_NOTE);
  if (step->kind != STEP_ACCESSOR) finding->subject = "";
  finding->message = check_text(check, "%s makes the object a hash table, which slows %s", explanation.reason,
                                slow_accesses_phrase(check, cause));
  finding->label = step->parent == NONE ? "born as a hash table" : "the object leaves fast mode here";
  finding->cost = cost_text(check, cause, "a read from a hash table takes about %g times as long",
                            price_slowdown(PRICE_DICTIONARY_LOAD));
  finding->help = explanation.help;
  finding_relate(check, finding, RELATED_CREATION, step_creation(check->facts, cause->step)->place,
                 "the object is created here");
  finding_relate_merged(check, finding, cause, "does the same");
  finding_trace(check, finding, cause);
}

static void run(Check *check) {
  check_each(check, CAUSE_DICTIONARY, report);
  report_operations(check, word_dictionary);
}

DEFINE_RULE(dictionary_mode,
  .id = "dictionary-mode",
  .level = LEVEL_WARNING,
  .summary = "A record is stored as a hash table",
  .causes = CAUSE_BIT(CAUSE_DICTIONARY),
  .check = run,
  .label_access = label_hash_table,
  .prices = PRICES(PRICE_DICTIONARY_LOAD, PRICE_GETTER_IN_LITERAL, PRICE_EXPORT_GETTER, PRICE_DICTIONARY_SPREAD),
  .claim = CLAIM_DICTIONARY,
  .cure = NULL,
  .traits = 0);
