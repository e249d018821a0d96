// Runs the finders, ranks what they found, and merges the causes that one change would cure.
#include "causes/causes.h"

#include "causes/blame.h"
#include "cost/heat.h"
#include "cost/hot_marks.h"
#include "cost/prices.h"

static Price access_price(const Cause *cause, const Site *site) {
  switch (cause->kind) {
    case CAUSE_DELETE:
    case CAUSE_DICTIONARY: return PRICE_DICTIONARY_LOAD;
    case CAUSE_SPARSE: return PRICE_SPARSE_LOAD;
    case CAUSE_HOLES: return PRICE_HOLEY_SMI_LOAD;
    case CAUSE_WIDENING: return site->is_store ? PRICE_BOXED_ELEMENT_STORE : PRICE_BOXED_ELEMENT_LOAD;
    case CAUSE_BOXED_FIELD: return site->is_store ? PRICE_BOXED_FIELD_STORE : PRICE_BOXED_FIELD_LOAD;
    case CAUSE_MIXED_FIELD:
    case CAUSE_DEPRECATED_FIELD: return PRICE_TAGGED_SMI_LOAD;
    default: return site_price(site);
  }
}

// What the blamed operation itself costs each time, apart from the accesses that it slows.
static double operation_price(const Facts *facts, const Cause *cause) {
  const Step *step = &facts->steps.items[cause->step];
  switch (cause->kind) {
    case CAUSE_DELETE: return price_time(PRICE_DELETE);
    case CAUSE_CLASS_PER_CALL: return price_time(PRICE_CLASS_PER_OBJECT);
    case CAUSE_PROTOTYPE_SWAP:
      return price_time(step->flags & STEP_IN_LITERAL ? PRICE_PROTO_IN_LITERAL : PRICE_SET_PROTOTYPE);
    case CAUSE_DICTIONARY: return step->kind == STEP_ACCESSOR ? price_time(PRICE_GETTER_IN_LITERAL) : 0;
    default: return 0;
  }
}

static int compare_by_site(const void *left_item, const void *right_item) {
  const SlowAccess *left = left_item;
  const SlowAccess *right = right_item;
  if (left->site != right->site) return COMPARE(left->site, right->site);
  if (left->evidence != right->evidence) return COMPARE(right->evidence, left->evidence);
  if (left->heat != right->heat) return COMPARE(right->heat, left->heat);
  return COMPARE(table_pair(left->step, left->other), table_pair(right->step, right->other));
}

static double slow_executions(const SlowAccess *access) { return access->heat * access->probability; }

// Enough evidence counts most, then being hot, then being probable.
static int priority(const SlowAccess *access) {
  return access->evidence < ENOUGH_EVIDENCE ? 0 : 1 + 2 * heat_is_hot(access->heat) + access->is_probable;
}

static int compare_by_priority(const void *left_item, const void *right_item) {
  const SlowAccess *left = left_item;
  const SlowAccess *right = right_item;
  if (priority(left) != priority(right)) return COMPARE(priority(right), priority(left));
  if (slow_executions(left) != slow_executions(right))
    return COMPARE(slow_executions(right), slow_executions(left));
  return COMPARE(left->site, right->site);
}

static double access_probability(const Cause *cause, const Site *site) {
  if (cause->kind == CAUSE_MANY_KINDS) return site->megamorphic;
  return cause_is_split(cause->kind) || cause_is_family(cause->kind) ? site->unstable : 1;
}

static void keep_one_for_each_site(Cause *cause) {
  vec_sort(&cause->accesses, compare_by_site);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < cause->accesses.count; i++)
    if (kept == 0 || cause->accesses.items[kept - 1].site != cause->accesses.items[i].site)
      cause->accesses.items[kept++] = cause->accesses.items[i];
  cause->accesses.count = kept;
}

static void rank_accesses(const Facts *facts, Cause *cause) {
  SlowAccess *accesses = cause->accesses.items;
  double best = 0;
  for (uint32_t i = 0; i < cause->accesses.count; i++) {
    accesses[i].probability = access_probability(cause, &facts->sites.items[accesses[i].site]);
    if (accesses[i].evidence >= ENOUGH_EVIDENCE && heat_is_hot(accesses[i].heat) &&
        accesses[i].probability > best)
      best = accesses[i].probability;
  }
  for (uint32_t i = 0; i < cause->accesses.count; i++)
    accesses[i].is_probable = accesses[i].probability >= best * NEAR_BEST_PROBABILITY;
  vec_sort(&cause->accesses, compare_by_priority);
  cause->named = 0;
  while (cause->named < cause->accesses.count && cause->named < MAX_NAMED_ACCESSES &&
         (accesses[cause->named].evidence >= ENOUGH_EVIDENCE) == (accesses[0].evidence >= ENOUGH_EVIDENCE))
    cause->named++;
}

static void weigh(const Facts *facts, Cause *cause) {
  keep_one_for_each_site(cause);
  rank_accesses(facts, cause);
  // A leader keeps its own confidence, since the finding describes its split.
  if (cause->merged.count == 0) cause->confidence = cause_confidence(facts, cause);

  cause->weight = cause->own_heat * operation_price(facts, cause);
  for (uint32_t i = 0; i < cause->accesses.count; i++) {
    const SlowAccess *access = &cause->accesses.items[i];

    cause->weight += slow_executions(access) * evidence_factor(access->evidence) *
                     price_time(access_price(cause, &facts->sites.items[access->site]));
  }
  cause->weight *= cause->confidence;
}

static int compare_causes(const void *left_item, const void *right_item) {
  const Cause *left = left_item;
  const Cause *right = right_item;
  if (left->is_duplicate != right->is_duplicate) return left->is_duplicate ? 1 : -1;
  if (left->is_indirect != right->is_indirect) return left->is_indirect ? 1 : -1;
  bool is_probable = left->confidence >= MIN_CONFIDENCE;
  if (is_probable != (right->confidence >= MIN_CONFIDENCE)) return is_probable ? -1 : 1;
  if (left->weight != right->weight) return COMPARE(right->weight, left->weight);
  int order = place_compare(left->place, right->place);
  return order != 0 ? order : COMPARE(left->kind, right->kind);
}

Causes causes_find(Arena *arena, const Facts *facts, const CauseFilter *filter) {
  Causes causes = {.arena = arena, .facts = facts, .histories = histories_build(arena, facts)};
  causes.whole = whole_estimate(arena, facts);
  FamilyAccesses family_accesses = {0};
  find_splits(&causes, &family_accesses);
  find_duplicates(&causes);
  find_families(&causes, &family_accesses);
  find_events(&causes);
  find_field_changes(&causes);
  causes.operations = find_operation_causes(arena, &causes.histories);

  for (uint32_t i = 0; i < causes.items.count; i++) weigh(facts, &causes.items.items[i]);
  vec_sort(&causes.items, compare_causes);
  causes.by_place = (Table){0};
  merge_causes(&causes, filter);
  for (uint32_t i = 0; i < causes.items.count; i++)
    if (causes.items.items[i].merged.count > 0) weigh(facts, &causes.items.items[i]);
  return causes;
}

static bool is_unguessed(const Sighting *sighting) {
  return sighting->weight >= STRONG_MEAN_CREDIBILITY * (float)sighting->tally.episodes;
}

static bool meets_routinely(const Site *site, const Sighting *sighting) {
  return is_unguessed(sighting) && sighting->together >= STRONG_MEETING_SHARE * (float)site->tally.episodes;
}

static bool has_strong_evidence(const Site *site, const SlowAccess *access) {
  if (site->is_store) return false;
  if (access->other == NONE) return is_unguessed(site_sighting(site, access->step));
  return meets_routinely(site, site_sighting(site, access->step)) &&
         meets_routinely(site, site_sighting(site, access->other));
}

static bool adds_property(const Site *site) {
  for (uint32_t i = 0; i < site->sightings.count && site->is_store; i++)
    if (site->sightings.items[i].absent > 0) return true;
  return false;
}

// Whether the access only sets an object up. A store that adds a property always sees half-made objects, and
// a constructor reads its options once.
static bool is_set_up(const Facts *facts, const Cause *cause, const SlowAccess *access) {
  const Site *site = &facts->sites.items[access->site];
  bool reads_options = site->function != NONE && facts->functions.items[site->function].is_constructor &&
                       cause->kind == CAUSE_CONDITIONAL_FIELD &&
                       step_creation(facts, access->step)->root == NONE;
  return reads_options || (cause_is_split(cause->kind) && adds_property(site));
}

static bool is_hot_at_startup(const Site *site, const SlowAccess *access) {
  if (!heat_is_hot(tally_heat(&(Tally){.startup = site->tally.startup}))) return false;
  if (site->tally.explored == 0 || access->other == NONE) return true;
  // The split is exact only if initialisation brought both maps more than once.
  return site_sighting(site, access->step)->tally.startup > 1 &&
         site_sighting(site, access->other)->tally.startup > 1;
}

Impact cause_impact(const Facts *facts, const Cause *cause) {
  Impact impact = {0};
  for (; impact.count < cause->accesses.count; impact.count++) {
    const SlowAccess *access = &cause->accesses.items[impact.count];
    const Site *site = &facts->sites.items[access->site];
    if (access->evidence < ENOUGH_EVIDENCE) break;
    impact.heat += access->heat;
    if (site->is_store) impact.store_heat += access->heat;
    bool is_exact = site_is_marked_hot(site) || is_hot_at_startup(site, access);
    if (!heat_is_hot(access->heat) || (!is_exact && is_set_up(facts, cause, access))) continue;
    impact.hot_count++;
    impact.is_exact |= is_exact;
    impact.has_strong_evidence |= is_exact || has_strong_evidence(site, access);
    if (site->state == CACHE_MEGAMORPHIC) impact.is_megamorphic = true;
  }
  return impact;
}
