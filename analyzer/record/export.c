// Copies what episodes or trials have counted out of a recorder.
#include "record/counts.h"

typedef struct {
  Arena *arena;
  const Recorder *recorder;
  const Facts *facts;
  Counts *counts;
} Export;

// Leaves the part that belongs in the log, and says whether there is any. Episodes need start-up's counts, so
// those are still there.
static bool keep_logged(const Export *export, Tally *tally) {
  if (!export->recorder->logs_trials) {
    *tally = (Tally){.explored = tally->explored,
                     .repeated = tally->repeated,
                     .episodes = tally->episodes,
                     .credible = tally->credible};
  }
  return tally->startup > 0 || tally->explored > 0;
}

static void export_steps(const Export *export) {
  for (uint32_t id = 0; id < export->facts->steps.count; id++) {
    const Step *step = &export->facts->steps.items[id];
    StepCount count = {id, step->tally, step->flags, step->constant, step->held};
    if (keep_logged(export, &count.tally))
      packed_add(export->arena, &export->counts->steps, &count, sizeof count);
  }
}

static void export_calls(const Export *export) {
  for (uint32_t id = 0; id < export->facts->functions.count; id++) {
    const Function *function = &export->facts->functions.items[id];
    CallCount count = {id, function->calls, function->episode_accesses};
    if (keep_logged(export, &count.tally) || count.accesses > 0)
      vec_push(export->arena, &export->counts->calls, count);
  }
}

static void export_rest(const Export *export, SiteRest rest) {
  keep_logged(export, &rest.tests);
  keep_logged(export, &rest.unknown);
  keep_logged(export, &rest.unlisted);
  packed_add(export->arena, &export->counts->rests, &rest, sizeof rest);
}

static void export_site(const Export *export, uint32_t id) {
  const SiteCache *cache = &export->recorder->site_caches[id];
  SiteCount count = {.site = id,
                     .episodes = cache->episodes,
                     .credible = cache->credible,
                     .ran_in_trial = export->recorder->logs_trials && cache->ran_at_startup,
                     .has_rest = cache->rest != NULL};
  if (cache->rest) export_rest(export, *cache->rest);
  for (uint32_t i = 0; i < cache->count; i++) {
    Sighting sighting = cache->sightings[i];
    if (!keep_logged(export, &sighting.tally)) continue;
    packed_add(export->arena, &export->counts->sightings, &sighting, sizeof sighting);
    count.sightings++;
  }
  packed_add(export->arena, &export->counts->sites, &count, sizeof count);
}

static bool has_counts(const Recorder *recorder, const SiteCache *cache) {
  return cache->episodes > 0 || cache->rest || (recorder->logs_trials && cache->ran_at_startup);
}

static void export_sites(const Export *export) {
  const SiteCache *caches = export->recorder->site_caches;
  for (uint32_t id = 0; id < export->facts->sites.count; id++) {
    if (has_counts(export->recorder, &caches[id])) export_site(export, id);
  }
}

// By id, for a table whose values are the ids from 0.
static const uint64_t *keys_of(Arena *arena, const Table *table) {
  uint64_t *keys = ARENA_ARRAY(arena, uint64_t, table->count);
  for (uint32_t i = 0; i < table->capacity; i++) {
    if (table->entries[i].used) keys[table->entries[i].value] = table->entries[i].key;
  }
  return keys;
}

static void export_operations(const Export *export) {
  const Facts *facts = export->facts;
  const uint64_t *keys = keys_of(export->arena, &export->recorder->operations);
  for (uint32_t id = 0; id < facts->operations.count; id++) {
    OperationCount count = {.key = keys[id], .operation = facts->operations.items[id]};
    if (!keep_logged(export, &count.operation.tally)) continue;
    for (int mark = 0; mark < MARK_COUNT; mark++) keep_logged(export, &count.operation.marks[mark]);
    packed_add(export->arena, &export->counts->operations, &count, sizeof count);
    if (count.operation.source != NONE)
      vec_push(export->arena, &export->counts->sources,
               (SourceCount){count.key, keys[count.operation.source]});
  }
}

static void export_prototype_events(const Export *export) {
  const uint64_t *keys = keys_of(export->arena, &export->recorder->prototype_events);
  for (uint32_t id = 0; id < export->facts->prototype_events.count; id++) {
    PrototypeCount count = {keys[id], export->facts->prototype_events.items[id]};
    if (keep_logged(export, &count.event.tally))
      vec_push(export->arena, &export->counts->prototype_events, count);
  }
}

Counts *record_export_counts(Arena *arena, const Recorder *recorder) {
  const Facts *facts = recorder->facts;
  Counts *counts = ARENA_NEW(arena, Counts);
  Export export = {arena, recorder, facts, counts};
  counts->episodes = facts->episodes;
  counts->earlier_trials = recorder->earlier_trials;
  for (uint32_t i = recorder->earlier_trials; i < facts->trials.count; i++)
    vec_push(arena, &counts->trials, facts->trials.items[i]);
  export_steps(&export);
  export_calls(&export);
  export_sites(&export);
  export_operations(&export);
  export_prototype_events(&export);
  COPY_VEC(arena, counts->field_events, facts->field_events);
  COPY_VEC(arena, counts->reliances, facts->reliances);
  COPY_VEC(arena, counts->copies, facts->copies);
  COPY_VEC(arena, counts->passages, facts->passages);
  COPY_VEC(arena, counts->limits, facts->limits);
  return counts;
}
