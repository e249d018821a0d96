// prototype-mutation: a prototype is swapped, or changed after objects use it.
//   Flagged:  raw.__proto__ = Expression.prototype, for each node
//   Quiet:    Object.setPrototypeOf(File.prototype, Source.prototype), once
#include "cost/heat.h"
#include "cost/hot_marks.h"
#include "rules/shared/witness.h"

// A change makes several accesses miss their caches, so fewer changes than accesses are hot.
enum { CACHES_PER_CHANGE = 10 };

// `o[key] = v` swaps a prototype only if the key is "__proto__", which is an accident and no habit.
static bool is_by_computed_key(const Facts *facts, const Cause *cause) {
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++)
    if (site->kind == SITE_KEYED && site->is_store && site->place.file == cause->place.file &&
        site->place.span.start >= cause->place.span.start && site->place.span.end <= cause->place.span.end)
      return true;
  return false;
}

// Only an exact run counts here: the client soon passes a guessed object to a helper that makes subclasses.
static void report_split(Check *check, const Cause *cause) {
  if (!cause_impact(check->facts, cause).is_exact) return;
  bool is_replacement = check->facts->steps.items[cause->step].kind == STEP_CONSTRUCT;
  Finding *finding = finding_for(check, cause, LEVEL_WARNING);
  finding->subject = "";
  finding->message = check_text(
      check,
      is_replacement ? "this prototype replaces one that earlier %s keep, so different shapes reach %s"
                     : "only some %s get another prototype, so different shapes reach %s",
      objects_phrase(check, cause), slow_accesses_phrase(check, cause));
  finding->label = is_replacement ? "later objects get this prototype" : "the shape changes here";
  finding->cost = split_cost_text(check, cause);
  finding->help = is_replacement ? "set `prototype` once, before the first object is created"
                                 : "keep one prototype for all of them, and put what differs in a field";
  finding_relate(check, finding, RELATED_CREATION, step_creation(check->facts, cause->worst.other)->place,
                 "objects with the first prototype are created here");
  finding_trace(check, finding, cause);
}

static void report_swap(Check *check, const Cause *cause) {
  if (is_by_computed_key(check->facts, cause)) return;
  // Setting up inheritance is what the operation is for, so a rare one matters only if it splits shapes.
  if (!cause_runs_often(cause)) {
    report_split(check, cause);
    return;
  }
  const Step *step = &check->facts->steps.items[cause->step];
  bool is_exact = heat_is_hot(cause->own_run_heat);
  // On a function or its prototype, it is how a helper makes a subclass, which each test does anew.
  bool is_of_class = step_creation(check->facts, cause->step)->kind == STEP_BUILTIN && step->tally.tested > 0;
  if ((step->flags & STEP_EXPORTS && !is_exact) || is_of_class) return;

  bool is_in_literal = step->flags & STEP_IN_LITERAL;
  // Such a literal is a deliberate way to revive an object, and only a real run shows that it is done often.
  bool is_costly = !is_in_literal || is_exact;
  Finding *finding = finding_for(check, cause, is_costly ? LEVEL_WARNING : LEVEL_NOTE);
  finding->subject = "";
  finding->message =
      is_in_literal
          ? "`__proto__` in a literal swaps the prototype of each new object, by a call into the runtime"
          : "the prototype of one object after another is swapped here, each time by a call into the runtime";
  finding->label = "runs in hot code";
  finding->cost = check_text(check, "about %g times as long as creating the object with its prototype",
                             price_slowdown(is_in_literal ? PRICE_PROTO_IN_LITERAL : PRICE_SET_PROTOTYPE));
  finding->help =
      "create the object with its final prototype, by `new` or `Object.create`, and copy the fields in";
  finding_relate(check, finding, RELATED_CREATION, step_creation(check->facts, cause->step)->place,
                 "created here with another prototype");
  finding_relate_merged(check, finding, cause, "also swapped here");
  finding_trace(check, finding, cause);
}

static void report_change(Check *check, const PrototypeEvent *event) {
  if (event->place.file == NONE || event->flags & (STEP_ERROR_PATH | STEP_GENERATED)) return;
  // After the first time, V8 no longer assumes that the value is constant.
  if (event->is_replacement) return;
  const Site *site = &check->facts->sites.items[event->site];
  double heat = event_heat(&event->tally, event->flags);
  // Each episode is undone, so in exploration a change that happens once seems to happen again and again.
  bool is_repeated = heat_is_hot(heat * CACHES_PER_CHANGE) && event->tally.startup > 1;
  if (!is_repeated && !heat_is_hot(site_heat(site))) return;

  Finding *finding =
      finding_at(check, event->place, event->function, is_repeated ? LEVEL_WARNING : LEVEL_NOTE);
  finding->subject = key_name(check, event->key);
  finding->message =
      check_text(check, "%s after objects use it, so V8 discards what it had cached for %s",
                 event->key == NONE ? "the prototype of a prototype is swapped"
                                    : check_text(check, "`%s` changes on a prototype", finding->subject),
                 access_phrase(check, event->site));
  finding->label = "the prototype changes here";
  finding->cost =
      is_repeated
          ? check_text(
                check,
                "each change discards caches and optimised code; done for each call, about %g times as long",
                price_slowdown(PRICE_PROTOTYPE_CHANGE))
          : "the caches and optimised code that relied on the prototype are rebuilt";
  finding->help =
      "finish the prototype before its objects are used, and keep what changes in a field or a variable";
  finding->confidence = site->confidence;
  finding->witness = witness_of_tally(check->facts, &event->tally, NULL);
  Cost cost = {0};
  cost_add(&cost, check->facts, &event->tally, event->function, heat, PRICE_PROTOTYPE_CHANGE);
  finding_charge(check, finding, cost, EFFORT_LOCAL, false);
  finding->access_count = 1;
  finding_relate(check, finding, RELATED_ACCESS, site->place, "looks through the prototype");
}

static void run(Check *check) {
  check_each(check, CAUSE_PROTOTYPE_SWAP, report_swap);
  Table places = {0};
  for (uint32_t i = 0; i < check->facts->prototype_events.count; i++) {
    const PrototypeEvent *event = &check->facts->prototype_events.items[i];
    if (event->site == NONE || table_get(&places, place_hash(event->place)) != NONE) continue;
    uint32_t before = check->out->count;
    report_change(check, event);
    if (check->out->count > before) table_set(check->scratch, &places, place_hash(event->place), i);
  }
}

DEFINE_RULE(prototype_mutation,
  .id = "prototype-mutation",
  .level = LEVEL_WARNING,
  .summary = "A prototype is swapped or changed after objects use it",
  .causes = CAUSE_BIT(CAUSE_PROTOTYPE_SWAP),
  .check = run,
  .label_access = label_shapes,
  .prices = PRICES(PRICE_SET_PROTOTYPE, PRICE_PROTO_IN_LITERAL, PRICE_PROTOTYPE_CHANGE),
  .claim = CLAIM_PROTOTYPE_CHANGE,
  .cure = NULL,
  .traits = RULE_SLOW_ITSELF);
