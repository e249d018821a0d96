#include "verdict/ranks.h"

#include "verdict/thresholds.h"

static uint32_t outside_tests(const Tally *tally) { return tally->startup - tally->tested; }

// Whether something other than one test brought the sighting's map to the site.
static bool is_corroborated(const Site *site, const Sighting *sighting) {
  for (const Sighting *other = site->sightings.items; other < site->sightings.items + site->sightings.count;
       other++) {
    if (other->tally.startup == 0 || !map_equal(other->map, sighting->map)) continue;
    if (outside_tests(&other->tally) || other->tally.tests > 1 ||
        other->tally.last_test != sighting->tally.last_test)
      return true;
  }
  return false;
}

static void forget_tests(Tally *tally) {
  tally->startup -= tally->tested;
  tally->tested = tally->peak = 0;
  tally->tests = tally->last_test = 0;
}

static void forget_episodes(Tally *tally) {
  tally->explored = tally->repeated = tally->episodes = tally->credible = 0;
}

static void drop_lone_tests(Site *site) {
  // In this order none that is forgotten was the only support of another: that takes two tests.
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    Sighting *sighting = &site->sightings.items[i];
    if (sighting->tally.tested == 0 || is_corroborated(site, sighting)) continue;
    site->unlisted.startup += sighting->tally.tested;
    forget_tests(&sighting->tally);
  }
}

static Rank rank_of(const Site *site) {
  uint64_t by_workloads = 0, by_tests = 0;
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    if (sighting->workload) by_workloads += outside_tests(&sighting->tally);
    by_tests += sighting->tally.tested;
  }
  if (by_workloads > outside_tests(&site->unknown)) return RANK_WORKLOAD;
  if (by_tests > site->unknown.tested && site->tally.tests >= COVERING_TESTS) return RANK_TESTS;
  return site->tally.explored == 0 && site->tally.startup > 0 ? RANK_STARTUP : RANK_SYNTHETIC;
}

// The counts of what an access found are not kept by source, so they shrink in proportion.
static void drop_synthetic(Sighting *sighting) {
  uint64_t real = sighting->tally.startup, all = real + sighting->tally.explored;
  if (all == real) return;
  sighting->absent = (uint32_t)(sighting->absent * real / all);
  sighting->smis = (uint32_t)(sighting->smis * real / all);
  sighting->doubles = (uint32_t)(sighting->doubles * real / all);
  sighting->together = sighting->supplied = 0;
  sighting->weight = 0;
  forget_episodes(&sighting->tally);
}

static void remove_empty(Site *site) {
  uint32_t kept = 0;
  site->saw_doubtful = false;
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    if (sighting->tally.startup == 0 && sighting->tally.explored == 0) continue;
    site->saw_doubtful |= sighting->is_doubtful;
    site->sightings.items[kept++] = *sighting;
  }
  site->sightings.count = kept;
}

static void apply(Site *site) {
  if (site->rank == RANK_MEASURED) return;
  drop_lone_tests(site);
  site->rank = rank_of(site);
  if (site->rank >= RANK_TESTS) {
    for (uint32_t i = 0; i < site->sightings.count; i++) drop_synthetic(&site->sightings.items[i]);
    forget_episodes(&site->tally);
    forget_episodes(&site->unknown);
    forget_episodes(&site->unlisted);
    site->overflowed &= site->unlisted.startup > 0;
  }
  remove_empty(site);
}

void ranks_apply(Facts *facts) {
  for (uint32_t i = 0; i < facts->sites.count; i++) apply(&facts->sites.items[i]);
}
