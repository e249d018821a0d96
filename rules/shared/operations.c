#include "rules/shared/operations.h"

#include "cost/heat.h"
#include "cost/hot_marks.h"
#include "rules/cures/cures.h"
#include "rules/shared/witness.h"

const char *names_phrase(Check *check, const OperationCause *cause) {
  const Operation *operation = first_operation(cause);
  IdVec names = {0};
  for (uint32_t i = 0; i < operation_usual_names(operation); i++)
    vec_push(check->scratch, &names, operation->names[i]);
  if (names.count < KEPT_NAMES) return key_list(check, &names);
  return check_text(check, "`%s`, `%s`, `%s` and more", key_name(check, names.items[0]),
                    key_name(check, names.items[1]), key_name(check, names.items[2]));
}

const char *operands_phrase(Check *check, const OperationCause *cause) {
  uint32_t step = cause->lead.step;
  const char *name = step == NONE ? NULL : class_name(check, step);
  return name ? check_text(check, "`%s` objects", name) : "objects";
}

// How many episodes reach an operation says nothing about a real run. It is enough that they repeat it, and
// is_slight judges what it costs them.
static bool runs_in_loop(const Operation *operation) {
  return tally_is_repeated(operation_slow_tally(operation));
}

static bool is_hot(const Check *check, const OperationCause *cause) {
  return heat_is_hot(cause->heat) || runs_in_loop(first_operation(cause)) ||
         workload_pays_for(&check->causes->whole, cause->cost);
}

static const char *operation_cost_text(Check *check, const OperationCause *cause, const Wording *wording) {
  const char *share = share_phrase(check, cause->cost);
  if (share) return share;
  const char *slowdown = check_text(check, "%s takes about %g times as long as %s", wording->slow,
                                    price_slowdown(cause->lead.cost.price), wording->fast);
  return check_text(check, "in %s code; %s", is_hot(check, cause) ? "hot" : "cold", slowdown);
}

static void relate(Check *check, Finding *finding, const OperationCause *cause, const Wording *wording) {
  for (uint32_t i = 0; i < cause->operations.count; i++) {
    const SlowOperation *slow = &cause->operations.items[i];
    if (slow->evidence < ENOUGH_EVIDENCE) continue;
    if (finding->access_count++ < MAX_NAMED_ACCESSES)
      finding_relate_peer(check, finding, slow->operation->place, slow->operation->function, wording->label);
  }
  uint32_t step = cause->lead.step;
  if (step != NONE)
    finding_relate(check, finding, RELATED_CREATION, step_creation(check->facts, step)->place,
                   "created here");
  if (cause->blamed != NONE)
    finding_relate(check, finding, RELATED_CAUSE, check->facts->steps.items[cause->blamed].place,
                   "the object leaves fast mode here");
}

// A table that the package keeps, and both fills and searches by keys that it joins in a loop. The source
// alone makes each such access dear, though made-up input seldom gets deep enough to show how many run.
static bool is_joined_index(const Check *check, const OperationCause *cause) {
  if (cause->fault != FAULT_BUILT_KEY || cause->lead.step == NONE) return false;
  uint32_t maker = step_creation(check->facts, cause->lead.step)->function;
  bool is_filled = false, is_searched = false, is_in_loop = false;
  for (uint32_t i = 0; i < cause->operations.count; i++) {
    const Operation *operation = cause->operations.items[i].operation;
    if (operation->function == maker) continue;
    *(operation->kind == OPERATION_STORE ? &is_filled : &is_searched) = true;
    is_in_loop |= runs_in_loop(operation);
  }
  return is_filled && is_searched && is_in_loop;
}

static double least_share(const OperationCause *cause) {
  // A test of a value has no loop of its own to inflate its share.
  if (cause->fault == FAULT_OWN_TEST || cause->fault == FAULT_MIXED_PRIMITIVES) return PROBE_SHARE;
  return cause->cost.call_share >= OPERATION_SHARE_OF_CALLS ? LEAST_OPERATION_SHARE : OPERATION_SHARE;
}

// Whether only made-up calls reach it, and either seldom or as a small part of them.
static bool is_slight(const Finding *finding, const OperationCause *cause) {
  // Five kinds that each had enough evidence are no accident.
  bool is_improbable = cause->confidence < MIN_GUESSED_CONFIDENCE && cause->fault != FAULT_MANY_ARRAYS;
  return is_made_up(finding, cause->cost) && (is_improbable || finding->share < least_share(cause));
}

static Witness operation_witness(const Facts *facts, const Operation *operation) {
  const Site *site = operation->site == NONE ? NULL : &facts->sites.items[operation->site];
  // Plain indices are counted only by the site.
  bool is_of_site = site && operation->mechanism == MECHANISM_MANY_ARRAYS;
  return witness_of_tally(facts, is_of_site ? &site->tally : operation_slow_tally(operation), site);
}

// A table that each call makes and then lists in a loop is no registry, and the call could keep the list.
static bool lists_own_table(const Check *check, const OperationCause *cause) {
  if (cause->fault != FAULT_DICTIONARY_KEYS || cause->lead.step == NONE) return false;
  return history_kind(&check->causes->histories, cause->lead.step)->made.startup == 0 &&
         runs_in_loop(first_operation(cause));
}

static bool may_warn(const Check *check, const OperationCause *cause, const Wording *wording) {
  const Whole *whole = &check->causes->whole;
  double share = cost_appraise(whole, cause->cost).share;
  return !wording->is_minor || (lists_own_table(check, cause) && share >= OPERATION_SHARE) ||
         (workload_pays_for(whole, cause->cost) && share_is_costly(share));
}

static void report(Check *check, const OperationCause *cause, const Wording *wording) {
  const Operation *first = first_operation(cause);
  Level level = is_hot(check, cause) && may_warn(check, cause, wording) ? LEVEL_WARNING : LEVEL_NOTE;
  const Step *freeze = cause->fault == FAULT_FROZEN ? &check->facts->steps.items[cause->blamed] : NULL;
  Finding *finding = freeze ? finding_at(check, freeze->place, freeze->function, level)
                            : finding_at(check, first->place, first->function, level);
  finding->confidence = (float)cause->confidence;
  finding->witness = operation_witness(check->facts, first);
  bool is_routine = is_joined_index(check, cause);
  finding_charge(check, finding, cause->cost, EFFORT_LOCAL, is_routine);
  if (!is_routine && is_slight(finding, cause)) finding->level = LEVEL_NOTE;
  bool is_near = is_routine || finding->share * DOUBTFUL_WITHIN >= least_share(cause);
  finding->is_doubtful &= is_near && (!wording->is_minor || lists_own_table(check, cause));
  finding->message = wording->message;
  finding->label = freeze ? elements_kind_name(freeze->elements) : wording->label;
  finding->cost = operation_cost_text(check, cause, wording);
  finding->help = wording->help;
  finding->remedy = cure_operations(check, cause);
  if (cause->fault == FAULT_EXPORT_GETTER) {
    finding->place = first->cause;
    finding->function = "";
    finding->label = "the exports leave fast mode here";
  }
  relate(check, finding, cause, wording);
}

void report_operations(Check *check, FaultWording *word) {
  const OperationCauses *causes = &check->causes->operations;
  for (const OperationCause *cause = causes->items; cause < causes->items + causes->count; cause++) {
    if (cause->evidence < ENOUGH_EVIDENCE) continue;
    Wording wording = word(check, cause);
    // What is known to be cold costs nothing. In a library that is a guess, which a profile may correct.
    bool may_be_hot = !wording.is_minor && first_operation(cause)->tally.explored > 0;
    if (wording.message && (is_hot(check, cause) || may_be_hot)) report(check, cause, &wording);
  }
}
