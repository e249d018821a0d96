#include "facts/arrivals.h"

#include "base/hash.h"

// What initialisation saw counts as this many episodes.
static const double STARTUP_WEIGHT = 3;

typedef struct {
  bool is_late, is_credible;
} Lineage;

static Lineage *trace_lineages(Arena *arena, const Facts *facts) {
  Lineage *lineages = ARENA_ARRAY(arena, Lineage, facts->steps.count);
  for (uint32_t i = 0; i < facts->steps.count; i++) {
    const Step *step = &facts->steps.items[i];
    Lineage before = step->parent == NONE ? (Lineage){false, true} : lineages[step->parent];
    lineages[i].is_late = before.is_late || (step->parent != NONE && !(step->flags & STEP_BUILDING));
    lineages[i].is_credible = before.is_credible && (step->tally.startup > 0 || step->tally.credible > 0);
  }
  return lineages;
}

static Arrival describe(const Facts *facts, const Step *step) {
  const Step *creation = &facts->steps.items[step->creation];
  MapInfo info = map_info(facts->maps, creation->map);
  Arrival arrival = {.map = step->map, .is_array = info.root_kind == ROOT_ARRAY, .is_late = true};
  arrival.is_made_up = creation->place.file == NONE && arrival.is_array;
  arrival.is_primitive = creation->flags & STEP_PRIMITIVE;
  bool is_plain = info.root_kind == ROOT_LITERAL || info.root_kind == ROOT_DICTIONARY;
  arrival.kind = is_plain           ? hash_mix(creation->place.file, creation->place.span.start)
                 : arrival.is_array ? 0
                                    : creation->map.index;
  return arrival;
}

const Arrival *arrivals_find(const Arrivals *arrivals, MapId map) {
  for (uint32_t i = 0; i < arrivals->count; i++) {
    if (map_equal(arrivals->items[i].map, map)) return &arrivals->items[i];
  }
  return NULL;
}

static int commonest_first(const void *left, const void *right) {
  const Arrival *a = left, *b = right;
  if (a->weight != b->weight) return COMPARE(b->weight, a->weight);
  return a->startup != b->startup ? COMPARE(b->startup, a->startup) : COMPARE(a->map.index, b->map.index);
}

static Arrivals gather(Arena *arena, const Facts *facts, const Lineage *lineages, const Site *site) {
  Arrivals arrivals = {.items = ARENA_ARRAY(arena, Arrival, site->sightings.count)};
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    Arrival *arrival = (Arrival *)arrivals_find(&arrivals, sighting->map);
    if (!arrival) {
      arrival = &arrivals.items[arrivals.count++];
      *arrival = describe(facts, &facts->steps.items[sighting->step]);
    }
    double weight = sighting->weight + (sighting->tally.startup > 0 ? STARTUP_WEIGHT : 0);
    arrival->is_made_up &= facts->steps.items[sighting->step].place.file == NONE;
    arrival->is_late &= lineages[sighting->step].is_late;
    arrival->is_credible |= lineages[sighting->step].is_credible;
    arrival->startup += sighting->tally.startup;
    arrival->together += sighting->together;
    arrival->weight += weight;
    if (sighting->supplied)
      arrival->supplied += (double)sighting->weight * sighting->supplied /
                           (sighting->tally.startup + sighting->tally.explored);
    arrivals.weight += weight;
  }
  vec_sort(&arrivals, commonest_first);
  return arrivals;
}

Arrivals *arrivals_gather(Arena *arena, const Facts *facts) {
  const Lineage *lineages = trace_lineages(arena, facts);
  Arrivals *all = ARENA_ARRAY(arena, Arrivals, facts->sites.count);
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    if (facts->sites.items[i].sightings.count)
      all[i] = gather(arena, facts, lineages, &facts->sites.items[i]);
  }
  return all;
}
