// Gathers the accesses that see the same kinds of object, so that a family is one cause however many read it.
#include <math.h>

#include "causes/blame.h"
#include "cost/heat.h"

static bool is_many(const FamilyAccess *access) { return access->members.count > access->cache_limit; }

static bool has_evidence(const FamilyAccess *access) {
  if (is_many(access) && access->probability >= PROBABLE_FAMILY_ACCESS) return true;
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

static void stand_at(const Causes *causes, Cause *cause, uint32_t id, IdVec members) {
  const Site *site = &causes->facts->sites.items[id];
  cause->place = site->place;
  cause->site = id;
  cause->function = site->function;
  cause->key = site->key;
  cause->members = members;
}

// A history for each of the site's maps.
static IdVec members_of(const Causes *causes, const Site *site) {
  IdVec members = {0};
  for (uint32_t i = 0; i < site->maps.count && i < MAX_SITE_MAPS; i++) {
    const Sighting *sighting = site->sightings.items, *end = sighting + site->sightings.count;
    while (sighting < end && (sighting->step == NONE || !map_equal(sighting->map, site->maps.items[i])))
      sighting++;
    if (sighting < end) vec_push(causes->arena, &members, sighting->step);
  }
  return members;
}

Cause *family_at(Causes *causes, uint32_t site) {
  IdVec members = members_of(causes, &causes->facts->sites.items[site]);
  if (members.count <= cache_limit(causes->facts->target)) return NULL;
  Cause *cause =
      cause_new(causes, CAUSE_MANY_KINDS, causes->facts->sites.items[site].place, members.items[0]);
  stand_at(causes, cause, site, members);
  return cause;
}

typedef struct {
  Causes *causes;
  uint32_t *family_of_kind;
  Table first; // From a family to whether its first access has enough evidence.
} Families;

static void add_access(Causes *causes, uint32_t family, const FamilyAccess *access, double evidence) {
  cause_add_access(causes, &causes->items.items[family],
                   (SlowAccess){.site = access->site,
                                .step = access->members.items[0],
                                .other = access->members.items[access->members.count > 1],
                                .heat = access->heat,
                                .evidence = evidence});
}

// Made-up calls bring only some members to each access, so one may be megamorphic with few in sight.
static bool sees_more_of(const Families *families, uint32_t family, const FamilyAccess *access) {
  const Causes *causes = families->causes;
  const Site *site = &causes->facts->sites.items[access->site];
  if (family == NONE || causes->items.items[family].kind != CAUSE_MANY_KINDS || is_many(access) ||
      site->tally.explored == 0 || site->megamorphic < POSSIBLY_MEGAMORPHIC)
    return false;
  uint32_t kin = 0;
  for (uint32_t i = 0; i < access->members.count; i++)
    kin += families->family_of_kind[causes->histories.items[access->members.items[i]].kind] == family;
  return 2 * kin >= access->members.count;
}

static uint32_t found_family(Families *families, const FamilyAccess *access) {
  Causes *causes = families->causes;
  CauseKind kind = is_many(access) ? CAUSE_MANY_KINDS : CAUSE_FEW_KINDS;
  Cause *cause =
      cause_at(causes, kind, causes->facts->sites.items[access->site].place, access->members.items[0]);
  stand_at(causes, cause, access->site, access->members);
  cause->is_duck_typed = access->is_duck_typed;
  uint32_t family = (uint32_t)(cause - causes->items.items);
  table_set(causes->arena, &families->first, family, has_evidence(access));
  return family;
}

// Returns the family whose finding may stand at the access, or NONE.
static uint32_t place_in_family(Families *families, const FamilyAccess *access) {
  Causes *causes = families->causes;
  const Site *site = &causes->facts->sites.items[access->site];
  uint32_t family = family_of(causes, families->family_of_kind, access);
  if (sees_more_of(families, family, access)) {
    add_access(causes, family, access, ENOUGH_EVIDENCE);
    return NONE;
  }
  // Splits make such an access megamorphic, and they are what to cure first.
  if (access->members.count < 2 || (!is_many(access) && site->maps.count > access->members.count))
    return NONE;
  if (family == NONE) family = found_family(families, access);
  for (uint32_t i = 0; i < access->members.count; i++) {
    uint32_t *owner = &families->family_of_kind[causes->histories.items[access->members.items[i]].kind];
    if (*owner == NONE) *owner = family;
  }
  const Cause *cause = &causes->items.items[family];
  if (is_many(access) != (cause->kind == CAUSE_MANY_KINDS)) return NONE;
  add_access(causes, family, access, has_evidence(access) ? ENOUGH_EVIDENCE : WEAK_FAMILY_EVIDENCE);
  bool is_like_first = has_evidence(access) == table_get(&families->first, family) &&
                       access->is_duck_typed == cause->is_duck_typed;
  return is_like_first ? family : NONE;
}

// A cure is not begun where objects are only set up.
static double standing(const Site *sites, const FamilyAccess *access) {
  return sites[access->site].tally.episodes * (heat_is_hot(access->heat) ? 1 : MIN_LEADING_SHARE) *
         (access->members.count == access->cache_limit + 1 ? BARELY_MANY_STANDING : 1);
}

// Which access is hottest changes with the client's choices. How many episodes come by follows from the
// calls in the source, so a guessed family stands at the first access that most of them reach.
static void choose_places(Causes *causes, const FamilyAccesses *accesses, const uint32_t *family_of_access) {
  const Site *sites = causes->facts->sites.items;
  double *broadest = ARENA_ARRAY(causes->arena, double, causes->items.count);
  for (uint32_t i = 0; i < accesses->count; i++) {
    uint32_t family = family_of_access[i];
    if (family != NONE && sites[causes->items.items[family].site].tally.explored > 0)
      broadest[family] = fmax(broadest[family], standing(sites, &accesses->items[i]));
  }
  bool *is_placed = ARENA_ARRAY(causes->arena, bool, causes->items.count);
  for (uint32_t i = 0; i < accesses->count; i++) {
    const FamilyAccess *access = &accesses->items[i];
    const Site *site = &sites[access->site];
    uint32_t family = family_of_access[i];
    if (family == NONE || broadest[family] == 0 ||
        standing(sites, access) < MIN_LEADING_BREADTH * broadest[family])
      continue;
    Cause *cause = &causes->items.items[family];
    if (is_placed[family] && facts_compare_places(causes->facts, site->place, cause->place) > 0) continue;
    stand_at(causes, cause, access->site, access->members);
    is_placed[family] = true;
  }
}

void find_families(Causes *causes, FamilyAccesses *accesses) {
  Families families = {causes, ARENA_ARRAY(causes->arena, uint32_t, causes->histories.kinds.count), {0}};
  for (uint32_t i = 0; i < causes->histories.kinds.count; i++) families.family_of_kind[i] = NONE;
  vec_sort(accesses, compare_family_accesses);
  uint32_t *family_of_access = ARENA_ARRAY(causes->arena, uint32_t, accesses->count);
  for (uint32_t i = 0; i < accesses->count; i++)
    family_of_access[i] = place_in_family(&families, &accesses->items[i]);
  choose_places(causes, accesses, family_of_access);
}
