// Runs the finders, ranks what they found, and merges the causes that one change would cure.
#include "causes/causes.h"

#include "causes/blame.h"
#include "cost/heat.h"
#include "cost/hot_marks.h"

// What a slow execution costs, in monomorphic loads.
static const double POLYMORPHIC_COST = 1;
static const double MEGAMORPHIC_COST = 4.6;
static const double OPERATION_COST = 100; // A `delete` or a prototype swap, which call into the runtime.

enum { MAX_NAMED_VICTIMS = 8 };
static const double NEARLY = 0.88;

static const float UNGUESSED_WEIGHT = 0.85F; // The mean credibility of a sighting's episodes.

static const float ROUTINE_SHARE = 0.15F; // Of the episodes that reach an access.

static double victim_cost(const Cause *cause, const Site *site) {
  switch (cause->kind) {
    case CAUSE_DELETE:
    case CAUSE_DICTIONARY: return 6.6;
    case CAUSE_SPARSE: return 19;
    case CAUSE_WIDENING:
    case CAUSE_BOXED_FIELD: return site->is_store ? 4.5 : 0.5;
    case CAUSE_HOLES:
    case CAUSE_MIXED_FIELD:
    case CAUSE_DEPRECATED_FIELD: return 0.1;
    default: return site->state == CACHE_MEGAMORPHIC ? MEGAMORPHIC_COST : POLYMORPHIC_COST;
  }
}

static int compare_by_site(const void *left_item, const void *right_item) {
  const Victim *left = left_item;
  const Victim *right = right_item;
  if (left->site != right->site) return COMPARE(left->site, right->site);
  if (left->evidence != right->evidence) return COMPARE(right->evidence, left->evidence);
  if (left->heat != right->heat) return COMPARE(right->heat, left->heat);
  return COMPARE(table_pair(left->step, left->other), table_pair(right->step, right->other));
}

static double harm(const Victim *victim) { return victim->heat * victim->chance; }

// The credible first; of those the hot; of those the ones that are likely to be slow.
static int standing(const Victim *victim) {
  return victim->evidence < 1 ? 0 : 1 + 2 * facts_is_hot(victim->heat) + victim->is_likely;
}

static int compare_by_harm(const void *left_item, const void *right_item) {
  const Victim *left = left_item;
  const Victim *right = right_item;
  if (standing(left) != standing(right)) return COMPARE(standing(right), standing(left));
  if (harm(left) != harm(right)) return COMPARE(harm(right), harm(left));
  return COMPARE(left->site, right->site);
}

static double victim_chance(const Cause *cause, const Site *site) {
  if (cause->kind == CAUSE_MANY_KINDS) return site->megamorphic;
  return cause_is_split(cause->kind) || cause_is_family(cause->kind) ? site->unstable : 1;
}

static void keep_one_for_each_site(Cause *cause) {
  vec_sort(&cause->victims, compare_by_site);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < cause->victims.count; i++)
    if (kept == 0 || cause->victims.items[kept - 1].site != cause->victims.items[i].site)
      cause->victims.items[kept++] = cause->victims.items[i];
  cause->victims.count = kept;
}

static void rank_victims(const Facts *facts, Cause *cause) {
  Victim *victims = cause->victims.items;
  double best = 0;
  for (uint32_t i = 0; i < cause->victims.count; i++) {
    victims[i].chance = victim_chance(cause, &facts->sites.items[victims[i].site]);
    if (victims[i].evidence >= 1 && facts_is_hot(victims[i].heat) && victims[i].chance > best)
      best = victims[i].chance;
  }
  for (uint32_t i = 0; i < cause->victims.count; i++)
    victims[i].is_likely = victims[i].chance >= best * NEARLY;
  vec_sort(&cause->victims, compare_by_harm);
  cause->named = 0;
  while (cause->named < cause->victims.count && cause->named < MAX_NAMED_VICTIMS &&
         (victims[cause->named].evidence >= 1) == (victims[0].evidence >= 1))
    cause->named++;
}

static void weigh(const Facts *facts, Cause *cause) {
  keep_one_for_each_site(cause);
  rank_victims(facts, cause);
  // A merged cause is reported as its leader's split, so it is as certain as that is.
  if (cause->merged.count == 0) cause->confidence = cause_confidence(facts, cause);

  bool is_slow_operation = cause->kind == CAUSE_DELETE || cause->kind == CAUSE_PROTOTYPE_SWAP;
  cause->weight = is_slow_operation ? cause->own_heat * OPERATION_COST : 0;
  for (uint32_t i = 0; i < cause->victims.count; i++) {
    const Victim *victim = &cause->victims.items[i];
    double belief = victim->evidence < 1 ? victim->evidence / 10 : 1;
    cause->weight += harm(victim) * belief * victim_cost(cause, &facts->sites.items[victim->site]);
  }
  cause->weight *= cause->confidence;
}

static int compare_causes(const void *left_item, const void *right_item) {
  const Cause *left = left_item;
  const Cause *right = right_item;
  if (left->is_duplicate != right->is_duplicate) return left->is_duplicate ? 1 : -1;
  if (left->is_indirect != right->is_indirect) return left->is_indirect ? 1 : -1;
  bool is_likely = left->confidence >= BELIEVED;
  if (is_likely != (right->confidence >= BELIEVED)) return is_likely ? -1 : 1;
  if (left->weight != right->weight) return COMPARE(right->weight, left->weight);
  int order = place_compare(left->place, right->place);
  return order != 0 ? order : COMPARE(left->kind, right->kind);
}

Causes causes_find(Arena *arena, const Facts *facts, const CauseFilter *filter) {
  Causes causes = {.arena = arena, .facts = facts, .histories = histories_build(arena, facts)};
  Crowds crowds = {0};
  find_splits(&causes, &crowds);
  find_duplicates(&causes);
  find_families(&causes, &crowds);
  find_events(&causes);
  find_field_changes(&causes);

  for (uint32_t i = 0; i < causes.items.count; i++) weigh(facts, &causes.items.items[i]);
  vec_sort(&causes.items, compare_causes);
  causes.by_place = (Table){0};
  merge_causes(&causes, filter);
  for (uint32_t i = 0; i < causes.items.count; i++)
    if (causes.items.items[i].merged.count > 0) weigh(facts, &causes.items.items[i]);
  return causes;
}

static bool is_unguessed(const Sighting *sighting) {
  return sighting->weight >= UNGUESSED_WEIGHT * (float)sighting->tally.episodes;
}

static bool meets_routinely(const Site *site, const Sighting *sighting) {
  return is_unguessed(sighting) && sighting->together >= ROUTINE_SHARE * (float)site->tally.episodes;
}

static bool is_firm(const Site *site, const Victim *victim) {
  if (site->is_store) return false;
  if (victim->other == NONE) return is_unguessed(site_sighting(site, victim->step));
  return meets_routinely(site, site_sighting(site, victim->step)) &&
         meets_routinely(site, site_sighting(site, victim->other));
}

static bool adds_property(const Site *site) {
  for (uint32_t i = 0; i < site->sightings.count && site->is_store; i++)
    if (site->sightings.items[i].absent > 0) return true;
  return false;
}

// The stores that build an object are bound to see it half made, and a constructor reads its options once.
static bool is_set_up(const Facts *facts, const Cause *cause, const Victim *victim) {
  const Site *site = &facts->sites.items[victim->site];
  bool reads_options = site->function != NONE && facts->functions.items[site->function].is_constructor &&
                       cause->kind == CAUSE_CONDITIONAL_FIELD &&
                       step_creation(facts, victim->step)->root == NONE;
  return reads_options || (cause_is_split(cause->kind) && adds_property(site));
}

static bool is_hot_at_startup(const Site *site, const Victim *victim) {
  if (!facts_is_hot(facts_heat(&(Tally){.startup = site->tally.startup}))) return false;
  if (site->tally.explored == 0 || victim->other == NONE) return true;
  // If only episodes brought one of the two more than once, the split is theirs.
  return site_sighting(site, victim->step)->tally.startup > 1 &&
         site_sighting(site, victim->other)->tally.startup > 1;
}

Toll cause_toll(const Facts *facts, const Cause *cause) {
  Toll toll = {0};
  for (; toll.count < cause->victims.count; toll.count++) {
    const Victim *victim = &cause->victims.items[toll.count];
    const Site *site = &facts->sites.items[victim->site];
    if (victim->evidence < 1) break;
    toll.heat += victim->heat;
    if (site->is_store) toll.store_heat += victim->heat;
    bool is_exact = site_is_marked_hot(site) || is_hot_at_startup(site, victim);
    if (!facts_is_hot(victim->heat) || (!is_exact && is_set_up(facts, cause, victim))) continue;
    toll.hot_count++;
    toll.is_exact |= is_exact;
    toll.is_firm |= is_exact || is_firm(site, victim);
    if (site->state == CACHE_MEGAMORPHIC) toll.is_megamorphic = true;
  }
  return toll;
}
