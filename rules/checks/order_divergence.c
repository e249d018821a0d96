// order-divergence: the same properties in another order meet at one access.
//   Flagged:  { x, y } here and { y, x } there
//   Quiet:    { x, y } in both places
#include "rules/cures/cures.h"
#include "rules/shared/check.h"

static const char *advice(Check *check, const Cause *cause) {
  const Facts *facts = check->facts;
  const History *histories = check->causes->histories.items;
  if (histories[cause->step].kind == histories[cause->rival].kind)
    return check_text(check, "give every property a first value %s, so that later stores only overwrite",
                      birthplace_phrase(check, cause));
  // A literal and a built-up object start from different maps, so the order alone would not unite them.
  const SlowAccess *access = &cause->worst;
  if (!map_equal(map_info(facts->maps, facts->steps.items[access->step].map).root,
                 map_info(facts->maps, facts->steps.items[access->other].map).root))
    return "create both with one function, or with literals that list all the properties in the same order";
  return "list the properties in the same order in both places, or create both with one function";
}

static void report(Check *check, const Cause *cause) {
  Level level = split_level(check, cause);
  if (level == LEVEL_OFF) return;
  if (cause_is_one_of_many(check, cause)) level = LEVEL_NOTE;

  const Step *rival = &check->facts->steps.items[cause->rival];
  const char *other_key = key_name(check, rival->key);
  Finding *finding = finding_for(check, cause, level);
  finding->message = check_text(check,
                                "`%s` comes before `%s` here and after it in other %s with the same "
                                "properties, so different shapes reach %s",
                                finding->subject, other_key,
                                class_name(check, cause->step) ? objects_phrase(check, cause) : "objects",
                                slow_accesses_phrase(check, cause));
  finding->label = check_text(check, "`%s` comes first here", finding->subject);
  finding->cost = split_cost_text(check, cause);
  finding->help = advice(check, cause);
  finding_relate(check, finding, RELATED_CAUSE, rival->place,
                 check_text(check, "`%s` comes first here", other_key));
  finding_relate_merged(check, finding, cause, "is also out of order");
  finding_show_split(check, finding, cause);
  finding_trace(check, finding, cause);
}

static void run(Check *check) { check_each(check, CAUSE_ORDER, report); }

static Remedy cure(Check *check, const Cause *cause, Level level) {
  uint32_t step = cause->worst.step;
  if (kind_of(check, step) == kind_of(check, cause->worst.other))
    return cure_by_initialising(check, cause, level);
  if (!cure_pays(check, cause, level) || history_find_step(check->facts, step, STEP_ASSIGN) != NONE)
    return (Remedy){0};
  return cure_by_reshaping(check, cause);
}

DEFINE_RULE(order_divergence,
  .id = "order-divergence",
  .level = LEVEL_WARNING,
  .summary = "The same properties in another order meet at one access",
  .causes = CAUSE_BIT(CAUSE_ORDER),
  .check = run,
  .label_access = label_shapes,
  .prices = PRICES(SPLIT_PRICES),
  .claim = CLAIM_POLYMORPHIC,
  .cure = cure,
  .traits = RULE_EITHER_SIDE);
