// Fields that a general copier adds to a literal, for the rules about added fields.
#include "rules/shared/check.h"

// Whether a real run gave a literal to a helper that copies whatever it finds. The helper is not to blame,
// but the literal's author knows the properties.
static bool is_filled_by_helper(const Check *check, const Cause *cause) {
  const Step *step = &check->facts->steps.items[cause->step],
             *creation = step_creation(check->facts, cause->step);
  return cause->is_indirect && step->tally.startup > 0 &&
         step_is_generic_copy(&check->causes->histories, cause->step) && creation->kind == STEP_LITERAL &&
         creation->function != step->function && creation->function != NONE &&
         check->facts->functions.items[creation->function].is_reported;
}

bool report_copied_fields(Check *check, const Cause *cause) {
  if (!is_filled_by_helper(check, cause)) return false;
  const Step *creation = step_creation(check->facts, cause->step);
  Cause located = *cause;
  located.place = creation->place;
  located.function = creation->function;
  located.is_indirect = false;
  bool is_slow = cause_impact(check->facts, cause).is_megamorphic && cause_is_costly(check, cause);
  Finding *finding = finding_for(check, &located, is_slow ? split_level(check, &located) : LEVEL_NOTE);
  finding->message =
      check_text(check, "a helper copies %s into only some of these objects, so different shapes reach %s",
                 key_list(check, &cause->keys), slow_accesses_phrase(check, cause));
  finding->label = "filled with whatever its source has";
  finding->cost = split_cost_text(check, cause);
  finding->help = "name every property in this literal, with `undefined` for those that a source may lack";
  finding_relate(check, finding, RELATED_CAUSE, cause->place, "copied here");
  finding_show_split(check, finding, cause);
  finding_trace(check, finding, &located);
  return true;
}
