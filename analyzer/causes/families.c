// Gathers the accesses that see the same kinds of object, so that a family is one cause however many read it.
#include "causes/blame.h"
#include "cost/heat.h"

static bool is_many(const FamilyAccess *access) { return access->members.count > access->cache_limit; }

static bool has_evidence(const FamilyAccess *access) {
  return access->with_evidence > (is_many(access) ? access->cache_limit : 1);
}

static bool is_probable(const FamilyAccess *access) {
  return access->probability >= PROBABLE_FAMILY_ACCESS && heat_is_hot(access->heat);
}

static double priority(const FamilyAccess *access) {
  return access->heat * access->probability * (access->has_field ? FIELD_PREFERENCE : 1);
}

static int compare_family_accesses(const void *left_item, const void *right_item) {
  const FamilyAccess *left = left_item;
  const FamilyAccess *right = right_item;
  if (is_many(left) != is_many(right)) return is_many(left) ? -1 : 1;
  if (has_evidence(left) != has_evidence(right)) return has_evidence(left) ? -1 : 1;
  if (left->is_duck_typed != right->is_duck_typed) return left->is_duck_typed ? 1 : -1;
  if (is_probable(left) != is_probable(right)) return is_probable(left) ? -1 : 1;
  if (priority(left) != priority(right)) return COMPARE(priority(right), priority(left));
  return COMPARE(left->site, right->site);
}

// The family that most of the access's members belong to; NONE if too few belong to any.
static uint32_t family_of(const Causes *causes, const uint32_t *families, const FamilyAccess *access) {
  const History *histories = causes->histories.items;
  uint32_t best = NONE;
  uint32_t most_votes = 0;
  uint32_t placed = 0;
  for (uint32_t i = 0; i < access->members.count; i++) {
    uint32_t family = families[histories[access->members.items[i]].kind];
    if (family == NONE) continue;
    placed++;
    uint32_t votes = 0;
    for (uint32_t j = i; j < access->members.count; j++)
      votes += families[histories[access->members.items[j]].kind] == family;
    if (votes <= most_votes) continue;
    best = family;
    most_votes = votes;
  }
  return placed * FAMILY_OVERLAP_ONE_IN >= access->members.count ? best : NONE;
}

static void stand_at(const Causes *causes, Cause *cause, const FamilyAccess *access) {
  const Site *site = &causes->facts->sites.items[access->site];
  cause->place = site->place;
  cause->site = access->site;
  cause->function = site->function;
  cause->key = site->key;
  cause->members = access->members;
}

static uint32_t add_family(Causes *causes, const FamilyAccess *access) {
  CauseKind kind = is_many(access) ? CAUSE_MANY_KINDS : CAUSE_FEW_KINDS;
  Cause *cause =
      cause_at(causes, kind, causes->facts->sites.items[access->site].place, access->members.items[0]);
  stand_at(causes, cause, access);
  cause->is_duck_typed = access->is_duck_typed;
  return (uint32_t)(cause - causes->items.items);
}

// Whether only a guess of their heat puts the access behind the best of its family.
static bool may_lead(const Facts *facts, const FamilyAccess *access, const FamilyAccess *best) {
  return facts->sites.items[best->site].tally.explored > 0 && has_evidence(access) == has_evidence(best) &&
         access->is_duck_typed == best->is_duck_typed && is_probable(access) == is_probable(best) &&
         access->members.count >= MIN_LEADING_MEMBERS * best->members.count &&
         is_in_front(priority(access), priority(best));
}

void find_families(Causes *causes, FamilyAccesses *family_accesses) {
  uint32_t *families = ARENA_ARRAY(causes->arena, uint32_t, causes->histories.kinds.count); // By kind.
  for (uint32_t i = 0; i < causes->histories.kinds.count; i++) families[i] = NONE;
  vec_sort(family_accesses, compare_family_accesses);
  Table best = {0}; // From a family to its first access.
  for (uint32_t i = 0; i < family_accesses->count; i++) {
    const FamilyAccess *access = &family_accesses->items[i];
    // Splits make such an access megamorphic, and they are what to cure first.
    if (!is_many(access) && causes->facts->sites.items[access->site].maps.count > access->members.count)
      continue;
    uint32_t family = family_of(causes, families, access);
    if (family == NONE) {
      family = add_family(causes, access);
      table_set(causes->arena, &best, family, i);
    }
    for (uint32_t j = 0; j < access->members.count; j++) {
      uint32_t *owner = &families[causes->histories.items[access->members.items[j]].kind];
      if (*owner == NONE) *owner = family;
    }
    Cause *cause = &causes->items.items[family];
    if (is_many(access) != (cause->kind == CAUSE_MANY_KINDS)) continue;
    if (may_lead(causes->facts, access, &family_accesses->items[table_get(&best, family)]) &&
        place_compare(causes->facts->sites.items[access->site].place, cause->place) < 0)
      stand_at(causes, cause, access);
    cause_add_access(causes, cause,
                     (SlowAccess){.site = access->site,
                                  .step = access->members.items[0],
                                  .other = access->members.items[1],
                                  .heat = access->heat,
                                  .evidence = has_evidence(access) ? ENOUGH_EVIDENCE : WEAK_FAMILY_EVIDENCE});
  }
}
