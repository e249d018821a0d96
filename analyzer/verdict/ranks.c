#include "verdict/ranks.h"

#include "facts/operations.h"
#include "verdict/thresholds.h"

static uint32_t outside_tests(const Tally *tally) { return tally->startup - tally->tested; }

// Whether something other than a stray test brought the sighting's map to the site.
static bool is_corroborated(const Site *site, const Sighting *sighting) {
  uint32_t tests = 0;
  bool has_second = false;
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *other = &site->sightings.items[i];
    if (other->tally.startup == 0 || !map_equal(other->map, sighting->map)) continue;
    if (outside_tests(&other->tally)) return true;
    tests += other->tally.tests;
    has_second |= other->tally.tests > 1 || other->tally.last_test != sighting->tally.last_test;
  }
  return has_second && tests >= LEAST_SHARE_OF_TESTS * site->tally.tests;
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
  // Tests show how often it runs, even if they do not show on what.
  if (site->tally.tests >= COVERING_TESTS) site->tally.repeated = 0;
  if (site->rank >= RANK_TESTS) {
    for (uint32_t i = 0; i < site->sightings.count; i++) drop_synthetic(&site->sightings.items[i]);
    forget_episodes(&site->tally);
    forget_episodes(&site->unknown);
    forget_episodes(&site->unlisted);
    site->overflowed &= site->unlisted.startup > 0;
  }
  remove_empty(site);
}

static uint64_t operation_key(const Step *step) {
  return table_pair(step->place.file, step->place.span.start);
}

// Where tests show how often objects are made or changed, the synthetic client's loops add no heat. Nor does
// a history that one test has to itself, or set-up that makes a class would add up over all the tests.
static void cool_tested_steps(Facts *facts) {
  Arena scratch = {0};
  Table tested = {0};
  Step *end = facts->steps.items + facts->steps.count;
  for (const Step *step = facts->steps.items; step < end; step++) {
    if (step->tally.tests && step->function != NONE &&
        facts->functions.items[step->function].calls.tests >= COVERING_TESTS)
      table_set(&scratch, &tested, operation_key(step), 0);
  }
  for (Step *step = facts->steps.items; facts->trials.count && step < end; step++) {
    if (table_get(&tested, operation_key(step)) != NONE) step->tally.repeated = 0;
    if (step->tally.tests == 1) step->tally.peak = 0;
  }
  arena_free(&scratch);
}

// An operation counts only its odd executions, so a client that covers it may leave it no count at all.
static void apply_to_operation(const Facts *facts, Operation *operation) {
  if (operation->site == NONE || facts->sites.items[operation->site].rank < RANK_TESTS) return;
  if (facts->sites.items[operation->site].rank == RANK_MEASURED) return;
  forget_episodes(&operation->tally);
  for (OperationMark mark = 0; mark < MARK_COUNT; mark++) forget_episodes(&operation->marks[mark]);
}

void ranks_apply(Facts *facts) {
  cool_tested_steps(facts);
  for (uint32_t i = 0; i < facts->sites.count; i++) apply(&facts->sites.items[i]);
  for (uint32_t i = 0; i < facts->operations.count; i++)
    apply_to_operation(facts, &facts->operations.items[i]);
}
