#include "verdict/arrivals.h"

#include "base/hash.h"

// What initialisation saw counts as this many episodes.
static const double STARTUP_WEIGHT = 3;

// The least for a firm map: meetings with another, their share of its episodes, its share of the access's,
// and their mean credibility.
static const double FIRM_MEETINGS = 3, FIRM_TOGETHER = 0.15, FIRM_SHARE = 0.03, FIRM_CREDIBILITY = 0.7;

typedef struct {
  bool is_late, is_credible;
  ElementsKind widest; // For a creation, the kind that its arrays end up with.
} Lineage;

static Lineage *trace_lineages(Arena *arena, const Facts *facts) {
  Lineage *lineages = ARENA_ARRAY(arena, Lineage, facts->steps.count);
  for (uint32_t i = 0; i < facts->steps.count; i++) {
    const Step *step = &facts->steps.items[i];
    Lineage before = step->parent == NONE ? (Lineage){.is_credible = true} : lineages[step->parent];
    lineages[i].is_late = before.is_late || (step->parent != NONE && !(step->flags & STEP_BUILDING));
    lineages[i].is_credible = before.is_credible && (step->tally.startup > 0 || step->tally.credible > 0);
    Lineage *creation = &lineages[step->creation];
    if (elements_is_fast(step->elements)) creation->widest = elements_join(creation->widest, step->elements);
  }
  return lineages;
}

static Sort sort_of(const Step *creation, RootKind root) {
  if (creation->flags & STEP_PRIMITIVE) return SORT_PRIMITIVE;
  if (root == ROOT_ARRAY) return SORT_ARRAY;
  if (root == ROOT_LITERAL || root == ROOT_DICTIONARY) return SORT_PLAIN;
  return root == ROOT_BUILTIN ? SORT_BUILTIN : SORT_INSTANCE;
}

static Arrival describe(const Facts *facts, const Step *step) {
  const Step *creation = &facts->steps.items[step->creation];
  Sort sort = sort_of(creation, map_info(facts->maps, creation->map).root_kind);
  return (Arrival){.map = step->map,
                   .kind = sort == SORT_PLAIN   ? hash_mix(creation->place.file, creation->place.span.start)
                           : sort == SORT_ARRAY ? 0
                                                : creation->map.index,
                   .sort = sort,
                   .is_dictionary = map_is_dictionary(facts->maps, step->map),
                   .is_made_up = sort == SORT_ARRAY,
                   .is_warm_up = sort == SORT_ARRAY,
                   .is_late = true};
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

static void add_sighting(Arrival *arrival, const Facts *facts, const Lineage *lineages,
                         const Sighting *sighting) {
  const Step *step = &facts->steps.items[sighting->step], *creation = &facts->steps.items[step->creation];
  bool learns_kind = creation->kind == STEP_ARRAY || creation->kind == STEP_PRESIZED;
  arrival->is_made_up &= creation->place.file == NONE;
  arrival->is_warm_up &= learns_kind && step->elements != lineages[step->creation].widest;
  arrival->is_late &= lineages[sighting->step].is_late;
  arrival->is_credible |= lineages[sighting->step].is_credible;
  arrival->startup += sighting->tally.startup;
  arrival->episodes += sighting->tally.episodes;
  arrival->executions += sighting->tally.startup + sighting->tally.explored;
  arrival->together += sighting->together;
  arrival->absent += sighting->absent;
  arrival->is_doubtful |= sighting->is_doubtful && arrival->sort != SORT_ARRAY;
  arrival->supplied += sighting->supplied;
  arrival->builders += step->tally.credible + step->tally.startup;
  arrival->weight += sighting->weight + (sighting->tally.startup > 0 ? STARTUP_WEIGHT : 0);
}

static Proof proof_of(const Arrival *arrival, double all) {
  if (arrival->startup > 0) return PROOF_CERTAIN;
  bool is_routine = arrival->together >= FIRM_MEETINGS &&
                    arrival->together >= FIRM_TOGETHER * arrival->episodes &&
                    arrival->weight >= FIRM_SHARE * all;
  bool is_unguessed = arrival->supplied == 0 && arrival->weight >= FIRM_CREDIBILITY * arrival->episodes;
  return is_routine && is_unguessed && arrival->sort != SORT_ARRAY ? PROOF_FIRM : PROOF_WEAK;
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
    add_sighting(arrival, facts, lineages, sighting);
  }
  for (uint32_t i = 0; i < arrivals.count; i++) arrivals.weight += arrivals.items[i].weight;
  for (uint32_t i = 0; i < arrivals.count; i++)
    arrivals.items[i].proof = proof_of(&arrivals.items[i], arrivals.weight);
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
