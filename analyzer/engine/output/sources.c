#include "engine/output/sources.h"

#include "base/hash.h"
#include "facts/operations.h"

typedef struct {
  Rank rank;
  uint32_t tests;
  uint32_t trial; // One that saw it: 1 + its index; or 0.
} Source;

typedef struct {
  const Facts *facts;
  Table sites, steps, operations; // By place: of those there, the one with the best evidence.
} Index;

static uint64_t key_of(Place place) {
  return hash_mix(place.file, table_pair(place.span.start, place.span.end));
}

static Source source_of_site(const Site *site) {
  Source source = {.rank = site->rank};
  for (const Sighting *seen = site->sightings.items; seen < site->sightings.items + site->sightings.count;
       seen++) {
    if (site->rank == RANK_WORKLOAD && seen->workload > source.trial) source.trial = seen->workload;
  }
  if (site->rank == RANK_TESTS) source = (Source){RANK_TESTS, site->tally.tests, site->tally.last_test};
  return source;
}

static Source source_of_tally(const Facts *facts, const Tally *tally) {
  if (tally->startup > tally->tested) {
    // Steps do not tell a workload from start-up.
    for (uint32_t i = 0; i < facts->trials.count; i++) {
      if (facts->trials.items[i].is_workload) return (Source){.rank = RANK_WORKLOAD};
    }
  }
  if (tally->tests) return (Source){RANK_TESTS, tally->tests, tally->last_test};
  return (Source){.rank = tally->startup ? RANK_STARTUP : RANK_SYNTHETIC};
}

static Index index_places(Arena *arena, const Facts *facts, const Findings *findings) {
  Index index = {.facts = facts};
  Table wanted = {0};
  for (const Finding *finding = findings->items; finding < findings->items + findings->count; finding++) {
    table_set(arena, &wanted, key_of(finding->place), 0);
    if (finding->related.count) table_set(arena, &wanted, key_of(finding->related.items[0].place), 0);
  }
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    const Site *site = &facts->sites.items[i];
    if (table_get(&wanted, key_of(site->place)) == NONE || site->sightings.count == 0) continue;
    uint32_t *best = table_slot(arena, &index.sites, key_of(site->place));
    if (*best == NONE || site->rank > facts->sites.items[*best].rank) *best = i;
  }
  for (uint32_t i = 0; i < facts->steps.count; i++) {
    const Step *step = &facts->steps.items[i];
    if (table_get(&wanted, key_of(step->place)) == NONE) continue;
    uint32_t *best = table_slot(arena, &index.steps, key_of(step->place));
    const Tally *rival = &facts->steps.items[*best == NONE ? i : *best].tally;
    if (*best == NONE ||
        table_pair(step->tally.tests, step->tally.startup) > table_pair(rival->tests, rival->startup))
      *best = i;
  }
  for (uint32_t i = 0; i < facts->operations.count; i++) {
    uint64_t key = key_of(facts->operations.items[i].place);
    if (table_get(&wanted, key) != NONE) table_set(arena, &index.operations, key, i);
  }
  return index;
}

// It is that of the access that suffers most, or else of the blamed operation. False if there is neither.
static bool find_source(const Index *index, const Finding *finding, Source *source) {
  const Facts *facts = index->facts;
  bool has_access = finding->related.count && finding->related.items[0].kind == RELATED_ACCESS;
  uint32_t site =
      table_get(&index->sites, key_of(has_access ? finding->related.items[0].place : finding->place));
  uint32_t step = table_get(&index->steps, key_of(finding->place));
  uint32_t operation = table_get(&index->operations, key_of(finding->place));
  const Tally *blamed = step != NONE ? &facts->steps.items[step].tally : NULL;
  if (!blamed && operation != NONE) blamed = &facts->operations.items[operation].tally;
  if (site == NONE && !blamed) return false;
  *source = site != NONE ? source_of_site(&facts->sites.items[site]) : source_of_tally(facts, blamed);
  if (blamed && source->rank == RANK_TESTS && blamed->tests && blamed->tests < source->tests)
    *source = (Source){RANK_TESTS, blamed->tests, blamed->last_test};
  // That a client ran the access says nothing for a store that only made-up calls reached.
  if (blamed && source->rank != RANK_MEASURED && !blamed->tests && !blamed->startup)
    *source = (Source){.rank = RANK_SYNTHETIC};
  return true;
}

static const char *trial_text(Arena *arena, const Run *run, const Trial *trial) {
  const Module *module = run->loaded.items[trial->place.file];
  if (trial->place.span.end == 0) return arena_format(arena, "`%s`", module->path);
  return arena_format(arena, "`%s:%u`", module->path,
                      line_index_position(&module->lines, trial->place.span.start).line);
}

static const char *source_text(Arena *arena, const Run *run, const Facts *facts, Source source) {
  if (source.rank == RANK_SYNTHETIC) return "from made-up calls";
  if (source.rank == RANK_MEASURED) return "seen in a real run";
  if (source.rank == RANK_STARTUP) return "seen when the program starts";
  if (!source.trial) return "seen when the program and its clients run";
  const char *trial = trial_text(arena, run, &facts->trials.items[source.trial - 1]);
  if (source.tests > 1) return arena_format(arena, "seen in %u tests, such as %s", source.tests, trial);
  return arena_format(arena, source.tests ? "seen in the test %s" : "seen in %s", trial);
}

void describe_sources(const Run *run, const Facts *facts, Findings *findings) {
  Arena scratch = {0};
  Index index = index_places(&scratch, facts, findings);
  for (Finding *finding = findings->items; finding < findings->items + findings->count; finding++) {
    Source source;
    // A measured finding says where it was seen.
    if (finding->share_basis != SHARE_MEASURED && find_source(&index, finding, &source))
      finding->evidence = source_text(findings->arena, run, facts, source);
  }
  arena_free(&scratch);
}
