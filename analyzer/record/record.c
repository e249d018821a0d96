#include "record/record.h"

#include "base/hash.h"

// Past the first limit, a new history joins a sighting of the same map if there is one.
enum { DISTINCT_HISTORIES = 24, MAX_SIGHTINGS = 64 };

static Location locate(const Recorder *recorder) {
  if (recorder->instruction == NONE) return (Location){.place = NOWHERE, .function = NONE};
  return recorder->locate(recorder->context, recorder->instruction);
}

void record_root_name(Recorder *recorder, MapId map, const char *name) {
  Facts *facts = recorder->facts;
  vec_reserve(&facts->arena, &facts->root_names, map.index + 1);
  if (facts->root_names.count <= map.index) facts->root_names.count = map.index + 1;
  if (!facts->root_names.items[map.index]) facts->root_names.items[map.index] = name;
}

static uint32_t add_step(Recorder *recorder, Step step) {
  Facts *facts = recorder->facts;
  Location location = locate(recorder);
  step.place = location.place;
  step.function = location.function;
  step.flags |= location.flags;
  step.elements = map_info(facts->maps, step.map).elements;
  step.creation = facts->steps.count;
  step.root = step.constant = NONE;
  if (step.parent != NONE) {
    const Step *parent = &facts->steps.items[step.parent];
    step.creation = parent->creation;
    record_root_name(recorder, step.map, facts_root_name(facts, parent->map));
  }
  vec_push(&facts->arena, &facts->steps, step);
  vec_push(&facts->arena, &recorder->next_steps, (RecentStep){0});
  recorder->discoveries++;
  return facts->steps.count - 1;
}

uint32_t record_step(Recorder *recorder, uint32_t parent, StepKind kind, uint32_t flags, MapId map,
                     uint32_t key) {
  flags |= recorder->step_flags;
  uint64_t identity =
      hash_mix(table_pair(parent, recorder->instruction), table_pair(map.index, flags << 8 | kind));
  RecentStep *recent = record_recent(recorder, identity);
  if (recent->identity != identity) {
    uint32_t *slot = table_slot(&recorder->facts->arena, &recorder->steps, identity);
    if (*slot == NONE) {
      *slot =
          add_step(recorder, (Step){.parent = parent, .kind = kind, .flags = flags, .map = map, .key = key});
    }
    *recent = (RecentStep){.identity = identity, .step = *slot};
  }
  record_tally(recorder, &recorder->facts->steps.items[recent->step].tally);
  return recent->step;
}

void record_reliance(Recorder *recorder, uint32_t step, uint32_t key, RelianceKind kind) {
  Facts *facts = recorder->facts;
  uint32_t creation = step == NONE ? NONE : facts->steps.items[step].creation;
  uint32_t *slot = table_slot(&facts->arena, &recorder->reliances, hash_mix(table_pair(creation, key), kind));
  if (*slot != NONE) return;
  *slot = facts->reliances.count;
  vec_push(&facts->arena, &facts->reliances, (Reliance){creation, key, kind});
}

bool record_copy(Recorder *recorder, uint32_t from, uint32_t to) {
  Facts *facts = recorder->facts;
  Copy copy = {facts->steps.items[from].creation, facts->steps.items[to].creation};
  uint32_t *slot = table_slot(&facts->arena, &recorder->copies, table_pair(copy.from, copy.to));
  if (*slot != NONE) return false;
  *slot = facts->copies.count;
  vec_push(&facts->arena, &facts->copies, copy);
  return true;
}

void record_constant(Recorder *recorder, uint32_t step, uint32_t constant) {
  Step *taken = &recorder->facts->steps.items[step];
  bool is_first = taken->tally.startup + taken->tally.explored == 1;
  taken->constant = is_first || taken->constant == constant ? constant : NONE;
}

static uint32_t add_sighting(Recorder *recorder, Site *site, SiteCache *cache, uint32_t step) {
  Facts *facts = recorder->facts;
  uint32_t count = site->sightings.count, capacity = site->sightings.capacity;
  if (count == capacity) {
    // Most sites see one history, so they start with room for one.
    site->sightings.capacity = capacity ? capacity * 2 : 1;
    Sighting *sightings = ARENA_ARRAY(&facts->arena, Sighting, site->sightings.capacity);
    uint32_t *steps = ARENA_ARRAY(&facts->arena, uint32_t, site->sightings.capacity * 2);
    for (size_t i = 0; i < count; i++) {
      sightings[i] = site->sightings.items[i];
      steps[i * 2] = sightings[i].step;
      steps[i * 2 + 1] = sightings[i].map.index;
    }
    site->sightings.items = cache->sightings = sightings;
    cache->steps = steps;
  }
  MapId map = facts->steps.items[step].map;
  site->sightings.items[count] = (Sighting){.step = step, .map = map};
  cache->steps[(size_t)count * 2] = step;
  cache->steps[(size_t)count * 2 + 1] = map.index;
  recorder->discoveries++;
  site->sightings.count++;
  return cache->count++;
}

static uint32_t position_of(const SiteCache *cache, uint32_t step) {
  for (size_t i = 0; i < cache->count; i++) {
    if (cache->steps[i * 2] == step) return (uint32_t)i;
  }
  return NONE;
}

static uint32_t find_sighting(Recorder *recorder, Site *site, SiteCache *cache, uint32_t step) {
  uint32_t found = position_of(cache, step);
  if (found != NONE) return found;
  size_t count = cache->count;
  for (size_t i = 0; count >= DISTINCT_HISTORIES && i < count; i++) {
    if (cache->steps[i * 2 + 1] == recorder->facts->steps.items[step].map.index) return (uint32_t)i;
  }
  if (count < MAX_SIGHTINGS) return add_sighting(recorder, site, cache, step);
  site->overflowed = true;
  return NONE;
}

static void count_together(const Recorder *recorder, Sighting *sighting) {
  sighting->together++;
  if (recorder->is_another_run) sighting->weight += recorder->credibility;
}

static void note_first_in_episode(const Recorder *recorder, SiteCache *cache) {
  Sighting *sighting = &cache->sightings[cache->last];
  if (!recorder->is_another_run) sighting->weight += recorder->credibility;
  if (recorder->credibility < CREDIBLE) return;
  if (cache->credible_episode != recorder->episode) {
    cache->credible_episode = recorder->episode;
    cache->first = cache->last;
    cache->is_mixed = false;
  } else if (cache->is_mixed) {
    count_together(recorder, sighting);
  } else if (!map_equal(cache->sightings[cache->first].map, sighting->map)) {
    cache->is_mixed = true;
    count_together(recorder, sighting);
    count_together(recorder, &cache->sightings[cache->first]);
  }
}

// Its executions are added up at the end; only whether it ran, and in how many episodes, cannot be.
static void visit(const Recorder *recorder, SiteCache *cache) {
  if (recorder->episode == 0) cache->ran_at_startup = true;
  if (cache->last_episode == recorder->episode) return;
  cache->last_episode = recorder->episode;
  cache->episodes++;
  cache->credible += recorder->credibility >= CREDIBLE;
}

// The sighting that was counted, or NULL if the site keeps no more.
static Sighting *count_sighting(Recorder *recorder, SiteCache *cache, const Access *access) {
  if (cache->count == 0 || cache->step != access->step) {
    Site *site = &recorder->facts->sites.items[access->site];
    uint32_t found =
        access->position != NONE ? access->position : find_sighting(recorder, site, cache, access->step);
    if (found == NONE) {
      record_tally(recorder, &site->unlisted);
      return NULL;
    }
    cache->step = access->step;
    cache->last = (uint8_t)found;
  }
  Sighting *sighting = &cache->sightings[cache->last];
  if (sighting->tally.last_episode != recorder->episode) note_first_in_episode(recorder, cache);
  record_tally(recorder, &sighting->tally);
  return sighting;
}

static void count_access(Recorder *recorder, const Access *access) {
  recorder->credibility = access->credibility;
  recorder->repeated = access->repeated;
  recorder->is_another_run = access->is_another_run;
  SiteCache *cache = &recorder->site_caches[access->site];
  if (recorder->new_sites_only && cache->ran_at_startup) return;
  visit(recorder, cache);
  if (access->step == NONE) {
    if (!cache->unknown) cache->unknown = ARENA_NEW(&recorder->facts->arena, Tally);
    record_tally(recorder, cache->unknown);
    return;
  }
  Sighting *sighting = count_sighting(recorder, cache, access);
  if (!sighting) return;
  sighting->supplied += (access->marks & ACCESS_SUPPLIED) != 0;
  sighting->is_doubtful |= (access->marks & ACCESS_DOUBTFUL) != 0;
  sighting->is_unguessed |= !(access->marks & (ACCESS_SUPPLIED | ACCESS_GUESSED));
  sighting->was_nullish |= (access->marks & ACCESS_NULLISH) != 0;
  sighting->absent += (access->marks & ACCESS_ABSENT) != 0;
  sighting->smis += (access->marks & ACCESS_SMI) != 0;
  sighting->doubles += (access->marks & ACCESS_DOUBLE) != 0;
}

static void prefetch_sighting(const Sighting *sighting) {
  __builtin_prefetch(sighting);
  __builtin_prefetch(&sighting->absent);
}

// Asks for all the memory that counting will need, and finds the sightings that exist already.
static void find_pending(Recorder *recorder) {
  Access *others[PENDING_ACCESSES]; // Those with another history than their site saw last.
  uint32_t other_count = 0;
  for (Access *access = recorder->pending; access < recorder->pending + recorder->pending_count; access++) {
    const SiteCache *cache = &recorder->site_caches[access->site];
    bool is_other = cache->step != access->step && access->step != NONE;
    const void *wanted = access->step == NONE ? (const void *)cache->unknown : cache->steps;
    __builtin_prefetch(cache->step == access->step && cache->count ? &cache->sightings[cache->last].tally
                                                                   : wanted);
    others[other_count] = access;
    other_count += is_other;
  }
  for (uint32_t i = 0; i < other_count; i++) {
    const SiteCache *cache = &recorder->site_caches[others[i]->site];
    others[i]->position = position_of(cache, others[i]->step);
    if (others[i]->position != NONE) prefetch_sighting(&cache->sightings[others[i]->position]);
  }
}

void record_flush(Recorder *recorder) {
  float credibility = recorder->credibility;
  bool repeated = recorder->repeated, is_another_run = recorder->is_another_run;
  if (recorder->pending_count > 1) find_pending(recorder);
  for (uint32_t i = 0; i < recorder->pending_count; i++) count_access(recorder, &recorder->pending[i]);
  recorder->pending_count = 0;
  recorder->credibility = credibility;
  recorder->repeated = repeated;
  recorder->is_another_run = is_another_run;
}

static void add_executions(Tally *sum, const Tally *part) {
  sum->startup += part->startup;
  sum->explored += part->explored;
  sum->repeated += part->repeated;
}

void record_finish(Recorder *recorder) {
  Facts *facts = recorder->facts;
  for (Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    const SiteCache *cache = &recorder->site_caches[site - facts->sites.items];
    site->tally = (Tally){.episodes = cache->episodes, .credible = cache->credible};
    if (cache->unknown) site->unknown = *cache->unknown;
    add_executions(&site->tally, &site->unknown);
    add_executions(&site->tally, &site->unlisted);
    for (uint32_t i = 0; i < site->sightings.count; i++) {
      site->saw_doubtful |= site->sightings.items[i].is_doubtful;
      add_executions(&site->tally, &site->sightings.items[i].tally);
    }
  }
}

void record_field_event(Recorder *recorder, FieldEvent event) {
  Location location = locate(recorder);
  event.place = location.place;
  event.function = location.function;
  event.flags |= location.flags | recorder->step_flags;
  event.at_startup = recorder->episode == 0;
  event.credible = recorder->credibility >= CREDIBLE;
  vec_push(&recorder->facts->arena, &recorder->facts->field_events, event);
}

void record_prototype_event(Recorder *recorder, uint32_t key, uint32_t site, bool is_replacement) {
  Facts *facts = recorder->facts;
  uint32_t *slot = table_slot(&facts->arena, &recorder->prototype_events,
                              table_pair(recorder->instruction, is_replacement));
  if (*slot == NONE) {
    Location at = locate(recorder);
    *slot = facts->prototype_events.count;
    vec_push(&facts->arena, &facts->prototype_events,
             (PrototypeEvent){.key = key,
                              .is_replacement = is_replacement,
                              .flags = at.flags,
                              .place = at.place,
                              .function = at.function});
  }
  facts->prototype_events.items[*slot].site = site;
  record_tally(recorder, &facts->prototype_events.items[*slot].tally);
}

void record_limit(Recorder *recorder, const char *name) {
  Facts *facts = recorder->facts;
  uint32_t i = 0;
  while (i < facts->limits.count && strcmp(facts->limits.items[i].name, name) != 0) i++;
  if (i == facts->limits.count) vec_push(&facts->arena, &facts->limits, (LimitCount){.name = name});
  facts->limits.items[i].hits++;
  facts->limits.items[i].was_hit_at_startup |= recorder->episode == 0;
}
