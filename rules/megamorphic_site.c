// megamorphic-site: five or more maps reach an access, and no single store or literal is to blame.
//   Flagged:  node.kind, over six differently shaped node types
//   Quiet:    node.kind, over nodes that all read { kind, start, detail }
#include "rules/family.h"

static void report(Check *check, const Cause *cause) {
  Level level = split_level(check, cause);
  if (level == LEVEL_OFF) return;
  // Code that takes any object is megamorphic by design, unless the program's own run shows it to be hot.
  FamilySort sort = family_sort(check, cause);
  bool takes_anything = sort == FAMILY_UNRELATED || (sort == FAMILY_CLASSES && cause->is_motley);
  if (takes_anything && !cause_toll(check->facts, cause).is_exact) level = LEVEL_NOTE;
  family_report(check, cause, level);
}

void check_megamorphic_site(Check *check) { check_each(check, CAUSE_MANY_KINDS, report); }
