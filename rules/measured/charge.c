// Each charge goes to one finding, so that the findings' shares add up to the total.
#include <math.h>

#include "base/hash.h"
#include "cost/profile.h"
#include "facts/operations.h"
#include "rules/measured/measured.h"

// The fix of a cheaper finding would save nothing that shows, and may unsettle other accesses.
static const double LEAST_FIXED_SHARE = 0.002;

// A finding, and the charges that it could explain.
typedef struct {
  uint32_t finding;
  const Cause *cause; // Or NULL.
  IdVec claims, taken;
  double claimed; // The share of all that it has a part in, even where another finding explains that better.
} Claimant;

typedef struct {
  Check *check;
  const Bill *bill;
  Vec(Claimant) claimants;
  uint32_t *takers;    // By charge: a claimant, or NONE.
  Table first_at;      // Charges, chained by place.
  Vec(uint64_t) links; // A charge, and the next link.
} Ledger;

static const Charge *charge_at(const Ledger *ledger, uint32_t id) { return &ledger->bill->charges.items[id]; }

static Finding *finding_of(const Ledger *ledger, const Claimant *claimant) {
  return &ledger->check->out->items[claimant->finding];
}

// Without times, each access counts alike.
static double amount(const Charge *charge) { return fmax(charge->steady, charge->whole) + 1e-9; }

static void link_place(Ledger *ledger, Place place, uint32_t charge) {
  uint32_t *first = table_slot(ledger->check->scratch, &ledger->first_at, place_hash(place));
  vec_push(ledger->check->scratch, &ledger->links, table_pair(charge, *first));
  *first = ledger->links.count - 1;
}

static bool has_dictionary(const Facts *facts, const Charge *charge) {
  for (uint32_t i = 0; i < charge->steps.count; i++) {
    if (map_is_dictionary(facts->maps, facts->steps.items[charge->steps.items[i]].map)) return true;
  }
  return false;
}

// Whether its objects are of so few classes and literals that one cache could hold them all.
static bool has_few_kinds(const Ledger *ledger, const Charge *charge) {
  const Histories *histories = &ledger->check->causes->histories;
  uint32_t kinds = 0;
  for (uint32_t i = 0; i < charge->steps.count; i++) {
    const Kind *kind = history_kind(histories, charge->steps.items[i]);
    uint32_t first = 0;
    while (history_kind(histories, charge->steps.items[first]) != kind) first++;
    kinds += first == i;
    if (kind_has_variants(kind)) return false;
  }
  return kinds <= cache_limit(ledger->check->facts->target);
}

// How well a finding explains a charge at one of its places; 0 if it does not.
static uint32_t strength(const Ledger *ledger, const Claimant *claimant, const Charge *charge) {
  const Facts *facts = ledger->check->facts;
  const Cause *cause = claimant->cause;
  Expense expense = charge->spot->expense;
  if (!cause) return charge->operation != NONE && !charge_is_named(facts, charge) ? 3 : 0;
  bool is_megamorphic = charge->spot->state == CACHE_MEGAMORPHIC;
  // An access that was not replayed has only the interpreter's word for its maps.
  bool is_seen = charge_is_named(facts, charge) && charge->steps.count > 1;
  if (charge_is_named(facts, charge) && charge_has_primitives(facts, charge)) return 0;
  if (is_seen && charge->spot->is_churning) return cause->kind == CAUSE_CLASS_PER_CALL ? 5 : 0;
  switch (cause->kind) {
    case CAUSE_CLASS_PER_CALL:
    case CAUSE_PROTOTYPE_SWAP: return expense == EXPENSE_PROTOTYPE ? 5 : is_seen ? 2 : 0;
    case CAUSE_DELETE:
    case CAUSE_DICTIONARY:
      return expense == EXPENSE_DELETE ? 5 : !has_dictionary(facts, charge) ? 0 : is_megamorphic ? 1 : 4;
    // Curing the splits among a large family leaves it megamorphic. Among a few kinds, they are the cause.
    case CAUSE_MANY_KINDS: return !is_seen ? 0 : has_few_kinds(ledger, charge) ? 1 : 4;
    case CAUSE_FEW_KINDS: return is_seen && !is_megamorphic ? 1 : 0;
    case CAUSE_SPARSE: return expense == EXPENSE_KEYED_LOAD || expense == EXPENSE_KEYED_STORE ? 2 : 0;
    default: return cause_is_split(cause->kind) && is_seen ? 2 + !cause->is_indirect : 0;
  }
}

static void claim_place(Ledger *ledger, Claimant *claimant, Place place) {
  for (uint32_t link = table_get(&ledger->first_at, place_hash(place)); link != NONE;
       link = (uint32_t)ledger->links.items[link]) {
    uint32_t charge = (uint32_t)(ledger->links.items[link] >> 32), known = 0;
    while (known < claimant->claims.count && claimant->claims.items[known] != charge) known++;
    if (known == claimant->claims.count && strength(ledger, claimant, charge_at(ledger, charge)))
      vec_push(ledger->check->scratch, &claimant->claims, charge);
  }
}

static uint64_t finding_key(Place place, const char *rule) {
  return hash_mix(place_hash(place), hash_string(rule));
}

static void add_claimants(Ledger *ledger, uint32_t first) {
  Check *check = ledger->check;
  Table causes = {0};
  for (uint32_t i = check->causes->items.count; i-- > 0;) {
    const Cause *cause = &check->causes->items.items[i];
    if (!cause->is_merged)
      table_set(check->scratch, &causes, finding_key(cause->place, rule_for_cause(cause->kind)), i);
  }
  for (uint32_t i = first; i < check->out->count; i++) {
    const Finding *finding = &check->out->items[i];
    uint32_t cause = table_get(&causes, finding_key(finding->place, finding->rule));
    Claimant claimant = {i, .cause = cause == NONE ? NULL : &check->causes->items.items[cause]};
    if (finding->place.file != NONE && ledger->bill->is_reported[finding->place.file]) {
      claim_place(ledger, &claimant, finding->place);
      for (uint32_t j = 0; j < finding->related.count; j++)
        claim_place(ledger, &claimant, finding->related.items[j].place);
      for (uint32_t j = 0; claimant.cause && j < claimant.cause->accesses.count; j++)
        claim_place(ledger, &claimant,
                    check->facts->sites.items[claimant.cause->accesses.items[j].site].place);
    }
    for (uint32_t j = 0; j < claimant.claims.count; j++)
      claimant.claimed += amount(charge_at(ledger, claimant.claims.items[j]));
    vec_push(check->scratch, &ledger->claimants, claimant);
  }
}

static void take(Ledger *ledger, uint32_t claimant, uint32_t charge) {
  ledger->takers[charge] = claimant;
  vec_push(ledger->check->scratch, &ledger->claimants.items[claimant].taken, charge);
}

// Of the findings that explain a charge best, the one that explains most takes it.
static void choose(Ledger *ledger) {
  uint32_t *best = ARENA_ARRAY(ledger->check->scratch, uint32_t, ledger->bill->charges.count);
  Claimant *first = ledger->claimants.items, *end = first + ledger->claimants.count;
  for (Claimant *claimant = first; claimant < end; claimant++) {
    for (uint32_t i = 0; i < claimant->claims.count; i++) {
      uint32_t id = claimant->claims.items[i], own = strength(ledger, claimant, charge_at(ledger, id));
      if (own > best[id]) best[id] = own;
    }
  }
  for (Claimant *claimant = first; claimant < end; claimant++) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < claimant->claims.count; i++) {
      uint32_t id = claimant->claims.items[i];
      if (strength(ledger, claimant, charge_at(ledger, id)) == best[id]) claimant->claims.items[kept++] = id;
    }
    claimant->claims.count = kept;
  }
  for (;;) {
    Claimant *chosen = NULL;
    double most = 0;
    for (Claimant *claimant = first; claimant < end; claimant++) {
      double sum = 0;
      for (uint32_t i = 0; i < claimant->claims.count; i++) {
        if (ledger->takers[claimant->claims.items[i]] == NONE)
          sum += amount(charge_at(ledger, claimant->claims.items[i]));
      }
      if (sum <= most) continue;
      most = sum;
      chosen = claimant;
    }
    if (!chosen) return;
    for (uint32_t i = 0; i < chosen->claims.count; i++) {
      if (ledger->takers[chosen->claims.items[i]] == NONE)
        take(ledger, (uint32_t)(chosen - first), chosen->claims.items[i]);
    }
  }
}

// Gives the charge to the finding that `key` has, which is made if it is the first.
static void take_unexplained(Ledger *ledger, Table *findings, uint64_t key, uint32_t id) {
  Check *check = ledger->check;
  uint32_t *claimant = table_slot(check->scratch, findings, key);
  if (*claimant == NONE) {
    *claimant = ledger->claimants.count;
    report_unexplained(check, ledger->bill, charge_at(ledger, id));
    vec_push(check->scratch, &ledger->claimants, (Claimant){.finding = check->out->count - 1});
  }
  take(ledger, *claimant, id);
}

// The charges that have one key.
typedef struct {
  Table firsts;
  double *sums; // By the first.
} Pools;

static Pools pools_new(const Ledger *ledger) {
  return (Pools){.sums = ARENA_ARRAY(ledger->check->scratch, double, ledger->bill->charges.count)};
}

static void pool_add(const Ledger *ledger, Pools *pools, uint64_t key, uint32_t id) {
  uint32_t *first = table_slot(ledger->check->scratch, &pools->firsts, key);
  if (*first == NONE) *first = id;
  pools->sums[*first] += amount(charge_at(ledger, id));
}

static bool pool_is_costly(const Pools *pools, uint64_t key) {
  return share_is_costly(pools->sums[table_get(&pools->firsts, key)]);
}

static uint64_t cure_in_file(const Ledger *ledger, uint32_t id) {
  return hash_mix(unexplained_cure(ledger->check, charge_at(ledger, id)), charge_at(ledger, id)->place.file);
}

// The other keyed operations of a function go with one that a rule has explained, if that costs more.
static void add_by_function(Ledger *ledger) {
  Pools pools = pools_new(ledger);
  Table findings = {0};
  for (uint32_t i = 0; i < ledger->bill->charges.count; i++) {
    uint32_t taker = ledger->takers[i];
    if (taker == NONE || !ledger->claimants.items[taker].cause)
      pool_add(ledger, &pools, unexplained_topic(ledger->check, charge_at(ledger, i)), i);
  }
  for (uint32_t i = 0; i < ledger->bill->charges.count; i++) {
    uint64_t topic = unexplained_topic(ledger->check, charge_at(ledger, i));
    if (ledger->takers[i] != NONE || !pool_is_costly(&pools, topic)) continue;
    uint32_t first = table_get(&pools.firsts, topic);
    if (first != i) take(ledger, ledger->takers[first], i);
    if (first == i) take_unexplained(ledger, &findings, topic, i);
  }
}

// Where a function has too little for a finding of its own, it goes with the others that take the same cure:
// those of its file, if they are enough.
static void add_by_cure(Ledger *ledger) {
  Pools pools = pools_new(ledger);
  Table findings = {0};
  for (uint32_t i = 0; i < ledger->bill->charges.count; i++)
    if (ledger->takers[i] == NONE) pool_add(ledger, &pools, cure_in_file(ledger, i), i);
  for (uint32_t i = 0; i < ledger->bill->charges.count; i++) {
    if (ledger->takers[i] != NONE) continue;
    uint64_t key = cure_in_file(ledger, i);
    take_unexplained(
        ledger, &findings,
        pool_is_costly(&pools, key) ? key : unexplained_cure(ledger->check, charge_at(ledger, i)), i);
  }
}

static const char *count_text(Check *check, double count) {
  if (count >= 1e6) return check_text(check, count < 1e7 ? "%.1f million" : "%.0f million", count / 1e6);
  return count >= 1e4 ? check_text(check, "%.0f thousand", count / 1e3) : check_text(check, "%.0f", count);
}

static const char *label_of(const Ledger *ledger, const Charge *charge) {
  Check *check = ledger->check;
  const HotSpot *spot = charge->spot;
  const char *what = expense_phrase(spot->expense);
  if (charge_is_named(check->facts, charge) && spot->map_count > 1) {
    what = spot->is_churning
               ? "ever new shapes reach this access"
               : check_text(check, "%s%u shapes reach this access",
                            spot->state == CACHE_MEGAMORPHIC ? "at least " : "", spot->map_count);
  }
  return ledger->bill->is_timed
             ? check_text(check, "%s of the time: %s", share_text(check->scratch, amount(charge)), what)
             : what;
}

typedef struct {
  uint32_t charge;
  bool is_repeat; // A costlier one is on its line.
  double of_line;
} Listed;

static int compare_listed(const void *left, const void *right) {
  const Listed *a = left, *b = right;
  if (a->is_repeat != b->is_repeat) return COMPARE(a->is_repeat, b->is_repeat);
  return a->of_line != b->of_line ? COMPARE(b->of_line, a->of_line) : COMPARE(a->charge, b->charge);
}

// A reader looks at the first few, so each costly line comes once before any comes again.
static void order_by_line(const Ledger *ledger, IdVec *taken) {
  Arena *scratch = ledger->check->scratch;
  const CauseFilter *filter = ledger->check->causes->filter;
  Vec(Listed) list = {0};
  Table lines = {0};
  for (uint32_t i = 0; i < taken->count; i++) {
    const Charge *charge = charge_at(ledger, taken->items[i]);
    uint32_t line = filter->line(filter->context, charge->place);
    uint32_t *first = table_slot(scratch, &lines, table_pair(charge->place.file, line));
    vec_push(scratch, &list, (Listed){taken->items[i], *first != NONE, amount(charge)});
    if (*first == NONE) {
      *first = i;
    } else {
      list.items[*first].of_line += amount(charge);
    }
  }
  vec_sort(&list, compare_listed);
  for (uint32_t i = 0; i < list.count; i++) taken->items[i] = list.items[i].charge;
}

static int compare_ids(const void *left, const void *right) {
  return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

// A message names the costliest access and counts the others, which are now those that paid.
static void reword(const Ledger *ledger, const Claimant *claimant) {
  Check *check = ledger->check;
  Finding *finding = finding_of(ledger, claimant);
  const Charge *first = charge_at(ledger, claimant->taken.items[0]);
  for (uint32_t i = 0; i < claimant->taken.count; i++) {
    const Charge *charge = charge_at(ledger, claimant->taken.items[i]);
    if (rule_has(finding->rule, RULE_AT_ACCESS) && place_equal(charge->place, finding->place)) first = charge;
  }
  if (!claimant->cause || !claimant->cause->accesses.count || !charge_is_named(check->facts, first)) return;
  const char *old = slow_accesses_phrase(check, claimant->cause), *at = strstr(finding->message, old);
  uint32_t others = finding->access_count - 1;
  if (!at) return;
  finding->message = check_text(
      check, "%.*s%s%s%s", (int)(at - finding->message), finding->message, access_phrase(check, first->site),
      others ? check_text(check, " and %u other access%s", others, others > 1 ? "es" : "") : "",
      at + strlen(old));
}

// The accesses that paid take the place of those that were expected to.
static void relate_charges(const Ledger *ledger, Claimant *claimant) {
  Finding *finding = finding_of(ledger, claimant), old = *finding;
  vec_sort(&claimant->taken, compare_ids);
  order_by_line(ledger, &claimant->taken);
  finding->related.items = NULL;
  finding->related.count = finding->related.capacity = 0;
  for (uint32_t i = 0; i < claimant->taken.count; i++) {
    const Charge *charge = charge_at(ledger, claimant->taken.items[i]);
    uint32_t count = finding->related.count;
    finding_relate(ledger->check, finding, RELATED_ACCESS, charge->place, label_of(ledger, charge));
    if (finding->related.count > count && place_equal(charge->place, finding->place))
      finding->label = vec_last(&finding->related)->message;
  }
  finding->access_count = finding->related.count;
  reword(ledger, claimant);
  for (uint32_t i = 0; i < old.related.count; i++) {
    if (old.related.items[i].kind != RELATED_ACCESS)
      vec_push(ledger->check->out->arena, &finding->related, old.related.items[i]);
  }
}

static const char *expenses_text(Check *check, const double *by_expense, double sum) {
  Buffer text = {.arena = check->scratch};
  Expense order[2] = {0, 0};
  for (Expense i = 0; i < EXPENSE_COUNT; i++) order[0] = by_expense[i] > by_expense[order[0]] ? i : order[0];
  order[1] = order[0] == 0;
  for (Expense i = 0; i < EXPENSE_COUNT; i++)
    order[1] = i != order[0] && by_expense[i] > by_expense[order[1]] ? i : order[1];
  buffer_add_string(&text, expense_phrase(order[0]));
  if (by_expense[order[1]] * 10 >= sum) buffer_format(&text, " and %s", expense_phrase(order[1]));
  return buffer_string(&text);
}

static bool is_slight(const Claimant *claimant, const Finding *finding, const Rule *rule) {
  // A run cannot time a field's representation.
  if (rule->claim == CLAIM_REPRESENTATION || finding->remedy.repairs.count == 0) return false;
  double share = fmax(claimant->claimed, finding->share);
  // More keys in a literal take time of their own, and can unsettle the stores to them.
  return finding->remedy.repairs.items[0].kind == REPAIR_EXTEND ? !share_is_costly(share)
                                                                : share < LEAST_FIXED_SHARE;
}

static void set_level(const Ledger *ledger, const Claimant *claimant) {
  Finding *finding = finding_of(ledger, claimant);
  const Rule *rule = ledger->check->rule = rule_find(finding->rule);
  Level level = share_is_costly(finding->share) ? rule->level : LEVEL_NOTE;
  if (level > finding->level && claimant->cause && rule->cure)
    finding->remedy = rule->cure(ledger->check, claimant->cause, level);
  finding->remedy.is_slight = is_slight(claimant, finding, rule);
  finding->level = level;
}

static void price(const Ledger *ledger, const Claimant *claimant) {
  Check *check = ledger->check;
  double steady = 0, whole = 0, executions = 0, sum = 0, by_expense[EXPENSE_COUNT] = {0};
  for (uint32_t i = 0; i < claimant->taken.count; i++) {
    const Charge *charge = charge_at(ledger, claimant->taken.items[i]);
    steady += charge->steady;
    whole += charge->whole;
    executions += charge->spot->executions;
    sum += amount(charge);
    by_expense[charge->spot->expense] += amount(charge);
  }
  Finding *finding = finding_of(ledger, claimant);
  // Where most of it was paid while starting, the steady state would hide it.
  bool is_startup = whole > 2 * steady;
  finding->share = finding->time_share = fmin(is_startup ? whole : steady, 1);
  finding->share_basis = SHARE_MEASURED;
  finding->weight = profile_weight(finding->share, 0, finding->weight);
  finding->measured = finding->witness.rank == RANK_MEASURED || claimant->claimed > 0
                          ? "the time at its accesses counts for other findings"
                          : "the run spent no time on this";
  finding->cost = NULL;
  set_level(ledger, claimant);
  if (!claimant->taken.count) return;
  finding->confidence = 1;
  finding->measured =
      check_text(check, "%s of %s, in %s%s", share_text(check->scratch, finding->share),
                 is_startup ? "the whole run, mostly during start-up" : "the steady state",
                 expenses_text(check, by_expense, sum),
                 executions > 0 ? check_text(check, "; %s executions", count_text(check, executions)) : "");
}

static bool lies_in_unseen_code(const Ledger *ledger, Place place) {
  const Facts *facts = ledger->check->facts;
  uint32_t innermost = NONE;
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    const Function *function = &facts->functions.items[i];
    if (function->place.file != place.file ||
        (function->parent != NONE && !place_contains(function->place, place)))
      continue;
    if (innermost == NONE || facts->functions.items[innermost].parent == NONE ||
        place_contains(facts->functions.items[innermost].place, function->place))
      innermost = i;
  }
  return innermost != NONE && ledger->bill->is_unseen[innermost];
}

static bool is_unseen(const Ledger *ledger, const Finding *finding) {
  return lies_in_unseen_code(ledger, finding->place) ||
         (finding->related.count && lies_in_unseen_code(ledger, finding->related.items[0].place));
}

// The prediction stands for a warning in code that is marked hot, or that the run did not see.
static bool keeps_prediction(const Ledger *ledger, const Claimant *claimant) {
  const Finding *finding = finding_of(ledger, claimant);
  if (claimant->taken.count || finding->level < LEVEL_WARNING) return false;
  return (claimant->cause && claimant->cause->cost.is_marked) || is_unseen(ledger, finding);
}

static void rank(const Ledger *ledger, const Claimant *claimant) {
  if (!ledger->bill->is_timed) return;
  Finding *finding = finding_of(ledger, claimant);
  if (keeps_prediction(ledger, claimant)) {
    finding->weight = profile_weight(0, 0, finding->weight);
  } else {
    price(ledger, claimant);
  }
}

// Whether a rule's reason for the charges follows from their maps. If not, it is the interpreter's.
static bool rests_on_maps(const Ledger *ledger, const Claimant *claimant) {
  for (uint32_t i = 0; claimant->cause && i < claimant->taken.count; i++) {
    const Charge *charge = charge_at(ledger, claimant->taken.items[i]);
    if (charge_is_named(ledger->check->facts, charge) && charge->steps.count) return true;
  }
  return false;
}

static void present(const Ledger *ledger, Claimant *claimant) {
  Finding *finding = finding_of(ledger, claimant);
  relate_charges(ledger, claimant);
  finding->measured = "V8's caches were megamorphic";
  finding->witness = (Witness){0};
  // Only some of the maps that V8 logged are kept.
  uint32_t logged = charge_at(ledger, claimant->taken.items[0])->spot->map_count;
  if (finding->shapes.count && logged > finding->shape_count) finding->shape_count = logged;
  if (claimant->claimed > 0 && !rests_on_maps(ledger, claimant))
    finding->evidence = "the time is measured, and the reason for it predicted";
}

static bool concerns_run(const Ledger *ledger, const Claimant *claimant) {
  return claimant->taken.count || claimant->claimed > 0 ||
         finding_of(ledger, claimant)->witness.rank == RANK_MEASURED;
}

static Ledger ledger_new(Check *check, const Bill *bill, uint32_t first) {
  Ledger ledger = {check, bill, .takers = ARENA_ARRAY(check->scratch, uint32_t, bill->charges.count)};
  for (uint32_t i = 0; i < bill->charges.count; i++) {
    const Charge *charge = &bill->charges.items[i];
    ledger.takers[i] = NONE;
    link_place(&ledger, charge->place, i);
    if (charge->operation != NONE)
      link_place(&ledger, check->facts->operations.items[charge->operation].place, i);
  }
  add_claimants(&ledger, first);
  return ledger;
}

void charge_findings(Check *check, const Bill *bill, uint32_t first) {
  Ledger ledger = ledger_new(check, bill, first);
  choose(&ledger);
  add_by_function(&ledger);
  add_by_cure(&ledger);
  uint32_t kept = first;
  for (uint32_t i = 0; i < ledger.claimants.count; i++) {
    Claimant *claimant = &ledger.claimants.items[i];
    if (!concerns_run(&ledger, claimant)) continue;
    if (claimant->taken.count) present(&ledger, claimant);
    rank(&ledger, claimant);
    drop_absent_places(check->facts, bill, finding_of(&ledger, claimant));
    check->out->items[kept++] = *finding_of(&ledger, claimant);
  }
  check->out->count = kept;
}

void keep_predictions(Check *check, const Bill *bill, uint32_t measured, uint32_t first) {
  Ledger ledger = ledger_new(check, bill, first);
  const CauseFilter *filter = check->causes->filter;
  Table reported = {0};
  for (const Finding *finding = check->out->items + measured; finding < check->out->items + first; finding++)
    table_set(check->scratch, &reported, finding_key(finding->place, finding->rule), 0);
  uint32_t kept = first;
  for (uint32_t i = 0; i < ledger.claimants.count; i++) {
    const Claimant *claimant = &ledger.claimants.items[i];
    const Finding *finding = finding_of(&ledger, claimant);
    if (table_get(&reported, finding_key(finding->place, finding->rule)) != NONE ||
        (concerns_run(&ledger, claimant) && !is_unseen(&ledger, finding))) {
      // A comment that hides it in a check is still in use.
      if (claimant->cause && finding->place.file != NONE)
        filter->visibility(filter->context, claimant->cause->kind, finding->place);
      continue;
    }
    rank(&ledger, claimant);
    check->out->items[kept++] = *finding;
  }
  check->out->count = kept;
}
