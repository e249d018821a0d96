// polymorphic-site: two to four maps reach an access, and no single store or literal is to blame.
//   Flagged:  { id, name, email } from one place and { id, name } from another
//   A note:   { kind: 'circle', radius } and { kind: 'box', width, height }
#include "cost/heat.h"
#include "rules/shared/family.h"

enum { MIN_SHARED_KEYS = 2 }; // One key in common does not make two literals the same record.

// Whether each is a literal with the properties of the fullest, some left out.
static bool is_one_record(const Check *check, const Cause *cause) {
  const History *histories = check->causes->histories.items;
  uint64_t all = 0;
  for (uint32_t i = 0; i < cause->members.count; i++) all |= histories[cause->members.items[i]].bits;
  bool has_fullest = false;
  uint64_t lacking = 0;
  for (uint32_t i = 0; i < cause->members.count; i++) {
    uint32_t step = cause->members.items[i];
    if (step_creation(check->facts, step)->kind != STEP_LITERAL ||
        histories[step].key_count < MIN_SHARED_KEYS)
      return false;
    has_fullest |= histories[step].bits == all;
    if (histories[step].bits != all) lacking += history_kind(&check->causes->histories, step)->objects;
  }
  // One odd object is a sentinel, which costs too little to measure.
  return has_fullest && lacking > 1 && family_type(check, cause) == FAMILY_OPTIONAL_FIELDS;
}

static void report(Check *check, const Cause *cause) {
  Level level = split_level(check, cause);
  Impact impact = cause_impact(check->facts, cause);
  const Tally *runs = &check->facts->sites.items[cause->accesses.items[0].site].tally;
  if (level == LEVEL_OFF || (runs->explored > 0 && impact.hot_count == 0)) return;
  // The program's own hot runs outweigh a shape that only made-up calls bring.
  if (runs->explored > 0 && !impact.is_exact && heat_is_hot(tally_counted_heat(runs))) return;
  // A small union is how programs are written, and V8 handles it well.
  if (!impact.has_strong_evidence || !is_one_record(check, cause)) level = LEVEL_NOTE;
  // Tests cannot show that so small a price adds up.
  if (check->facts->sites.items[cause->accesses.items[0].site].rank == RANK_TESTS && !cause->cost.is_marked)
    level = LEVEL_NOTE;
  family_report(check, cause, level);
}

static void run(Check *check) { check_each(check, CAUSE_FEW_KINDS, report); }

DEFINE_RULE(polymorphic_site,
  .id = "polymorphic-site",
  .level = LEVEL_WARNING,
  .summary = "Two to four shapes reach one access",
  .causes = CAUSE_BIT(CAUSE_FEW_KINDS),
  .check = run,
  .label_access = label_shapes,
  .prices = PRICES(PRICE_LOAD_2_MAPS, PRICE_LOAD_4_MAPS),
  .claim = CLAIM_POLYMORPHIC,
  .cure = NULL,
  .traits = RULE_AT_ACCESS);
