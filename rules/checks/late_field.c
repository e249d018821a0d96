// late-field: a property is added after construction, so old and new objects differ.
//   Flagged:  class Job { fail(e) { this.error = e } }
//   Quiet:    class Job { error = null; fail(e) { this.error = e } }
#include "rules/cures/cures.h"
#include "rules/shared/check.h"

static void report(Check *check, const Cause *cause) {
  Level level = split_level(check, cause);
  if (level == LEVEL_OFF || report_copied_fields(check, cause)) return;
  // A single object soon has all its properties, and its earlier maps only add a check or two to an access.
  if (history_kind(&check->causes->histories, cause->step)->objects == 1 &&
      !cause_impact(check->facts, cause).is_megamorphic)
    level = LEVEL_NOTE;

  Cause shown = cause_without_guesses(check, cause);
  cause = &shown;
  const char *keys = key_list(check, &cause->keys);
  Finding *finding = finding_for(check, cause, level);
  finding->message = check_text(check, "%s %s added to %s after construction, so different shapes reach %s",
                                keys, cause->keys.count == 1 ? "is" : "are", objects_phrase(check, cause),
                                slow_accesses_phrase(check, cause));
  finding->label = check_text(check, "`%s` is added here", finding->subject);
  finding->cost = split_cost_text(check, cause);
  finding->help = check_text(check, "initialise %s, with %s", fields_phrase(check, cause),
                             first_value_phrase(check, cause));
  finding_relate(check, finding, RELATED_CREATION, step_creation(check->facts, cause->step)->place,
                 check_text(check, "created here without `%s`", finding->subject));
  finding_relate_merged(check, finding, cause, "is also added late");
  finding_show_split(check, finding, cause);
  finding_trace(check, finding, cause);
}

static void run(Check *check) { check_each(check, CAUSE_LATE_FIELD, report); }

DEFINE_RULE(late_field,
  .id = "late-field",
  .level = LEVEL_WARNING,
  .summary = "A property is added after construction, so old and new objects differ",
  .causes = CAUSE_BIT(CAUSE_LATE_FIELD),
  .check = run,
  .label_access = label_shapes,
  .prices = PRICES(SPLIT_PRICES),
  .claim = CLAIM_SPLIT_BY_SUBJECT,
  .cure = cure_by_initialising,
  .traits = RULE_ADDS_FIELD);
