#include "facts/operations.h"

static double executions(const Tally *tally) { return (double)tally->startup + tally->explored; }

double operation_share(const Operation *operation, OperationMark mark) {
  double all = executions(&operation->tally);
  return all > 0 ? executions(&operation->marks[mark]) / all : 0;
}

bool operation_has_cut_keys(const Operation *operation) {
  return (operation->mechanism == MECHANISM_SEVERAL_NAMES || operation->mechanism == MECHANISM_OWN_TEST) &&
         operation_share(operation, MARK_CUT_KEY) > 0.5;
}

const Tally *operation_slow_tally(const Operation *operation) {
  switch (operation->mechanism) {
    case MECHANISM_BUILT_KEY: return &operation->marks[MARK_BUILT_KEY];
    case MECHANISM_OBJECT_KEY: return &operation->marks[MARK_OBJECT_KEY];
    case MECHANISM_NUMBER_KEY: return &operation->marks[MARK_NUMBER_KEY];
    case MECHANISM_NEGATIVE_INDEX: return &operation->marks[MARK_NEGATIVE_INDEX];
    case MECHANISM_PAST_END: return &operation->marks[MARK_PAST_END];
    case MECHANISM_FROZEN_ELEMENTS: return &operation->marks[MARK_FROZEN];
    case MECHANISM_INHERITED_KEYS: return &operation->marks[MARK_INHERITED];
    case MECHANISM_INDEXED_KEYS: return &operation->marks[MARK_INDEXED];
    case MECHANISM_DICTIONARY_KEYS: return &operation->marks[MARK_DICTIONARY];
    default: return &operation->tally;
  }
}

const char *operation_kind_name(OperationKind kind) {
  static const char *const NAMES[] = {
      [OPERATION_LOAD] = "load",       [OPERATION_STORE] = "store",   [OPERATION_IN] = "in",
      [OPERATION_HAS_OWN] = "has-own", [OPERATION_VISIT] = "visit",   [OPERATION_FOR_IN] = "for-in",
      [OPERATION_KEYS] = "keys",       [OPERATION_CLONE] = "clone",   [OPERATION_SPREAD] = "spread",
      [OPERATION_REST] = "rest",       [OPERATION_ASSIGN] = "assign", [OPERATION_DEFINE] = "define",
      [OPERATION_IMPORT] = "import"};
  return NAMES[kind];
}

const char *mechanism_name(Mechanism mechanism) {
  static const char *const NAMES[] = {
#define MECHANISM(name, text) text,
#include "facts/mechanisms.def"
#undef MECHANISM
  };
  return NAMES[mechanism];
}
