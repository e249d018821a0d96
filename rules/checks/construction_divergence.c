// construction-divergence: objects with the same properties were made in different ways, so their maps
// differ.
//   Flagged:  { id, done } here and Object.assign({}, item) there
//   Quiet:    { id, done } in both places
#include "rules/cures/cures.h"
#include "rules/shared/check.h"

static const char *manner(Check *check, uint32_t id) {
  const History *history = &check->causes->histories.items[id];
  const char *name = class_name(check, id);
  switch (step_creation(check->facts, id)->kind) {
    case STEP_CONSTRUCT: return name ? check_text(check, "made by `new %s`", name) : "made by a constructor";
    case STEP_OBJECT_CREATE: return "made by `Object.create`";
    case STEP_CLONE: return "copied by a spread";
    case STEP_REST: return "copied by a rest pattern";
    case STEP_PARSE: return "parsed from JSON";
    default: break;
  }
  if (history_find_step(check->facts, id, STEP_ASSIGN) != NONE) return "filled by `Object.assign`";
  if (history_find_step(check->facts, id, STEP_SPREAD_KEY) != NONE) return "filled by a spread";
  if (history->birth == history->order) return "written as one literal";
  return history->birth == 0 ? "built up from `{}`" : "extended from a shorter literal";
}

static const char *closure(const Check *check, const Step *step) {
  Integrity integrity = map_info(check->facts->maps, step->map).integrity;
  if (integrity == INTEGRITY_FROZEN) return "frozen";
  return integrity == INTEGRITY_SEALED ? "sealed" : "made non-extensible";
}

static const char *advice(Check *check, const Cause *cause, const SlowAccess *access) {
  const Step *step = &check->facts->steps.items[cause->step];
  if (step->kind == STEP_INTEGRITY) return "freeze or seal all of these objects, or none";
  if (step->parent != NONE)
    return "define the property in the same way, with the same attributes, on all of them";
  const char *name = class_name(check, access->other);
  if (name) return check_text(check, "create this object with `new %s` too", name);
  bool spread_keeps_map = target_traits(check->facts->target)->spread_keeps_map;
  if (spread_keeps_map && history_find_step(check->facts, access->step, STEP_ASSIGN) != NONE &&
      step->kind == STEP_LITERAL && step_creation(check->facts, access->other)->kind == STEP_LITERAL)
    return "copy with a spread, `{ ...first, ...changes }`, which keeps the shape of `first`; or write all "
           "the "
           "properties in one literal";
  if (step->kind == STEP_CLONE && !spread_keeps_map)
    return "write the properties out in one literal: on this version of V8 a spread does not keep the shape";
  return "create both with one function, or write all the properties in one literal in both places";
}

static void report(Check *check, const Cause *cause) {
  Level level = split_level(check, cause);
  if (level == LEVEL_OFF) return;
  if (cause_is_one_of_many(check, cause)) level = LEVEL_NOTE;

  const Step *step = &check->facts->steps.items[cause->step];
  const SlowAccess *access = &cause->worst;
  // A guessed argument is any object with the right properties, so it may be one that no real caller passes.
  bool is_instance =
      step_creation(check->facts, access->other)->root != step_creation(check->facts, access->step)->root;
  if (is_instance && !cause_impact(check->facts, cause).has_strong_evidence) level = LEVEL_NOTE;
  const char *here = manner(check, access->step);
  const char *there = manner(check, access->other);
  if (step->parent != NONE) {
    here = step->kind == STEP_INTEGRITY ? closure(check, step) : "given a property with other attributes";
    there = "left as they are";
  } else if (strcmp(here, there) == 0) {
    there = "begun differently";
  }
  Finding *finding = finding_for(check, cause, level);
  finding->message = check_text(
      check, "this object is %s, while others with the same properties are %s, so different shapes reach %s",
      here, there, slow_accesses_phrase(check, cause));
  finding->label = here;
  finding->cost = split_cost_text(check, cause);
  finding->help = advice(check, cause, access);
  finding_relate(check, finding, RELATED_CREATION, step_creation(check->facts, access->other)->place,
                 check_text(check, "the others are %s", there));
  finding_relate_merged(check, finding, cause, "also makes them in another way");
  finding_show_split(check, finding, cause);
  finding_trace(check, finding, cause);
}

static void run(Check *check) { check_each(check, CAUSE_CONSTRUCTION, report); }

static Remedy cure(Check *check, const Cause *cause, Level level) {
  (void)level;
  const Facts *facts = check->facts;
  uint32_t step = cause->worst.step;
  if (history_find_step(facts, step, STEP_ASSIGN) == NONE) return cure_by_reshaping(check, cause);
  Remedy remedy = {0};
  const Step *creation = step_creation(facts, step);
  if (creation->kind == STEP_LITERAL && target_traits(facts->target)->spread_keeps_map)
    remedy_add(check, &remedy, (Repair){.kind = REPAIR_SPREAD, .place = creation->place});
  return remedy;
}

DEFINE_RULE(construction_divergence,
  .id = "construction-divergence",
  .level = LEVEL_WARNING,
  .summary = "Objects that look alike but were made differently meet at one access",
  .causes = CAUSE_BIT(CAUSE_CONSTRUCTION),
  .check = run,
  .label_access = label_shapes,
  .prices = PRICES(SPLIT_PRICES),
  .claim = CLAIM_POLYMORPHIC,
  .cure = cure,
  .traits = RULE_EITHER_SIDE);
