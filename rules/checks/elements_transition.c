// elements-transition: an array of numbers widens, from integers to doubles or from numbers to anything.
//   Flagged:  samples.push(null), among doubles
//   Quiet:    samples.push(NaN)
#include "cost/heat.h"
#include "rules/shared/check.h"

static const double NUMERIC_ARRAY_SHARE =
    0.6; // With fewer numbers than this, an array holds anything by design.

static ElementsKind width_of(const Facts *facts, uint32_t step) {
  return elements_with_holes(map_info(facts->maps, facts->steps.items[step].map).elements);
}

static void describe_boxing(Check *check, Finding *finding, const Cause *cause, bool holds_doubles) {
  finding->message = check_text(
      check, "a value that is not a number makes this array of numbers generic, so %s, which slows %s",
      holds_doubles ? "each double is a separate heap object" : "each element's type is checked",
      slow_accesses_phrase(check, cause));
  finding->cost =
      holds_doubles
          ? cost_text(check, cause, "a read takes about %g times as long, and an update %g times",
                      price_slowdown(PRICE_BOXED_ELEMENT_LOAD), price_slowdown(PRICE_BOXED_ELEMENT_STORE))
          : cost_text(check, cause, "small integers stay unboxed, so the cost is slight");
  finding->help = holds_doubles ? "mark missing values with `NaN`, or use a `Float64Array`"
                                : "mark missing values with an integer such as `-1`";
}

static void describe_doubles(Check *check, Finding *finding, const Cause *cause) {
  finding->message =
      check_text(check, "a double turns this array of integers into an array of doubles, as seen at %s",
                 slow_accesses_phrase(check, cause));
  finding->cost =
      cost_text(check, cause, "the array is copied once, and its integers are converted when used");
  finding->help = "keep to small integers (`NaN`, `Infinity` and `-0` are doubles), or use a typed array";
}

static void report(Check *check, const Cause *cause) {
  const Facts *facts = check->facts;
  const Step *step = &facts->steps.items[cause->step];
  Impact impact = cause_impact(facts, cause);
  if (impact.hot_count == 0 || step->kind == STEP_BUILTIN) return;
  bool is_generic = width_of(facts, cause->step) == HOLEY_ELEMENTS;
  if (impact.heat < NUMERIC_ARRAY_SHARE * cause->keyed_heat) return;
  bool holds_doubles = cause->double_heat >= DOUBLE_SHARE * cause->keyed_heat;
  bool is_updated = holds_doubles && heat_is_hot(impact.store_heat);
  if (step->parent == NONE && !is_updated) return;
  bool had_doubles = step->parent != NONE && width_of(facts, step->parent) == HOLEY_DOUBLE_ELEMENTS;
  bool is_costly = is_generic && holds_doubles && (is_updated || had_doubles);

  Finding *finding = finding_for(check, cause, is_costly ? LEVEL_WARNING : LEVEL_NOTE);
  if (is_generic) {
    describe_boxing(check, finding, cause, holds_doubles);
  } else {
    describe_doubles(check, finding, cause);
  }
  finding->label =
      check_text(check, "becomes %s", elements_kind_name(map_info(facts->maps, step->map).elements));
  finding_relate(check, finding, RELATED_CREATION, step_creation(facts, cause->step)->place,
                 "the array is created here");
  finding_relate_merged(check, finding, cause, "the array also widens here");
  finding_trace(check, finding, cause);
}

static void run(Check *check) { check_each(check, CAUSE_WIDENING, report); }

DEFINE_RULE(elements_transition,
  .id = "elements-transition",
  .level = LEVEL_WARNING,
  .summary = "An array of numbers widens to hold another kind of value",
  .causes = CAUSE_BIT(CAUSE_WIDENING),
  .check = run,
  .label_access = label_numbers,
  .prices = PRICES(PRICE_BOXED_ELEMENT_LOAD, PRICE_BOXED_ELEMENT_STORE),
  .claim = CLAIM_WIDENED,
  .cure = NULL,
  .traits = 0);
