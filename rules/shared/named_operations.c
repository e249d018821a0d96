// The wording of the slow operations that rules about named accesses report.
#include "rules/shared/operations.h"

Wording word_mixed_primitives(Check *check, const OperationCause *cause) {
  if (cause->fault != FAULT_MIXED_PRIMITIVES) return (Wording){0};
  return (Wording){
      .message = check_text(
          check, "primitives reach the read of %s as well as objects, and each sort has a shape of its own",
          names_phrase(check, cause)),
      .label = "primitives reach this access",
      .help = "test `typeof value === 'object'` before reading the property",
      .slow = "such a read",
      .fast = "one behind that test"};
}

Wording word_export_getter(Check *check, const OperationCause *cause) {
  if (cause->fault != FAULT_EXPORT_GETTER) return (Wording){0};
  return (Wording){
      .message = check_text(check,
                            "in CommonJS a re-export becomes a getter, which makes the module's exports a "
                            "hash table, and slows %u use%s of them",
                            cause->operations.count, cause->operations.count == 1 ? "" : "s"),
      .label = "read through a hash table here",
      .help = "in hot code, import each name from the module that declares it; or compile to ES modules",
      .slow = "a use of such a name",
      .fast = "of a plain export"};
}
