#include "facts/record.h"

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
  if (step == NONE) return;
  uint32_t creation = facts->steps.items[step].creation;
  uint32_t *slot = table_slot(&facts->arena, &recorder->reliances, hash_mix(table_pair(creation, key), kind));
  if (*slot != NONE) return;
  *slot = facts->reliances.count;
  vec_push(&facts->arena, &facts->reliances, (Reliance){creation, key, kind});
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
    site->sightings.items = sightings;
    cache->steps = steps;
  }
  MapId map = facts->steps.items[step].map;
  site->sightings.items[count] = (Sighting){.step = step, .map = map};
  cache->steps[(size_t)count * 2] = step;
  cache->steps[(size_t)count * 2 + 1] = map.index;
  recorder->discoveries++;
  return site->sightings.count++;
}

static uint32_t position_of(const Site *site, const SiteCache *cache, uint32_t step) {
  for (size_t i = 0; i < site->sightings.count; i++) {
    if (cache->steps[i * 2] == step) return (uint32_t)i;
  }
  return NONE;
}

static uint32_t find_sighting(Recorder *recorder, Site *site, SiteCache *cache, uint32_t step) {
  uint32_t found = position_of(site, cache, step);
  if (found != NONE) return found;
  size_t count = site->sightings.count;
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

static void note_first_in_episode(const Recorder *recorder, Site *site, SiteCache *cache, uint32_t index) {
  Sighting *sighting = &site->sightings.items[index];
  if (!recorder->is_another_run) sighting->weight += recorder->credibility;
  if (recorder->credibility < CREDIBLE) return;
  if (cache->episode != recorder->episode) {
    cache->episode = recorder->episode;
    cache->first = index;
    cache->is_mixed = false;
  } else if (cache->is_mixed) {
    count_together(recorder, sighting);
  } else if (!map_equal(site->sightings.items[cache->first].map, sighting->map)) {
    cache->is_mixed = true;
    count_together(recorder, sighting);
    count_together(recorder, &site->sightings.items[cache->first]);
  }
}

static bool is_passed_by(const Recorder *recorder, const Site *site) {
  return recorder->new_sites_only && site->tally.startup > 0;
}

// Its executions are added up at the end; only whether it ran, and in how many episodes, cannot be.
static void visit(const Recorder *recorder, Site *site) {
  if (site->tally.last_episode != recorder->episode || site->tally.startup + site->tally.explored == 0)
    record_tally(recorder, &site->tally);
}

// The sighting that was counted, or NULL if the site keeps no more.
static Sighting *count_sighting(Recorder *recorder, const Access *access) {
  uint32_t index = access->site, step = access->step;
  Site *site = &recorder->facts->sites.items[index];
  SiteCache *cache = &recorder->site_caches[index];
  bool is_last = cache->sighting && cache->step == step;
  if (is_last && cache->sighting->tally.last_episode == recorder->episode) {
    record_tally(recorder, &cache->sighting->tally);
    return cache->sighting;
  }
  if (is_passed_by(recorder, site)) return NULL;
  visit(recorder, site);
  uint32_t found = is_last ? (uint32_t)(cache->sighting - site->sightings.items) : access->position;
  if (found == NONE) found = find_sighting(recorder, site, cache, step);
  if (found == NONE) {
    record_tally(recorder, &site->unlisted);
    return NULL;
  }
  cache->step = step;
  cache->sighting = &site->sightings.items[found];
  if (cache->sighting->tally.last_episode != recorder->episode)
    note_first_in_episode(recorder, site, cache, found);
  record_tally(recorder, &cache->sighting->tally);
  return cache->sighting;
}

static void count_unknown_receiver(Recorder *recorder, uint32_t index) {
  Site *site = &recorder->facts->sites.items[index];
  if (is_passed_by(recorder, site)) return;
  visit(recorder, site);
  record_tally(recorder, &site->unknown);
}

static void count_access(Recorder *recorder, const Access *access) {
  recorder->credibility = access->credibility;
  recorder->repeated = access->repeated;
  recorder->is_another_run = access->is_another_run;
  if (access->step == NONE) {
    count_unknown_receiver(recorder, access->site);
    return;
  }
  Sighting *sighting = count_sighting(recorder, access);
  if (!sighting) return;
  sighting->supplied += (access->marks & ACCESS_SUPPLIED) != 0;
  sighting->is_doubtful |= (access->marks & ACCESS_DOUBTFUL) != 0;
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
    const Site *site = &recorder->facts->sites.items[access->site];
    const SiteCache *cache = &recorder->site_caches[access->site];
    __builtin_prefetch(&site->tally.last_episode);
    __builtin_prefetch(&site->sightings);
    bool is_other = cache->step != access->step && access->step != NONE;
    __builtin_prefetch(is_other ? (const void *)cache->steps : cache->sighting);
    others[other_count] = access;
    other_count += is_other;
  }
  for (uint32_t i = 0; i < other_count; i++) {
    const Site *site = &recorder->facts->sites.items[others[i]->site];
    others[i]->position = position_of(site, &recorder->site_caches[others[i]->site], others[i]->step);
    if (others[i]->position != NONE) prefetch_sighting(&site->sightings.items[others[i]->position]);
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
    site->tally.startup = site->tally.explored = site->tally.repeated = 0;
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
}
