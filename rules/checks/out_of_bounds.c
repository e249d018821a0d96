// out-of-bounds: an index is negative, or past the end.
//   Flagged:  stack[stack.length - 1], on an empty stack
//   Quiet:    stack.length > 0 ? stack[stack.length - 1] : undefined
#include "rules/shared/operations.h"

// Only doubles lose much: once a read has given `undefined`, it boxes them.
static bool holds_doubles(const Check *check, const OperationCause *cause) {
  uint32_t step = cause->lead.step;
  if (step == NONE) return false;
  ElementsKind kind = elements_without_holes(check->facts->steps.items[step].elements);
  return kind == PACKED_DOUBLE_ELEMENTS || kind == FLOAT32_ELEMENTS || kind == FLOAT64_ELEMENTS;
}

static Wording word(Check *check, const OperationCause *cause) {
  if (cause->fault == FAULT_NEGATIVE_INDEX)
    return (Wording){
        .message = "a negative index is a name to V8, which leaves this access megamorphic for all indices",
        .label = "the index can be negative here",
        .help = "test the index or the length first; if negative indices hold data, add an offset to all",
        .slow = "each later read",
        .fast = "before"};
  if (cause->fault != FAULT_PAST_END || !holds_doubles(check, cause)) return (Wording){0};
  return (Wording){
      .message = "a read past the end gives `undefined`, after which this access boxes every double",
      .label = "the index can be past the end here",
      .help = "compare the index with the length first",
      .slow = "each later read",
      .fast = "before"};
}

static void run(Check *check) { report_operations(check, word); }

DEFINE_RULE(out_of_bounds,
  .id = "out-of-bounds",
  .level = LEVEL_WARNING,
  .summary = "An index is negative, or past the end",
  .causes = 0,
  .check = run,
  .label_access = NULL,
  .prices = PRICES(PRICE_NEGATIVE_INDEX, PRICE_AFTER_NEGATIVE_INDEX, PRICE_PAST_END),
  .claim = CLAIM_SLOW_OPERATION,
  .cure = NULL,
  .traits = RULE_AT_ACCESS);
