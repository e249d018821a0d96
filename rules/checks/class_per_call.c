// class-per-call: a constructor or prototype is made anew on each call, so each batch of instances has its
// own map.
//   Flagged:  function make() { class Point {} return new Point() }
//   Quiet:    class Point {} function make() { return new Point() }
#include "rules/cures/cures.h"
#include "rules/shared/check.h"

// The innermost function around the place, other than the one that it is the head of.
static uint32_t function_around(const Facts *facts, Place place) {
  uint32_t best = NONE;
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    Place whole = facts->functions.items[i].place;
    if (whole.file != place.file || whole.span.start >= place.span.start || whole.span.end < place.span.end)
      continue;
    if (facts->functions.items[i].head.start == place.span.start) continue;
    if (best == NONE || whole.span.start >= facts->functions.items[best].place.span.start) best = i;
  }
  return best;
}

// `Object.create(Parent.prototype)` in a helper for inheritance.
static bool makes_prototypes(const Check *check, const Cause *cause) {
  return check->facts->steps.items[cause->step].kind == STEP_OBJECT_CREATE &&
         strcmp(facts_key_text(check->facts, check->facts->sites.items[cause->worst.site].key),
                "constructor") == 0;
}

// Whether no other code says `new`: the constructor does so for its callers.
static bool is_made_by_itself(const Facts *facts, Place head, const Step *creation) {
  const Function *maker = creation->function == NONE ? NULL : &facts->functions.items[creation->function];
  return maker && maker->place.file == head.file && maker->head.start == head.span.start;
}

static void report(Check *check, const Cause *cause) {
  Level level = split_level(check, cause);
  if (level == LEVEL_OFF || makes_prototypes(check, cause)) return;
  const Step *creation = &check->facts->steps.items[cause->step];
  uint32_t factory = function_around(check->facts, cause->place);
  // A factory that is called a few times makes a small union of classes.
  if (history_kind(&check->causes->histories, cause->step)->roots <= cache_limit(check->facts->target))
    level = LEVEL_NOTE;
  // Where the class itself is the product, the caller decides how often one is made. A hot access that is
  // expected to be megamorphic shows that callers make many, unless the only callers are made up.
  Impact impact = cause_impact(check->facts, cause);
  bool is_product = creation->function != factory || factory == NONE;
  bool is_used_often = impact.is_megamorphic && !is_made_by_itself(check->facts, cause->place, creation);
  if (is_product && !impact.is_exact && !is_used_often) level = LEVEL_NOTE;

  bool is_class = creation->kind == STEP_CONSTRUCT;
  const char *name = class_name(check, cause->step);
  const char *what = is_class ? "this class" : "this prototype";
  Cause located = *cause;
  located.function = factory;
  Finding *finding = finding_for(check, &located, level);
  finding->subject = name ? name : "";
  finding->message = check_text(
      check,
      "%s is made anew on each call and each copy gives its objects a shape of their own, which slows %s",
      name ? check_text(check, "`%s`", name) : what, slow_accesses_phrase(check, cause));
  finding->label = is_class ? "a new class each time" : "a new prototype each time";
  finding->cost = split_cost_text(check, cause);
  finding->help =
      check_text(check,
                 "define %s once, outside the function, and keep what varies in fields; or make it once for "
                 "each distinct argument, and reuse it",
                 what);
  finding_relate(check, finding, RELATED_CREATION, creation->place, "the objects are created here");
  finding_show_split(check, finding, cause);
  finding_trace(check, finding, cause);
}

static void run(Check *check) { check_each(check, CAUSE_CLASS_PER_CALL, report); }

static Remedy cure(Check *check, const Cause *cause, Level level) {
  Remedy remedy = {0};
  Repair repair = {.kind = REPAIR_HOIST, .place = cause->place};
  repair_blame(check, &repair, cause->place);
  if (cure_pays(check, cause, level)) remedy_add(check, &remedy, repair);
  return remedy;
}

DEFINE_RULE(class_per_call,
  .id = "class-per-call",
  .level = LEVEL_WARNING,
  .summary = "A class or prototype is made anew on each call",
  .causes = CAUSE_BIT(CAUSE_CLASS_PER_CALL),
  .check = run,
  .label_access = label_shapes,
  .prices = PRICES(SPLIT_PRICES, PRICE_CLASS_PER_OBJECT),
  .claim = CLAIM_POLYMORPHIC,
  .cure = cure,
  .traits = RULE_SLOW_ITSELF);
