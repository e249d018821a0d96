// holey-array: an array gets holes, which costs little, or becomes sparse, which costs much.
//   Flagged:  byAddress[1_000_000] = control
//   Quiet:    byAddress.set(1_000_000, control)
#include "rules/shared/check.h"

static void finish(Check *check, Finding *finding, const Cause *cause) {
  finding_relate(check, finding, RELATED_CREATION, step_creation(check->facts, cause->step)->place,
                 "created here");
  finding_relate_merged(check, finding, cause, "the same happens here");
  finding_trace(check, finding, cause);
}

static void report_sparse(Check *check, const Cause *cause) {
  if (!cause_is_costly(check, cause)) return;
  const Step *step = &check->facts->steps.items[cause->step];
  // A plain object with numbers for keys is a table on purpose.
  bool is_array =
      map_info(check->facts->maps, step_creation(check->facts, cause->step)->map).root_kind == ROOT_ARRAY ||
      step->kind == STEP_PRESIZED;

  Finding *finding = finding_for(check, cause, is_array ? LEVEL_WARNING : LEVEL_NOTE);
  finding->message =
      check_text(check, "%s makes the %s sparse, so its elements move to a hash table, which slows %s",
                 step->parent == NONE ? "a length this large" : "an index far past the end",
                 is_array ? "array" : "object", slow_accesses_phrase(check, cause));
  finding->label = "the elements become a hash table here";
  finding->cost = cost_text(check, cause, "a read from a sparse array takes about %g times as long",
                            price_slowdown(PRICE_SPARSE_LOAD));
  finding->help = "use a `Map` for scattered numbers, or number the items from 0 and fill the array in order";
  finish(check, finding, cause);
}

static const char *advice(const Check *check, const Step *step) {
  if (step->kind != STEP_PRESIZED) return "fill the array in order, and store a value where one is missing";
  if (target_traits(check->facts->target)->fill_repacks)
    return "if each element is read several times, `fill` the whole array in one call, which packs it";
  return "if each element is read several times, use `Array.from({ length }, ...)`, or `[]` and `push`";
}

// Holes are too cheap for a warning.
static void report_holes(Check *check, const Cause *cause) {
  const Step *step = &check->facts->steps.items[cause->step];
  if (step->kind == STEP_BUILTIN || !cause_is_costly(check, cause)) return;

  const char *reason = step->kind == STEP_PRESIZED ? "`new Array(n)` starts with holes"
                       : step->parent == NONE      ? "this array has holes"
                                                   : "this leaves a hole in the array";
  Finding *finding = finding_for(check, cause, LEVEL_NOTE);
  finding->message =
      check_text(check, "%s, so V8 checks for one at %s", reason, slow_accesses_phrase(check, cause));
  finding->label = elements_kind_name(map_info(check->facts->maps, step->map).elements);
  finding->cost = cost_text(check, cause, "a read from a holey array takes up to %g times as long",
                            price_slowdown(PRICE_HOLEY_SMI_LOAD));
  finding->help = advice(check, step);
  finish(check, finding, cause);
}

static void run(Check *check) {
  check_each(check, CAUSE_SPARSE, report_sparse);
  check_each(check, CAUSE_HOLES, report_holes);
}

static const char *label_access(Check *check, const Cause *cause, const Site *site) {
  return cause->kind == CAUSE_HOLES ? "checked for holes here" : label_hash_table(check, cause, site);
}

DEFINE_RULE(holey_array,
  .id = "holey-array",
  .level = LEVEL_WARNING,
  .summary = "An array gets holes, or becomes sparse",
  .causes = CAUSE_BIT(CAUSE_HOLES) | CAUSE_BIT(CAUSE_SPARSE),
  .check = run,
  .label_access = label_access,
  .prices = PRICES(PRICE_SPARSE_LOAD, PRICE_HOLEY_SMI_LOAD),
  .claim = CLAIM_HOLES,
  .cure = NULL,
  .traits = 0);
