// field-representation: a numeric field generalises, or deprecates its map.
//   Flagged:  class Particle { speed; constructor() { this.speed = 1.5 } }
//   Quiet:    class Particle { speed = 1.5 }
#include "cost/heat.h"
#include "rules/cures/cures.h"
#include "rules/shared/check.h"

enum { MIN_UPDATES_PER_EPISODE = 4 }; // With fewer, the store is not in a loop of its own.

static const FieldEvent *event_at(const Check *check, uint32_t id) {
  return &check->facts->field_events.items[id];
}

static const char *value_phrase(const FieldEvent *event) {
  switch (event->value) {
    case STORED_UNDEFINED: return "`undefined`";
    case STORED_NULL: return "`null`";
    case STORED_SMI: return "a small integer";
    case STORED_DOUBLE: return "a double";
    default: return "a value that is not a number";
  }
}

static void finish(Check *check, Finding *finding, const Cause *cause, const char *predicate) {
  finding->label =
      check_text(check, "`%s` gets %s here", finding->subject, value_phrase(event_at(check, cause->event)));
  if (cause->rival != NONE) {
    const FieldEvent *rival = event_at(check, cause->rival);
    finding_relate(check, finding, RELATED_CAUSE, rival->place,
                   check_text(check, "`%s` gets %s here", finding->subject, value_phrase(rival)));
  }
  finding_relate_merged(check, finding, cause, predicate);
  finding_trace(check, finding, cause);
}

static const char *advice(Check *check, const Cause *cause, const FieldEvent *event) {
  const char *keys = key_list(check, &cause->keys);
  if (event->flags & STEP_UNINITIALISED)
    return check_text(
        check,
        "initialise %s with a number such as `NaN`; in TypeScript, `declare` also avoids the `undefined`",
        keys);
  return check_text(check, "store only numbers in %s, with `NaN` for a missing one", keys);
}

// A guessed argument lacks some property sooner or later, so an `undefined` from exploration proves nothing.
static bool is_credible(const FieldEvent *event) {
  if (event->at_startup || event->flags & STEP_UNINITIALISED) return true;
  return event->credible && event->value != STORED_UNDEFINED;
}

// A box costs nanoseconds, so once for each call of a handler or a constructor is too seldom to matter.
static bool is_updated_in_loop(const Check *check, const Cause *cause) {
  for (uint32_t i = 0; i < cause->accesses.count && cause->accesses.items[i].evidence >= ENOUGH_EVIDENCE;
       i++) {
    const Site *site = &check->facts->sites.items[cause->accesses.items[i].site];
    if (site->is_store && heat_is_hot(cause->accesses.items[i].heat) &&
        !check->facts->functions.items[site->function].is_constructor &&
        site->tally.repeated >= MIN_UPDATES_PER_EPISODE * site->tally.episodes)
      return true;
  }
  return false;
}

static void report_boxed(Check *check, const Cause *cause) {
  const FieldEvent *event = event_at(check, cause->event);
  Impact impact = cause_impact(check->facts, cause);
  if (impact.hot_count == 0 || !is_credible(event)) return;
  // A `null` placeholder is the cure for a late field, and slows reads no more than that did. So it warns
  // only if
  // the stores are hot.
  bool is_placeholder = event->change == FIELD_INITIALISED && !(event->flags & STEP_UNINITIALISED);
  bool is_costly = (event->at_startup || event->change == FIELD_INITIALISED) &&
                   (impact.is_exact ? heat_is_hot(impact.store_heat) || !is_placeholder
                                    : is_updated_in_loop(check, cause));

  Finding *finding = finding_for(check, cause, is_costly ? LEVEL_WARNING : LEVEL_NOTE);
  finding->message =
      check_text(check,
                 "`%s` holds doubles but %s %s, so in all %s of this shape each new value is a heap object, "
                 "which slows %s",
                 finding->subject, event->change == FIELD_INITIALISED ? "starts as" : "is given",
                 value_phrase(event), objects_phrase(check, cause), slow_accesses_phrase(check, cause));
  finding->cost = cost_text(check, cause, "a read takes about %g times as long, and an update %g times",
                            price_slowdown(PRICE_BOXED_FIELD_LOAD), price_slowdown(PRICE_BOXED_FIELD_STORE));
  finding->help = advice(check, cause, event);
  finish(check, finding, cause, "has the same fault");
}

static void report_mixed(Check *check, const Cause *cause) {
  if (!cause_is_costly(check, cause) || !is_credible(event_at(check, cause->event))) return;

  Finding *finding = finding_for(check, cause, LEVEL_NOTE);
  finding->message =
      check_text(check, "`%s` holds integers but is given %s, so its type is checked at %s", finding->subject,
                 value_phrase(event_at(check, cause->event)), slow_accesses_phrase(check, cause));
  finding->cost =
      cost_text(check, cause, "a read takes about %g times as long", price_slowdown(PRICE_TAGGED_SMI_LOAD));
  finding->help = check_text(check, "store only integers in %s, with one such as `-1` for a missing value",
                             key_list(check, &cause->keys));
  finish(check, finding, cause, "has the same fault");
}

static void report_deprecated(Check *check, const Cause *cause) {
  // In exploration the double is most often a `NaN` from a guessed input, and a counter is slower as a
  // double.
  if (!cause_is_costly(check, cause) || !event_at(check, cause->event)->at_startup) return;

  Finding *finding = finding_for(check, cause, LEVEL_NOTE);
  finding->message = check_text(
      check, "`%s` starts as an integer and later gets a double, so V8 replaces the shape of all such %s",
      finding->subject, objects_phrase(check, cause));
  finding->cost =
      cost_text(check, cause, "it happens once, and discards the code optimised for the old shape");
  finding->help = check_text(check, "start %s as a double, such as `NaN` or `-0`; `0.0` is an integer",
                             key_list(check, &cause->keys));
  finish(check, finding, cause, "also becomes a double");
}

static void run(Check *check) {
  check_each(check, CAUSE_BOXED_FIELD, report_boxed);
  check_each(check, CAUSE_MIXED_FIELD, report_mixed);
  check_each(check, CAUSE_DEPRECATED_FIELD, report_deprecated);
}

static bool sees_first_value(Check *check, const Cause *cause, uint32_t key) {
  const FieldUsage *usage = usage_of(check);
  for (uint32_t i = 0; i < cause->accesses.count; i++)
    if (usage_sees_placeholder(usage, kind_of(check, cause->accesses.items[i].step), key)) return true;
  return usage_sees_placeholder(usage, kind_of(check, cause->step), key);
}

static void plan_double(Check *check, Remedy *remedy, const Cause *cause) {
  uint32_t first = cause->kind == CAUSE_DEPRECATED_FIELD ? cause->rival : cause->event;
  // Guessed input makes a `NaN` of any counter sooner or later, and a counter is slower as a double.
  bool is_guess =
      cause->kind == CAUSE_DEPRECATED_FIELD && !check->facts->field_events.items[cause->event].at_startup;
  if (first == NONE || is_guess) return;
  const FieldEvent *event = &check->facts->field_events.items[first];
  if (event->change != FIELD_INITIALISED) return;
  Repair repair = {REPAIR_DOUBLE, event->place, .keys = repair_key(check, event->key),
                   .is_observed = sees_first_value(check, cause, event->key)};
  repair_blame(check, &repair, cause->place);
  repair_blame(check, &repair, event->place);
  remedy_add(check, remedy, repair);
}

static Remedy cure(Check *check, const Cause *cause, Level level) {
  return cause->kind == CAUSE_MIXED_FIELD ? (Remedy){0} : cure_each_merged(check, cause, level, plan_double);
}

DEFINE_RULE(field_representation,
  .id = "field-representation",
  .level = LEVEL_WARNING,
  .summary = "A numeric field changes how it is stored",
  .causes = CAUSE_BIT(CAUSE_BOXED_FIELD) | CAUSE_BIT(CAUSE_MIXED_FIELD) |
    CAUSE_BIT(CAUSE_DEPRECATED_FIELD),
  .check = run,
  .label_access = label_numbers,
  .prices = PRICES(PRICE_BOXED_FIELD_LOAD, PRICE_BOXED_FIELD_STORE, PRICE_TAGGED_SMI_LOAD),
  .claim = CLAIM_REPRESENTATION,
  .cure = cure,
  .traits = 0);
