// What initialisation saw is exact, and is simply counted. What episodes saw could happen, but the question
// is what will: each map counts for its chance of turning up in a real run.
#include "facts/verdict.h"

#include <math.h>

static const double POLYMORPHIC_FROM = 1.5, MEGAMORPHIC_FROM = 4.8;
static const double CHANCE_PER_EPISODE = 0.5;
// Variants of one kind come from options and orders of calls, of which a real program uses few.
static const double VARIANT = 0.5;
// A cache replaces an array's map by a wider one, and warm code makes its arrays wide from the start.
static const double OTHER_ARRAY = 0.2;

typedef struct {
  MapId map;
  MapInfo info;
  uint32_t startup;
  double weight, chance;
  uint32_t order;
} Arrival;

typedef Vec(Arrival) Arrivals;

static void gather(const Facts *facts, const Site *site, Arena *scratch, Arrivals *arrivals) {
  arrivals->count = 0;
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    uint32_t at = 0;
    while (at < arrivals->count && !map_equal(arrivals->items[at].map, sighting->map)) at++;
    if (at == arrivals->count) {
      vec_push(scratch, arrivals,
               (Arrival){.map = sighting->map, .info = map_info(facts->maps, sighting->map), .order = at});
    }
    arrivals->items[at].startup += sighting->tally.startup;
    arrivals->items[at].weight += sighting->weight;
  }
}

static int commonest_first(const void *left, const void *right) {
  const Arrival *a = left, *b = right;
  if ((a->startup > 0) != (b->startup > 0)) return a->startup > 0 ? -1 : 1;
  double a_count = a->startup + a->weight, b_count = b->startup + b->weight;
  return a_count != b_count ? COMPARE(b_count, a_count) : COMPARE(a->order, b->order);
}

static int likeliest_first(const void *left, const void *right) {
  const Arrival *a = left, *b = right;
  return a->chance != b->chance ? COMPARE(b->chance, a->chance) : commonest_first(left, right);
}

static double chance_of(const Arrivals *arrivals, uint32_t index) {
  const Arrival *arrival = &arrivals->items[index];
  if (index == 0 || arrival->startup > 0) return 1;
  double chance = 1 - exp(-CHANCE_PER_EPISODE * arrival->weight);
  for (uint32_t i = 0; i < index; i++) {
    const MapInfo *commoner = &arrivals->items[i].info;
    if (commoner->root_kind == ROOT_ARRAY && arrival->info.root_kind == ROOT_ARRAY)
      return chance * OTHER_ARRAY;
    if (map_equal(commoner->root, arrival->info.root)) return chance * VARIANT;
  }
  return chance;
}

static void decide(Facts *facts, Site *site, Arrivals *arrivals) {
  vec_sort(arrivals, commonest_first);
  double expected = 0;
  for (uint32_t i = 0; i < arrivals->count; i++)
    expected += arrivals->items[i].chance = chance_of(arrivals, i);
  vec_sort(arrivals, likeliest_first);
  uint32_t count = (uint32_t)lround(expected);
  if (expected < POLYMORPHIC_FROM) count = 1;
  if (expected >= POLYMORPHIC_FROM && count < 2) count = 2;
  if (expected < MEGAMORPHIC_FROM && count > MAX_POLYMORPHIC_MAPS) count = MAX_POLYMORPHIC_MAPS;
  for (uint32_t i = 0; i < count; i++) vec_push(&facts->arena, &site->maps, arrivals->items[i].map);
  site->state = cache_state(count);
  bool saw_unknown = site->unknown.startup > 0 || site->unknown.explored > 0;
  site->complete = count == arrivals->count && !saw_unknown && !site->overflowed && !site->saw_doubtful;
  site->confidence = site->tally.explored == 0 && site->complete ? 1 : 0.7F;
}

void verdict_decide(Facts *facts) {
  Arena scratch = {0};
  Arrivals arrivals = {0};
  for (Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    site->heat = facts_heat(&site->tally);
    gather(facts, site, &scratch, &arrivals);
    if (arrivals.count > 0) {
      decide(facts, site, &arrivals);
    } else {
      site->doubt = site->tally.startup || site->tally.explored ? DOUBT_UNKNOWN_VALUE : DOUBT_NOT_REACHED;
    }
  }
  arena_free(&scratch);
}
