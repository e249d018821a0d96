// megamorphic-site: five or more maps reach an access, and no single store or literal is to blame.
//   Flagged:  node.kind, over six differently shaped node types
//   Quiet:    node.kind, over nodes that all read { kind, start, detail }
#include "cost/hot_marks.h"
#include "rules/cures/cures.h"
#include "rules/shared/family.h"
#include "rules/shared/operations.h"

static void report(Check *check, const Cause *cause) {
  Level level = split_level(check, cause);
  if (level == LEVEL_OFF) return;
  // Code that takes any object is megamorphic by design, unless the program's own run shows it to be hot.
  FamilyType type = family_type(check, cause);
  bool takes_anything = type == FAMILY_UNRELATED || (type == FAMILY_CLASSES && cause->is_duck_typed);
  const Site *site = &check->facts->sites.items[cause->accesses.items[0].site];
  bool is_only_tested =
      site->rank < RANK_WORKLOAD && site->tally.tested > site->tally.startup / 2 && !site_is_marked_hot(site);
  bool is_shown = cause_impact(check->facts, cause).is_exact && !is_only_tested &&
                  (cost_is_real(cause->cost) || cause->cost.is_marked);
  // Even such code need not read a property twice.
  if (takes_anything && !is_shown && cause->keys.count == 0) level = LEVEL_NOTE;
  family_report(check, cause, level);
}

static void run(Check *check) {
  check_each(check, CAUSE_MANY_KINDS, report);
  report_operations(check, word_mixed_primitives);
}

DEFINE_RULE(megamorphic_site,
  .id = "megamorphic-site",
  .level = LEVEL_WARNING,
  .summary = "Five or more shapes reach one access",
  .causes = CAUSE_BIT(CAUSE_MANY_KINDS),
  .check = run,
  .label_access = label_shapes,
  .prices = PRICES(PRICE_LOAD_5_MAPS, PRICE_MIXED_PRIMITIVES, PRICE_MIXED_STRINGS),
  .claim = CLAIM_MEGAMORPHIC,
  .cure = cure_by_guarding,
  .traits = RULE_AT_ACCESS);
