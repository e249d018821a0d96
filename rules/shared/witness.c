#include "rules/shared/witness.h"

static uint32_t workload_at(const Site *site) {
  for (uint32_t i = 0; site && i < site->sightings.count; i++)
    if (site->sightings.items[i].workload) return site->sightings.items[i].workload;
  return 0;
}

static bool has_workload(const Facts *facts) {
  for (uint32_t i = 0; i < facts->trials.count; i++)
    if (facts->trials.items[i].is_workload) return true;
  return false;
}

Witness witness_of_tally(const Facts *facts, const Tally *tally, const Site *site) {
  if (tally->startup > tally->tested && (site ? workload_at(site) != 0 : has_workload(facts)))
    return (Witness){true, RANK_WORKLOAD, 0, workload_at(site)};
  if (tally->tests) return (Witness){true, RANK_TESTS, tally->tests, tally->last_test};
  return (Witness){.is_known = true, .rank = tally->startup ? RANK_STARTUP : RANK_SYNTHETIC};
}

static bool is_better(Witness left, Witness right) {
  return !right.is_known || (left.rank != right.rank ? left.rank > right.rank : left.tests > right.tests);
}

// Of the objects at the site that have the map; with a NULL map, of all.
static Witness witness_at(const Facts *facts, const Site *site, const MapId *map) {
  if (site->rank == RANK_MEASURED) return (Witness){.is_known = true, .rank = RANK_MEASURED};
  if (site->rank == RANK_TESTS && !map)
    return (Witness){true, RANK_TESTS, site->tally.tests, site->tally.last_test};
  Witness best = {0};
  for (const Sighting *seen = site->sightings.items; seen < site->sightings.items + site->sightings.count;
       seen++) {
    if (map && !map_equal(seen->map, *map)) continue;
    Witness witness = witness_of_tally(facts, &seen->tally, site);
    if (seen->workload) witness.trial = seen->workload;
    // Tests that do not cover the access are not what makes it megamorphic.
    if (!map && witness.rank > site->rank) witness = (Witness){.is_known = true, .rank = site->rank};
    if (is_better(witness, best)) best = witness;
  }
  return best;
}

// Each history that passes through the place has a step of its own.
static Witness witness_of_steps(const Facts *facts, Place place) {
  Witness best = {0};
  for (const Step *step = facts->steps.items; step < facts->steps.items + facts->steps.count; step++) {
    if (!place_equal(step->place, place)) continue;
    Witness witness = witness_of_tally(facts, &step->tally, NULL);
    if (is_better(witness, best)) best = witness;
  }
  return best;
}

Witness witness_of_cause(const Facts *facts, const Cause *cause) {
  if (cause->accesses.count == 0) return witness_of_steps(facts, cause->place);
  const SlowAccess *access = &cause->accesses.items[0];
  const Site *site = &facts->sites.items[access->site];
  bool is_of_all = cause_is_family(cause->kind) || access->step == NONE;
  return witness_at(facts, site, is_of_all ? NULL : &facts->steps.items[access->step].map);
}
