// The wording of the slow operations that rules about named accesses report.
#include "rules/shared/operations.h"

static Wording mixed_strings(Check *check, const OperationCause *cause) {
  const char *name = key_name(check, first_operation(cause)->names[0]);
  const char *method = strcmp(name, "length") == 0 ? "charCodeAt" : name;
  return (Wording){
      .message = check_text(check,
                            "strings reach the read of `%s` in 5 or more shapes (flat, joined, sliced or "
                            "interned; with one byte or two for a character)",
                            name),
      .label = "strings of many shapes reach this access",
      .help = check_text(check,
                         "keep the methods in constants, as `const { %s } = String.prototype`, and use "
                         "`%s.call(text, ...)`; read `length` once, before any loop",
                         method, method),
      .slow = "such a call",
      .fast = "one through a constant",
      .is_minor = true};
}

Wording word_mixed_primitives(Check *check, const OperationCause *cause) {
  if (cause->fault == FAULT_MIXED_STRINGS) return mixed_strings(check, cause);
  if (cause->fault != FAULT_MIXED_PRIMITIVES) return (Wording){0};
  return (Wording){
      .message = check_text(
          check, "primitives reach the read of %s as well as objects, and each sort has a shape of its own",
          names_phrase(check, cause)),
      .label = "primitives reach this access",
      .help =
          "test `typeof value === 'object'` before reading the property, and handle primitives without it",
      .slow = "such a read",
      .fast = "one behind that test"};
}

static Wording slow_template(const OperationCause *cause) {
  return (Wording){.message = cause->fault == FAULT_WIDE_TEMPLATE
                                  ? "adding this many properties by computed keys makes the template a hash "
                                    "table, which slows each spread of it"
                                  : "the template's keys come from outside; 20 or more would make it a hash "
                                    "table, which slows each spread of it",
                   .label = "the template is filled or copied here",
                   .help = "build the template with `Object.fromEntries`, which keeps it fast",
                   .slow = "a spread of such a hash table",
                   .fast = "of a fast object"};
}

Wording word_dictionary(Check *check, const OperationCause *cause) {
  if (cause->fault == FAULT_WIDE_TEMPLATE || cause->fault == FAULT_OPEN_TEMPLATE) return slow_template(cause);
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
