// Holds the mechanism that was predicted for an operation to what the run shows of it.
#include "report/report.h"
#include "rules/rule.h"
#include "verify/claims.h"
#include "verify/thresholds.h"

// How a mechanism shows.
typedef enum {
  SIGN_MEGAMORPHIC, // Keys make a cache megamorphic too, so its state counts here, and not its maps.
  SIGN_PAST_END,
  SIGN_LOCKED,
  SIGN_PRIMITIVE,
  SIGN_DICTIONARY,
  SIGN_RUNTIME,   // Its fast path stays out of V8's C++, so samples there show the slow one.
  SIGN_EXECUTION, // It has no fast path.
} Sign;

// What a cache shows by meeting something.
static const struct {
  uint32_t met;
  const char *what;
} MEETINGS[] = {[SIGN_PAST_END] = {MET_END, "index past the end"},
                [SIGN_LOCKED] = {MET_LOCKED, "frozen or sealed array"},
                [SIGN_PRIMITIVE] = {MET_PRIMITIVE, "primitive"},
                [SIGN_DICTIONARY] = {MET_DICTIONARY, "dictionary"}};

static Sign sign_of(const Operation *operation) {
  switch (operation->mechanism) {
    case MECHANISM_PAST_END: return SIGN_PAST_END;
    case MECHANISM_FROZEN_ELEMENTS: return SIGN_LOCKED;
    case MECHANISM_MIXED_PRIMITIVES: return SIGN_PRIMITIVE;
    case MECHANISM_EXPORT_GETTER: return SIGN_DICTIONARY;
    case MECHANISM_GROWING_COPY: return operation->kind == OPERATION_CLONE ? SIGN_RUNTIME : SIGN_EXECUTION;
    default: break;
  }
  switch (operation->kind) {
    case OPERATION_LOAD:
    case OPERATION_STORE:
    case OPERATION_IN: return SIGN_MEGAMORPHIC;
    case OPERATION_FOR_IN:
    case OPERATION_KEYS:
    case OPERATION_CLONE: return SIGN_RUNTIME;
    default: return SIGN_EXECUTION;
  }
}

static Expense expense_of(OperationKind kind) {
  switch (kind) {
    case OPERATION_IN:
    case OPERATION_HAS_OWN: return EXPENSE_LOOKUP;
    case OPERATION_FOR_IN:
    case OPERATION_KEYS: return EXPENSE_KEYS;
    case OPERATION_DEFINE: return EXPENSE_DEFINE;
    // Each reads a method of the array, or a name of the module.
    case OPERATION_VISIT:
    case OPERATION_IMPORT: return EXPENSE_NAMED_LOAD;
    default: return EXPENSE_COPY;
  }
}

// A read that primitives slow is listed last.
static const Operation *operation_at(const Analysis *analysis, const Finding *finding, Place place) {
  const Facts *facts = analysis->facts.items[analysis->files.items[finding->place.file].group];
  for (uint32_t i = facts->operations.count; i-- > 0;) {
    const Operation *operation = &facts->operations.items[i];
    if (operation->mechanism > MECHANISM_CACHED && place_equal(operation->place, place)) return operation;
  }
  return NULL;
}

const Operation *claim_operation(const Analysis *analysis, const Finding *finding) {
  bool has_access = finding->related.count > 0 && finding->related.items[0].kind == RELATED_ACCESS;
  if (!has_access && !rule_has(finding->rule, RULE_AT_ACCESS)) return NULL;
  const Operation *operation =
      operation_at(analysis, finding, has_access ? finding->related.items[0].place : finding->place);
  Claim claim = rule_find(finding->rule)->claim;
  if (!operation || claim == CLAIM_SLOW_OPERATION) return operation;
  // Rules about named accesses report these.
  bool is_of_primitives =
      operation->mechanism == MECHANISM_MIXED_PRIMITIVES || operation->mechanism == MECHANISM_MIXED_STRINGS;
  bool is_its_own = (is_of_primitives && claim == CLAIM_MEGAMORPHIC) ||
                    (operation->mechanism == MECHANISM_EXPORT_GETTER && claim == CLAIM_DICTIONARY);
  return is_its_own ? operation : NULL;
}

bool operation_needs_samples(const Operation *operation) { return sign_of(operation) == SIGN_RUNTIME; }

static Result judge_samples(Arena *arena, Activity activity, const char *where) {
  double ticks = activity.runtime_ticks;
  if (ticks >= LEAST_RUNTIME_TICKS && ticks * MOST_EXECUTIONS_PER_TICK >= activity.executions)
    return (Result){OUTCOME_CONFIRMED,
                    arena_format(arena, "V8 left its fast path for its runtime at %s", where)};
  if (activity.executions >= LEAST_RUNTIME_TICKS * MOST_EXECUTIONS_PER_TICK)
    return (Result){OUTCOME_REFUTED, arena_format(arena, "V8 kept to its fast path at %s", where)};
  return (Result){OUTCOME_UNSEEN, "the code ran, but too briefly for V8's samples to show how"};
}

static Result judge(Arena *arena, Sign sign, Activity activity, const char *where) {
  if (sign == SIGN_RUNTIME) return judge_samples(arena, activity, where);
  if (sign == SIGN_EXECUTION)
    return (Result){OUTCOME_CONFIRMED, arena_format(arena, "V8 has no cache for what it ran at %s", where)};
  if (sign != SIGN_MEGAMORPHIC && !(activity.met & MEETINGS[sign].met))
    return (Result){OUTCOME_REFUTED, arena_format(arena, "V8 met no %s at %s", MEETINGS[sign].what, where)};
  if (sign != SIGN_MEGAMORPHIC && sign != SIGN_PRIMITIVE) {
    return (Result){OUTCOME_CONFIRMED,
                    arena_format(arena, "V8 met %s %s at %s", sign == SIGN_PAST_END ? "an" : "a",
                                 MEETINGS[sign].what, where)};
  }
  if (activity.state == CACHE_MEGAMORPHIC)
    return (Result){OUTCOME_CONFIRMED, arena_format(arena, "V8's cache at %s was megamorphic", where)};
  return (Result){OUTCOME_REFUTED, arena_format(arena, "V8 kept its cache at %s", where)};
}

Result operation_check(Arena *arena, const Analysis *analysis, Measurer *measurer, const Finding *finding,
                       Activity *activity) {
  Places places = claim_accesses(arena, finding);
  Result best = {OUTCOME_NOT_RUN, places.count > 1 ? "the command did not run any of its accesses"
                                                   : "the command did not run the access"};
  for (uint32_t i = 0; i < places.count; i++) {
    const Operation *operation = operation_at(analysis, finding, places.items[i]);
    if (!operation) continue;
    Activity own = operation->site != NONE
                       ? measurer_access(measurer, operation->place)
                       : measurer_operation(measurer, operation->place, expense_of(operation->kind));
    if (!own.has_run) continue;
    activity_add(activity, own);
    Result result = judge(arena, sign_of(operation), own, place_text(arena, analysis, operation->place));
    if (result.outcome > best.outcome) best = result;
  }
  return best;
}
