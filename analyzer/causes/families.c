// Gathers the accesses that see the same kinds of object, so that a family is one cause however many read it.
#include "causes/blame.h"
#include "cost/heat.h"

// An access with this chance of being slow is named before hotter ones that have less.
static const double LIKELY = 0.65;
static const double FIELD_PREFERENCE = 4;

static bool is_many(const Crowd *crowd) { return crowd->members.count > MAX_POLYMORPHIC_MAPS; }

static bool is_credible(const Crowd *crowd) {
  return crowd->credible > (is_many(crowd) ? MAX_POLYMORPHIC_MAPS : 1);
}

static bool is_likely(const Crowd *crowd) { return crowd->chance >= LIKELY && facts_is_hot(crowd->heat); }

// The read of a field that they share shows the cure better than a call or a test does.
static double harm(const Crowd *crowd) {
  return crowd->heat * crowd->chance * (crowd->has_field ? FIELD_PREFERENCE : 1);
}

static int compare_crowds(const void *left_item, const void *right_item) {
  const Crowd *left = left_item;
  const Crowd *right = right_item;
  if (is_many(left) != is_many(right)) return is_many(left) ? -1 : 1;
  if (is_credible(left) != is_credible(right)) return is_credible(left) ? -1 : 1;
  if (left->is_motley != right->is_motley) return left->is_motley ? 1 : -1;
  if (is_likely(left) != is_likely(right)) return is_likely(left) ? -1 : 1;
  if (harm(left) != harm(right)) return COMPARE(harm(right), harm(left));
  return COMPARE(left->site, right->site);
}

// The family that most of the crowd belongs to, if a third belongs to any; else NONE.
static uint32_t family_of(const Causes *causes, const uint32_t *families, const Crowd *crowd) {
  const History *histories = causes->histories.items;
  uint32_t best = NONE;
  uint32_t most_votes = 0;
  uint32_t placed = 0;
  for (uint32_t i = 0; i < crowd->members.count; i++) {
    uint32_t family = families[histories[crowd->members.items[i]].kind];
    if (family == NONE) continue;
    placed++;
    uint32_t votes = 0;
    for (uint32_t j = i; j < crowd->members.count; j++)
      votes += families[histories[crowd->members.items[j]].kind] == family;
    if (votes <= most_votes) continue;
    best = family;
    most_votes = votes;
  }
  return placed * 3 >= crowd->members.count ? best : NONE;
}

static uint32_t found_family(Causes *causes, const Crowd *crowd) {
  const Site *site = &causes->facts->sites.items[crowd->site];
  CauseKind kind = is_many(crowd) ? CAUSE_MANY_KINDS : CAUSE_FEW_KINDS;
  Cause *cause = cause_at(causes, kind, site->place, crowd->members.items[0]);
  cause->function = site->function;
  cause->key = site->key;
  cause->members = crowd->members;
  cause->is_motley = crowd->is_motley;
  return (uint32_t)(cause - causes->items.items);
}

void find_families(Causes *causes, Crowds *crowds) {
  uint32_t *families = ARENA_ARRAY(causes->arena, uint32_t, causes->histories.kinds.count); // By kind.
  for (uint32_t i = 0; i < causes->histories.kinds.count; i++) families[i] = NONE;
  vec_sort(crowds, compare_crowds);
  for (uint32_t i = 0; i < crowds->count; i++) {
    const Crowd *crowd = &crowds->items[i];
    // Splits make such an access megamorphic, and they are what to cure first.
    if (!is_many(crowd) && causes->facts->sites.items[crowd->site].maps.count > crowd->members.count)
      continue;
    uint32_t family = family_of(causes, families, crowd);
    if (family == NONE) family = found_family(causes, crowd);
    for (uint32_t j = 0; j < crowd->members.count; j++) {
      uint32_t *owner = &families[causes->histories.items[crowd->members.items[j]].kind];
      if (*owner == NONE) *owner = family;
    }
    Cause *cause = &causes->items.items[family];
    if (is_many(crowd) != (cause->kind == CAUSE_MANY_KINDS)) continue;
    cause_add_victim(causes, cause,
                     (Victim){.site = crowd->site,
                              .step = crowd->members.items[0],
                              .other = crowd->members.items[1],
                              .heat = crowd->heat,
                              .evidence = is_credible(crowd) ? 1 : 0.5});
  }
}
