// frozen-array: a frozen or sealed array is read in hot code.
//   Flagged:  const LIMITS = Object.freeze([1, 10, 100]), read in a loop
//   Quiet:    const LIMITS = [1, 10, 100]
#include "rules/shared/operations.h"

static Wording word(Check *check, const OperationCause *cause) {
  if (cause->fault != FAULT_FROZEN) return (Wording){0};
  ElementsKind kind = check->facts->steps.items[cause->blamed].elements;
  const char *state = kind >= PACKED_FROZEN_ELEMENTS   ? "frozen"
                      : kind >= PACKED_SEALED_ELEMENTS ? "sealed"
                                                       : "non-extensible";
  bool is_visit = first_operation(cause)->kind == OPERATION_VISIT;
  return (Wording){
      .message = check_text(check, "this makes the array %s, so V8 cannot optimise the reads of its elements",
                            state),
      .label = "the elements are read here",
      .help = "leave the array open, or read a private copy of it; in TypeScript, `readonly` costs nothing",
      .slow = is_visit ? "`for...of` over a frozen array" : "a read from a frozen array",
      .fast = is_visit ? "over an open one" : "from an open one"};
}

static void run(Check *check) { report_operations(check, word); }

DEFINE_RULE(frozen_array,
  .id = "frozen-array",
  .level = LEVEL_WARNING,
  .summary = "A frozen or sealed array is read in hot code",
  .causes = 0,
  .check = run,
  .label_access = NULL,
  .prices = PRICES(PRICE_FROZEN_LOAD, PRICE_FROZEN_VISIT),
  .claim = CLAIM_SLOW_OPERATION,
  .cure = NULL,
  .traits = 0);
