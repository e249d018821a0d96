// Copies what episodes have counted out of a recorder.
#include "record/counts.h"

#define COPY_VEC(arena, to, from) \
  ((to).items = (from).items, (to).count = (from).count, vec_unshare(arena, &(to)))

void record_begin_logs(Recorder *recorder, const Facts *first) {
  Facts *facts = recorder->facts;
  arena_free(&facts->site_arena);
  facts->sites.items = first->sites.items;
  for (uint32_t id = 0; id < facts->sites.count; id++) {
    for (uint32_t i = 0; i < recorder->site_caches[id].count; i++) {
      Sighting *sighting = &recorder->site_caches[id].sightings[i];
      sighting->doubles = sighting->smis = sighting->supplied = sighting->absent = 0;
    }
  }
  for (uint32_t i = 0; i < facts->operations.count; i++)
    facts->operations.items[i].properties = facts->operations.items[i].operand_count = 0;
  facts->field_events.count = facts->reliances.count = facts->copies.count = 0;
  facts->passages.count = facts->limits.count = 0;
}

static void export_steps(Arena *arena, const Facts *facts, Counts *counts) {
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    if (step->tally.explored == 0) continue;
    vec_push(arena, &counts->steps,
             (StepCount){count_of(id, &step->tally), step->flags, step->constant, step->held});
  }
}

static void export_calls(Arena *arena, const Facts *facts, Counts *counts) {
  for (uint32_t id = 0; id < facts->functions.count; id++) {
    const Function *function = &facts->functions.items[id];
    if (function->calls.last_episode == 0) continue;
    vec_push(arena, &counts->calls, (CallCount){count_of(id, &function->calls), function->episode_accesses});
  }
}

static void export_site(Arena *arena, const SiteCache *cache, uint32_t id, Counts *counts) {
  SiteCount count = {.count = {.id = id, .episodes = cache->episodes, .credible = cache->credible}};
  if (cache->rest) {
    count.has_rest = true;
    count.unknown = count_of(id, &cache->rest->unknown);
    count.unlisted = count_of(id, &cache->rest->unlisted);
    count.string_maps = cache->rest->string_maps;
    count.overflowed = cache->rest->overflowed;
  }
  for (const Sighting *sighting = cache->sightings; sighting && sighting < cache->sightings + cache->count;
       sighting++) {
    if (sighting->tally.explored == 0) continue;
    vec_push(arena, &counts->sightings, *sighting);
    count.sightings++;
  }
  vec_push(arena, &counts->sites, count);
}

static void export_sites(Arena *arena, const Recorder *recorder, Counts *counts) {
  const Facts *facts = recorder->facts;
  const SiteCache *caches = recorder->site_caches;
  uint32_t sites = 0, sightings = 0;
  for (uint32_t id = 0; id < facts->sites.count; id++) {
    sites += caches[id].episodes > 0;
    sightings += caches[id].episodes > 0 ? caches[id].count : 0;
  }
  vec_reserve(arena, &counts->sites, sites);
  vec_reserve(arena, &counts->sightings, sightings);
  for (uint32_t id = 0; id < facts->sites.count; id++) {
    if (caches[id].episodes > 0) export_site(arena, &caches[id], id, counts);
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

static void export_operations(Arena *arena, const Recorder *recorder, Counts *counts) {
  const Facts *facts = recorder->facts;
  const uint64_t *keys = keys_of(arena, &recorder->operations);
  vec_reserve(arena, &counts->operations, facts->operations.count);
  for (uint32_t id = 0; id < facts->operations.count; id++) {
    const Operation *operation = &facts->operations.items[id];
    if (operation->tally.explored == 0) continue;
    vec_push(arena, &counts->operations,
             (OperationCount){keys[id], operation->source == NONE ? 0 : keys[operation->source], *operation});
  }
}

static void export_prototype_events(Arena *arena, const Recorder *recorder, Counts *counts) {
  const Facts *facts = recorder->facts;
  const uint64_t *keys = keys_of(arena, &recorder->prototype_events);
  for (uint32_t id = 0; id < facts->prototype_events.count; id++) {
    const PrototypeEvent *event = &facts->prototype_events.items[id];
    if (event->tally.explored) vec_push(arena, &counts->prototype_events, (PrototypeCount){keys[id], *event});
  }
}

Counts *record_export_counts(Arena *arena, const Recorder *recorder) {
  const Facts *facts = recorder->facts;
  Counts *counts = ARENA_NEW(arena, Counts);
  counts->episodes = facts->episodes;
  export_steps(arena, facts, counts);
  export_calls(arena, facts, counts);
  export_sites(arena, recorder, counts);
  export_operations(arena, recorder, counts);
  export_prototype_events(arena, recorder, counts);
  COPY_VEC(arena, counts->field_events, facts->field_events);
  COPY_VEC(arena, counts->reliances, facts->reliances);
  COPY_VEC(arena, counts->copies, facts->copies);
  COPY_VEC(arena, counts->passages, facts->passages);
  COPY_VEC(arena, counts->limits, facts->limits);
  return counts;
}
