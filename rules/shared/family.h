// What polymorphic-site and megamorphic-site share.
#pragma once
#include "rules/shared/check.h"

typedef enum {
  FAMILY_CLASSES,
  FAMILY_TAGGED,          // Told apart by a constant string, as the nodes of a syntax tree are.
  FAMILY_OPTIONAL_FIELDS, // One sort of record, written with some properties left out.
  FAMILY_UNRELATED,       // Generic code.
} FamilyType;

FamilyType family_type(const Check *check, const Cause *cause);
// The finding at the family's hottest access.
void family_report(Check *check, const Cause *cause, Level level);
// Only classes need a change of design: literals can be made alike where they are written.
Effort family_effort(const Check *check, const Cause *cause);
