// slow-copy: a record is copied or defined one property at a time, by a generic path.
//   Flagged:  for (const key in node) copy[key] = node[key];  Object.assign({}, defaults, given)
//   Quiet:    { ...defaults, ...given }
#include "rules/shared/operations.h"

static Wording copy_loop(Check *check, const OperationCause *cause) {
  uint32_t step = cause->lead.step;
  const char *name = step == NONE ? NULL : class_name(check, step);
  Wording wording = {
      .message = check_text(check, "this loop copies %s key by key, so V8 looks up each property by its name",
                            operands_phrase(check, cause)),
      .label = "copied by a computed key here",
      .help = "copy with a literal or with stores that name each property; if few shapes come here, a spread "
              "will do",
      .slow = "a copy by a loop",
      .fast = "a spread"};
  if (name)
    wording.help =
        check_text(check, "pass the fields to the constructor of `%s`, or store each by name", name);
  if (cause->fault == FAULT_GENERIC_COPY) {
    wording.help =
        "no copy is fast for many shapes: let the hottest callers copy their own records, with a literal "
        "or a spread";
    wording.is_minor = true;
  }
  return wording;
}

static bool is_downlevelled(const OperationCause *cause) {
  return operation_share(first_operation(cause), MARK_DOWNLEVELLED) > 0;
}

static Wording define(Check *check, const OperationCause *cause) {
  if (is_downlevelled(cause))
    return (Wording){
        .message =
            "for this target TypeScript defines each field by `Object.defineProperty`, which has no cache",
        .label = "defined by the runtime here",
        .help = "set `target` to ES2022 or later, or turn `useDefineForClassFields` off",
        .slow = "creating an object with one such field",
        .fast = "with a native one"};
  uint32_t names = operation_usual_names(first_operation(cause));
  // A measured run does not say which of several names came.
  const char *what = names == 1 || (names > 1 && !causes_are_measured(check->causes))
                         ? names_phrase(check, cause)
                         : "a property";
  return (Wording){
      .message = check_text(check, "defining %s on each object calls into V8's runtime, with no cache", what),
      .label = "defined by the runtime here",
      .help = "use a plain store; to hide the property, use a private field or a symbol",
      .slow = "creating an object with one such definition",
      .fast = "with a field"};
}

// A function that is given its objects by other files may not know all their keys.
static bool comes_from_elsewhere(const Check *check, const OperationCause *cause) {
  return step_creation(check->facts, cause->lead.step)->place.file != first_operation(cause)->place.file;
}

static Wording word(Check *check, const OperationCause *cause) {
  if ((cause->fault == FAULT_ASSIGN_TO_NEW || cause->fault == FAULT_ASSIGN_FIELDS) && is_downlevelled(cause))
    return (Wording){.message = "for this target TypeScript turns the spread into `Object.assign`, which "
                                "copies one property at a time",
                     .label = "copied key by key here",
                     .help = "set `target` to ES2018 or later, or name the properties in the literal",
                     .slow = "`Object.assign`",
                     .fast = "a spread"};
  switch (cause->fault) {
    case FAULT_COPY_LOOP:
    case FAULT_GENERIC_COPY: return copy_loop(check, cause);
    case FAULT_DEFINE: return define(check, cause);
    case FAULT_REST:
      return (Wording){.message = "a rest pattern has no cache, so V8 copies the properties one at a time",
                       .label = "copied key by key here",
                       .help = "write a literal that names the properties to keep",
                       .slow = "a rest pattern",
                       .fast = "a literal",
                       .is_minor = comes_from_elsewhere(check, cause)};
    case FAULT_ASSIGN_TO_NEW:
      return (Wording){
          .message = "`Object.assign` fills the new object one property at a time",
          .label = "copied key by key here",
          .help = "start a literal with a spread, as in `{ ...first, ...second }`, which clones the first",
          .slow = "`Object.assign`",
          .fast = "a spread"};
    case FAULT_ASSIGN_FIELDS:
      return (Wording){
          .message = "`Object.assign` looks up each property by its name, though the same ones always come",
          .label = "copied key by key here",
          .help = "store each property by name",
          .slow = "`Object.assign`",
          .fast = "a cached copy"};
    case FAULT_GROWING_COPY:
      return (Wording){
          .message = "each round copies all the keys so far to add one, so the time grows with their square",
          .label = "the whole accumulator is copied here",
          .help = "store the key in the accumulator itself, or use `Object.fromEntries` or a `Map`",
          .slow = "gathering 32 keys this way",
          .fast = "storing them"};
    default: return (Wording){0};
  }
}

static void run(Check *check) { report_operations(check, word); }

DEFINE_RULE(slow_copy,
  .id = "slow-copy",
  .level = LEVEL_WARNING,
  .summary = "A record is copied or defined one property at a time",
  .causes = 0,
  .check = run,
  .label_access = NULL,
  .prices = PRICES(PRICE_COPY_LOOP, PRICE_REST_COPY, PRICE_ASSIGN_COPY, PRICE_GROWING_COPY, PRICE_DEFINE_PROPERTY),
  .claim = CLAIM_SLOW_OPERATION,
  .cure = NULL,
  .traits = RULE_AT_ACCESS);
