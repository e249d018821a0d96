// conditional-field: only some objects of one kind get a property while being built.
//   Flagged:  constructor(traced) { if (traced) this.trace = [] }
//   Quiet:    constructor(traced) { this.trace = traced ? [] : null }
#include "rules/cures/cures.h"
#include "rules/shared/check.h"

static const char *advice(Check *check, const Cause *cause) {
  const char *keys = every_key(check, &cause->keys);
  const char *birthplace = birthplace_phrase(check, cause);
  switch (check->facts->steps.items[cause->step].kind) {
    case STEP_SPREAD_KEY:
      return check_text(check, "write %s in the literal itself, with `undefined` where there is no value",
                        keys);
    case STEP_LITERAL_KEY:
      return check_text(
          check, "give the object that is spread %s too, with `undefined` where there is no value", keys);
    case STEP_ASSIGN:
    case STEP_KEYED_STORE:
      return check_text(check, "give %s a default %s, so that copying only overwrites properties", keys,
                        birthplace);
    default:
      return check_text(check, "always set %s; where there is no value, use %s", fields_phrase(check, cause),
                        first_value_phrase(check, cause));
  }
}

// Such a copy is as varied as its source, which is most often the caller's options.
static bool is_copy(const Step *step) { return step->kind == STEP_ASSIGN || step->kind == STEP_KEYED_STORE; }

static void report(Check *check, const Cause *cause) {
  Level level = split_level(check, cause);
  if (level == LEVEL_OFF || report_copied_fields(check, cause)) return;
  if (is_copy(&check->facts->steps.items[cause->step]) && !cause_impact(check->facts, cause).is_exact)
    level = LEVEL_NOTE;
  if (cause_is_one_of_many(check, cause)) level = LEVEL_NOTE;

  Cause shown = cause_without_guesses(check, cause);
  cause = &shown;
  Finding *finding = finding_for(check, cause, level);
  finding->message =
      check_text(check, "only some %s get %s, so different shapes reach %s", objects_phrase(check, cause),
                 key_list(check, &cause->keys), slow_accesses_phrase(check, cause));
  finding->label = check_text(check, "only some objects get `%s` here", finding->subject);
  finding->cost = split_cost_text(check, cause);
  finding->help = advice(check, cause);
  finding_relate(check, finding, RELATED_CREATION, step_creation(check->facts, cause->step)->place,
                 "the objects are created here");
  finding_relate_merged(check, finding, cause, "is also set on only some of them");
  finding_show_split(check, finding, cause);
  finding_trace(check, finding, cause);
}

static void run(Check *check) { check_each(check, CAUSE_CONDITIONAL_FIELD, report); }

DEFINE_RULE(conditional_field,
  .id = "conditional-field",
  .level = LEVEL_WARNING,
  .summary = "Only some objects of one kind get a property while being built",
  .causes = CAUSE_BIT(CAUSE_CONDITIONAL_FIELD),
  .check = run,
  .label_access = label_shapes,
  .prices = PRICES(SPLIT_PRICES),
  .claim = CLAIM_SPLIT_BY_SUBJECT,
  .cure = cure_by_initialising,
  .traits = RULE_ADDS_FIELD);
