// keyed-site: an access by a computed key cannot use its inline cache.
//   Flagged:  this['on' + kind](node);  for (const column of COLUMNS) total += row[column]
//   Quiet:    counts[word]++
#include "rules/shared/operations.h"

// A measured run does not say which names came.
static const char *served_fields(Check *check, const OperationCause *cause) {
  if (causes_are_measured(check->causes)) return "several fields";
  return check_text(check, "the fields %s", names_phrase(check, cause));
}

static Wording field_names(Check *check, const OperationCause *cause) {
  return (Wording){
      .message = check_text(check, "one access serves %s, so V8 looks each one up by its name",
                            served_fields(check, cause)),
      .label = "several names reach this access",
      .help =
          "write an access for each field, such as `a.x`; or keep the values in an array, and use indices",
      .slow = "an access that sees several names",
      .fast = "a named one"};
}

static Wording field_helper(Check *check, const OperationCause *cause) {
  Wording wording = field_names(check, cause);
  wording.message = check_text(check, "one store sets %s of new objects, each by a lookup of its name",
                               served_fields(check, cause));
  wording.help = "set each field in the constructor, as `this.x = x`; if a compiler wrote this helper, "
                 "target ES2022 or later, which has class fields";
  return wording;
}

static Wording dispatch(Check *check, const OperationCause *cause) {
  return (Wording){
      .message = check_text(check, "the method is picked by its name, so V8 looks it up in %s on each call",
                            operands_phrase(check, cause)),
      .label = "several names reach this access",
      .help = "call each method from its own case of a `switch`",
      .slow = "an access that sees several names",
      .fast = "a named one"};
}

// Whether a function only stores to an object that it has made.
static bool fills_new_object(const Check *check, const OperationCause *cause) {
  uint32_t step = cause->lead.step;
  uint32_t maker = step == NONE ? NONE : step_creation(check->facts, step)->function;
  if (maker == NONE || history_kind(&check->causes->histories, step)->objects == 1 ||
      !place_contains(check->facts->functions.items[maker].place, first_operation(cause)->place))
    return false;
  for (uint32_t i = 0; i < cause->operations.count; i++)
    if (cause->operations.items[i].operation->kind != OPERATION_STORE) return false;
  return true;
}

static Wording built(const Check *check, const OperationCause *cause) {
  bool is_method = cause->lead.cost.price == PRICE_BUILT_NAME;
  Wording wording = {.label = "the key is a new string",
                     .slow = is_method ? "a call by a joined name" : "an access by a joined key",
                     .fast = is_method ? "a `switch`" : "a `Map` with numbers for keys"};
  if (cause->fault == FAULT_BUILT_NAME) {
    wording.message =
        "the name is joined from parts, so V8 hashes and interns a new string before each lookup";
    wording.help = "`switch` on the part that varies, or look it up in a `Map` that is filled once";
  } else {
    wording.message =
        "the key is joined from parts, so V8 hashes and interns a new string before each lookup";
    wording.help = "use a `Map`, keyed by a number that combines the parts, or by each part in turn";
    // Then the keys are the product, and whoever reads them needs them as they are.
    wording.is_minor = fills_new_object(check, cause);
  }
  return wording;
}

static Wording own_test(Check *check, const OperationCause *cause) {
  const char *name = key_name(check, first_operation(cause)->names[0]);
  return (Wording){
      .message = check_text(
          check, "the test for an own `%s` has no cache, so V8 searches the shape each time", name),
      .label = "the shape is searched here",
      .help = check_text(
          check, "unless a prototype has `%s`, test for it with `in`, or compare it with `undefined`", name),
      .slow = "`hasOwnProperty`",
      .fast = "`in`"};
}

static Wording word(Check *check, const OperationCause *cause) {
  switch (cause->fault) {
    case FAULT_FIELD_NAMES: return field_names(check, cause);
    case FAULT_FIELD_HELPER: return field_helper(check, cause);
    case FAULT_DISPATCH: return dispatch(check, cause);
    case FAULT_BUILT_NAME:
    case FAULT_BUILT_KEY: return built(check, cause);
    case FAULT_OWN_TEST: return own_test(check, cause);
    case FAULT_OBJECT_KEY:
      return (Wording){
          .message = "the key is an object, so V8 calls its `toString` at each access",
          .label = "the key is converted here",
          .help = "convert the key to a string once, or use a `Map`, which takes the object itself",
          .slow = "an access with an object for a key",
          .fast = "a `Map`"};
    case FAULT_NUMBER_KEY:
      return (Wording){
          .message = "the key is a number but no index, so V8 turns it into a string at each access",
          .label = "the key is converted here",
          .help = "use a `Map`, which takes fractions and negative numbers as they are",
          .slow = "an access with a fraction for a key",
          .fast = "a `Map`"};
    case FAULT_CUT_KEY:
      return (Wording){
          .message = "the key is a new string each time, so V8 must intern it before it looks in the table",
          .label = "the key is a new string",
          .help = "use a `Map` or a `Set`, which hashes the string and needs no interned copy",
          .slow = "a lookup by such a key",
          .fast = "in a `Map`",
          .is_minor = true};
    case FAULT_MANY_ARRAYS:
      return (Wording){.message = "5 or more kinds of array reach this access, so it is megamorphic",
                       .label = "5 or more kinds of array reach this access",
                       .help =
                           "convert the arrays to one kind where they are made, or give the commonest kind "
                           "a function of its own",
                       .slow = "a read that sees 5 or more kinds",
                       .fast = "one that sees a single kind"};
    default: return (Wording){0};
  }
}

static void run(Check *check) { report_operations(check, word); }

DEFINE_RULE(keyed_site,
  .id = "keyed-site",
  .level = LEVEL_WARNING,
  .summary = "An access by a computed key cannot use its inline cache",
  .causes = 0,
  .check = run,
  .label_access = NULL,
  .prices = PRICES(PRICE_KEYED_NAMES, PRICE_BUILT_NAME, PRICE_BUILT_KEY, PRICE_OBJECT_KEY, PRICE_NUMBER_KEY,
                   PRICE_CUT_KEY, PRICE_MANY_ARRAYS, PRICE_OWN_TEST),
  .claim = CLAIM_SLOW_OPERATION,
  .cure = NULL,
  .traits = RULE_AT_ACCESS);
