// slow-enumeration: `for...in` or `Object.keys` cannot use the keys that a map has cached.
//   Flagged:  for (const key in node), where `Node.prototype.visit = function () { ... }`
//   Quiet:    for (const key of Object.keys(node))
#include "rules/shared/operations.h"

static const char *dictionary_advice(const Check *check, const OperationCause *cause) {
  if (cause->blamed != NONE && check->facts->steps.items[cause->blamed].kind == STEP_DELETE)
    return "keep the entries in a `Map`; if the object is a record, store `undefined` in place of the "
           "`delete`";
  return "keep the entries in a `Map`, or list the keys once and keep the list";
}

static Wording word(Check *check, const OperationCause *cause) {
  const char *what = first_operation(cause)->kind == OPERATION_FOR_IN ? "`for...in`" : "this call";
  Wording wording = {.label = "the keys are gathered anew here"};
  // A table is often listed by design. Only a workload can show that it is listed too often.
  wording.is_minor = cause->is_on_table && cause->fault != FAULT_INHERITED_KEYS;
  switch (cause->fault) {
    case FAULT_INHERITED_KEYS:
      wording.message = check_text(check,
                                   "%s inherit enumerable properties, so `for...in` gathers the keys of "
                                   "all their prototypes each time",
                                   operands_phrase(check, cause));
      wording.help = "loop over `Object.keys`, or define the methods with `class`, which does not list them";
      wording.slow = "such a loop";
      wording.fast = "one over `Object.keys`";
      break;
    case FAULT_INDEXED_KEYS:
      wording.message =
          check_text(check, "the keys are indices, so %s turns each into a string every time", what);
      wording.help = "use an array and a counting loop, or a `Map` for scattered numbers";
      wording.slow = "`for...in` over an array";
      wording.fast = "a counting loop";
      break;
    case FAULT_DICTIONARY_KEYS:
      wording.message =
          check_text(check, "the object is a hash table, so %s gathers and sorts its keys each time", what);
      wording.help = dictionary_advice(check, cause);
      wording.slow = "listing a hash table's keys";
      wording.fast = "those of a `Map`";
      break;
    default: break;
  }
  return wording;
}

static void run(Check *check) { report_operations(check, word); }

DEFINE_RULE(slow_enumeration,
  .id = "slow-enumeration",
  .level = LEVEL_WARNING,
  .summary = "An enumeration cannot use the keys that a shape has cached",
  .causes = 0,
  .check = run,
  .label_access = NULL,
  .prices = PRICES(PRICE_INHERITED_KEYS, PRICE_INDEXED_KEYS, PRICE_DICTIONARY_KEYS),
  .claim = CLAIM_SLOW_OPERATION,
  .cure = NULL,
  .traits = RULE_AT_ACCESS);
