// Runs the finders, ranks what they found, and merges the causes that one change would cure.
#include "causes/causes.h"

#include <math.h>
#include <stdlib.h>

#include "causes/blame.h"
#include "cost/breadth.h"
#include "cost/heat.h"
#include "cost/hot_marks.h"
#include "cost/prices.h"

static Price access_price(const Cause *cause, const Site *site) {
  switch (cause->kind) {
    case CAUSE_DELETE:
    case CAUSE_DICTIONARY: return PRICE_DICTIONARY_LOAD;
    case CAUSE_MANY_KINDS: return site->is_store ? PRICE_STORE_5_MAPS : PRICE_LOAD_5_MAPS;
    case CAUSE_SPARSE: return PRICE_SPARSE_LOAD;
    case CAUSE_HOLES: return PRICE_HOLEY_SMI_LOAD;
    case CAUSE_WIDENING: return site->is_store ? PRICE_BOXED_ELEMENT_STORE : PRICE_BOXED_ELEMENT_LOAD;
    case CAUSE_BOXED_FIELD: return site->is_store ? PRICE_BOXED_FIELD_STORE : PRICE_BOXED_FIELD_LOAD;
    case CAUSE_MIXED_FIELD:
    case CAUSE_DEPRECATED_FIELD: return PRICE_TAGGED_SMI_LOAD;
    default: return site_price(site);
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

// Enough evidence counts most, then being in the user's own code, then being hot.
static int priority(const SlowAccess *access) {
  if (access->evidence < ENOUGH_EVIDENCE) return 0;
  return 1 + 2 * !access->is_foreign + heat_is_hot(access->heat);
}

static int compare_by_priority(const void *left_item, const void *right_item) {
  const SlowAccess *left = left_item;
  const SlowAccess *right = right_item;
  if (priority(left) != priority(right)) return COMPARE(priority(right), priority(left));
  if (left->cost.time != right->cost.time) return COMPARE(right->cost.time, left->cost.time);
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

// How many of the classes that a cause makes come to the access.
static double new_maps(const Cause *cause, const Site *site) {
  bool is_counted = site->tally.explored == 0 && !site->overflowed;
  return is_counted ? fmin(cause->own_heat, site->maps.count) : cause->own_heat;
}

static void add_once(IdVec *ids, uint32_t id) {
  if (!ids_contain(ids, id)) ids->items[ids->count++] = id;
}

// Where more shapes come than a cache holds, a cure is worth only its part of those that are too many. It
// leaves one shape of each kind that it concerns, and does nothing for the other kinds.
static double part_cured(const Causes *causes, const Cause *cause, const Site *site) {
  if (site->rank >= RANK_WORKLOAD || site->state != CACHE_MEGAMORPHIC) return 1;
  uint32_t own[MAX_SITE_MAPS], others[MAX_SITE_MAPS], kinds[MAX_SITE_MAPS];
  IdVec own_maps = {.items = own}, other_maps = {.items = others}, own_kinds = {.items = kinds};
  for (uint32_t i = 0; i < site->sightings.count && i < MAX_SITE_MAPS; i++) {
    const Sighting *seen = &site->sightings.items[i];
    if (seen->step == NONE || seen->is_rare) continue;
    uint32_t kind = causes->histories.items[seen->step].kind;
    bool is_own = causes->concerned[kind] == cause;
    add_once(is_own ? &own_maps : &other_maps, seen->map.index);
    if (is_own) add_once(&own_kinds, kind);
  }
  double excess = (double)own_maps.count + other_maps.count - cache_limit(causes->facts->target);
  // Each literal that is made like another is one shape fewer.
  uint32_t literals = cause_adds_field(cause->kind) ? 1 : 1 + cause->merged.count;
  double cured = fmax((double)own_maps.count - own_kinds.count, literals);
  return excess > cured ? cured / excess : 1;
}

static void appraise_access(const Causes *causes, const Cause *cause, SlowAccess *access) {
  const Facts *facts = causes->facts;
  const Site *site = &facts->sites.items[access->site];
  access->probability = access_probability(cause, site);
  access->is_foreign = causes->filter && causes->filter->is_foreign(causes->filter->context, site->place);
  access->cost = (Cost){0};
  double heat = access->heat * access->probability * evidence_factor(access->evidence);
  if (cause_is_split(cause->kind)) heat *= part_cured(causes, cause, site);
  if (cause_is_split(cause->kind)) {
    cost_add_split(&access->cost, facts, site, heat);
  } else {
    cost_add(&access->cost, facts, &site->tally, site->function, heat, access_price(cause, site));
  }
  // The first object of each new class misses the cache.
  if (cause->kind == CAUSE_CLASS_PER_CALL)
    cost_add(&access->cost, facts, &site->tally, site->function, fmin(heat, new_maps(cause, site)),
             PRICE_LOAD_NEW_MAP);
}

static uint64_t line_of(const Causes *causes, const SlowAccess *access) {
  Place place = causes->facts->sites.items[access->site].place;
  return table_pair(place.file, causes->filter->line(causes->filter->context, place));
}

// Where not all can be named, a second access on a line gives way to a hot one on another line.
static void spread_over_lines(const Causes *causes, SlowAccess *accesses, uint32_t count) {
  uint64_t lines[MAX_NAMED_ACCESSES];
  uint32_t kept = 0;
  for (uint32_t i = 0; count > MAX_NAMED_ACCESSES && i < count && kept < MAX_NAMED_ACCESSES; i++) {
    SlowAccess access = accesses[i];
    if (priority(&access) < priority(&accesses[kept])) return;
    lines[kept] = line_of(causes, &access);
    uint32_t first = 0;
    while (lines[first] != lines[kept]) first++;
    if (first < kept) continue;
    memmove(&accesses[kept + 1], &accesses[kept], (i - kept) * sizeof access);
    accesses[kept++] = access;
  }
}

static void rank_accesses(const Causes *causes, Cause *cause) {
  SlowAccess *accesses = cause->accesses.items;
  for (uint32_t i = 0; i < cause->accesses.count; i++) appraise_access(causes, cause, &accesses[i]);
  vec_sort(&cause->accesses, compare_by_priority);
  uint32_t candidates = 0;
  while (candidates < cause->accesses.count &&
         (accesses[candidates].evidence >= ENOUGH_EVIDENCE) == (accesses[0].evidence >= ENOUGH_EVIDENCE))
    candidates++;
  cause->named = candidates < MAX_NAMED_ACCESSES ? candidates : MAX_NAMED_ACCESSES;
  if (causes->filter) spread_over_lines(causes, accesses, candidates);
  if (cause->named > 0) qsort(accesses, cause->named, sizeof *accesses, compare_by_priority);
}

static void weigh(const Causes *causes, Cause *cause) {
  for (uint32_t i = 0; i < cause->accesses.count; i++)
    causes->concerned[causes->histories.items[cause->accesses.items[i].step].kind] = cause;
  keep_one_for_each_site(cause);
  rank_accesses(causes, cause);
  // A leader keeps its own confidence, since the finding describes its split.
  if (cause->merged.count == 0) cause->confidence = cause_confidence(causes->facts, cause);

  cause->cost = cause->own_cost;
  for (uint32_t i = 0; i < cause->merged.count; i++)
    cost_merge(&cause->cost, causes->items.items[cause->merged.items[i]].own_cost, 1);
  for (uint32_t i = 0; i < cause->accesses.count; i++)
    cost_merge(&cause->cost, cause->accesses.items[i].cost, 1);
  cause->weight = cause->cost.time * cause->confidence;
  cause->is_paid_by_workload = workload_pays_for(&causes->whole, cause->cost);
}

static int compare_causes(const void *left_item, const void *right_item) {
  const Cause *left = left_item;
  const Cause *right = right_item;
  if (left->is_duplicate != right->is_duplicate) return left->is_duplicate ? 1 : -1;
  if (left->is_indirect != right->is_indirect) return left->is_indirect ? 1 : -1;
  bool is_probable = left->confidence >= MIN_CONFIDENCE;
  if (is_probable != (right->confidence >= MIN_CONFIDENCE)) return is_probable ? -1 : 1;
  if (left->weight != right->weight) return COMPARE(right->weight, left->weight);
  if (left->function != right->function) return COMPARE(left->function, right->function);
  int order = place_compare(left->place, right->place);
  return order != 0 ? order : COMPARE(left->kind, right->kind);
}

Causes causes_find(Arena *arena, const Facts *facts, const CauseFilter *filter) {
  Causes causes = {.arena = arena, .facts = facts, .histories = histories_build(arena, facts)};
  causes.whole = whole_estimate(facts);
  causes.filter = filter;
  causes.concerned = ARENA_ARRAY(arena, const Cause *, causes.histories.kinds.count);
  FamilyAccesses family_accesses = {0};
  find_splits(&causes, &family_accesses);
  find_duplicates(&causes);
  find_families(&causes, &family_accesses);
  find_rereads(&causes);
  blame_later_deletes(&causes, filter);
  find_events(&causes);
  find_field_changes(&causes);
  causes.operations = find_operation_causes(arena, &causes.histories);

  for (uint32_t i = 0; i < causes.items.count; i++) weigh(&causes, &causes.items.items[i]);
  vec_sort(&causes.items, compare_causes);
  causes.by_place = (Table){0};
  causes.concerned = ARENA_ARRAY(arena, const Cause *, causes.histories.kinds.count);
  merge_causes(&causes, filter);
  for (uint32_t i = 0; i < causes.items.count; i++)
    if (causes.items.items[i].merged.count > 0) weigh(&causes, &causes.items.items[i]);
  uint32_t weighed = causes.items.count;
  find_costly_accesses(&causes);
  for (uint32_t i = weighed; i < causes.items.count; i++) weigh(&causes, &causes.items.items[i]);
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
    if (site->sightings.items[i].absent > 0 && !site->sightings.items[i].is_rare) return true;
  return false;
}

// Whether the access only sets an object up. A store that adds a property always sees half-made objects, and
// a constructor reads its options once, as the maker of a table reads what it has put there.
static bool is_set_up(const Facts *facts, const Cause *cause, const SlowAccess *access) {
  const Site *site = &facts->sites.items[access->site];
  bool reads_options = site->function != NONE && facts->functions.items[site->function].is_constructor &&
                       cause->kind == CAUSE_CONDITIONAL_FIELD &&
                       step_creation(facts, access->step)->root == NONE;
  const Step *creation = step_creation(facts, access->step);
  bool fills_table = cause->kind == CAUSE_DICTIONARY && site->function == creation->function &&
                     site->tally.explored <= creation->tally.explored;
  return reads_options || fills_table || (cause_is_split(cause->kind) && adds_property(site));
}

static bool is_hot_at_startup(const Facts *facts, const Site *site, const SlowAccess *access) {
  if (!heat_is_hot(counted_heat_by_breadth(facts, &site->tally))) return false;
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
    bool is_paid = cause->is_paid_by_workload && site->rank == RANK_WORKLOAD;
    bool is_exact = is_paid || site_is_marked_hot(site) || is_hot_at_startup(facts, site, access);
    if (!is_paid && !heat_is_hot(access->heat)) continue;
    // Where tests decide, an access that few of them reach is not hot.
    if (!is_exact && (site->rank == RANK_TESTS || is_set_up(facts, cause, access))) continue;
    impact.hot_count++;
    impact.is_exact |= is_exact;
    impact.has_strong_evidence |= is_exact || has_strong_evidence(site, access);
    if (site->state == CACHE_MEGAMORPHIC) impact.is_megamorphic = true;
  }
  return impact;
}
