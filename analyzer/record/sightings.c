// Which histories reach each access.
#include <assert.h>

#include "record/state.h"

// Past the first limit, a new history joins a sighting of the same map if there is one.
enum { DISTINCT_HISTORIES = 24 };

static void tally_access(const Recorder *recorder, const Access *access, Tally *tally) {
  tally_add(recorder, tally, access->credibility, access->repeated);
}

SiteRest *rest_of(Recorder *recorder, SiteCache *cache) {
  if (!cache->rest) cache->rest = ARENA_NEW(recorder->arena, SiteRest);
  return cache->rest;
}

// Room for `capacity` sightings, a power of two, and after them for the step and the map of each.
static Sighting *take_room(Recorder *recorder, uint32_t capacity) {
  SpareRoom **spare = &recorder->spare_rooms[__builtin_ctz(capacity)];
  if (!*spare)
    return arena_reserve(&recorder->facts->arena, capacity * (sizeof(Sighting) + 2 * sizeof(uint32_t)));
  void *room = *spare;
  *spare = (*spare)->next;
  return room;
}

// Most sites see one history, so they start with room for one. What a site outgrows goes to another.
static void grow(Recorder *recorder, SiteCache *cache) {
  uint32_t count = cache->count, capacity = count ? count * 2 : 1;
  Sighting *sightings = take_room(recorder, capacity);
  uint32_t *steps = (uint32_t *)(sightings + capacity);
  if (count > 0) {
    memcpy(sightings, cache->sightings, count * sizeof *sightings);
    memcpy(steps, cache->steps, count * 2 * sizeof *steps);
    SpareRoom **spare = &recorder->spare_rooms[__builtin_ctz(count)];
    *spare = memcpy(cache->sightings, &(SpareRoom){*spare}, sizeof(SpareRoom));
  }
  cache->sightings = sightings;
  cache->steps = steps;
}

static uint32_t add_sighting(Recorder *recorder, SiteCache *cache, uint32_t step) {
  Facts *facts = recorder->facts;
  uint32_t count = cache->count;
  if ((count & (count - 1)) == 0 && !recorder->has_shelf) grow(recorder, cache);
  cache->sightings[count] = (Sighting){.step = step, .map = facts->steps.items[step].map};
  index_sighting(cache, count);
  recorder->discoveries++;
  return cache->count++;
}

static uint32_t position_of(const SiteCache *cache, uint32_t step) {
  for (size_t i = 0; i < cache->count; i++) {
    if (cache->steps[i * 2] == step) return (uint32_t)i;
  }
  return NONE;
}

uint32_t find_sighting(Recorder *recorder, SiteCache *cache, uint32_t step) {
  uint32_t found = position_of(cache, step);
  if (found != NONE) return found;
  size_t count = cache->count;
  for (size_t i = 0; count >= DISTINCT_HISTORIES && i < count; i++) {
    if (cache->steps[i * 2 + 1] == recorder->facts->steps.items[step].map.index) return (uint32_t)i;
  }
  if (count < MAX_SIGHTINGS) return add_sighting(recorder, cache, step);
  rest_of(recorder, cache)->overflowed = true;
  return NONE;
}

static void count_together(const Recorder *recorder, const Access *access, Sighting *sighting) {
  sighting->together++;
  if (recorder->kind.is_rerun) sighting->weight += access->credibility;
}

static void note_first_in_episode(const Recorder *recorder, const Access *access, SiteCache *cache) {
  Sighting *sighting = &cache->sightings[cache->last];
  if (!recorder->kind.is_rerun) sighting->weight += access->credibility;
  if (access->credibility < CREDIBLE) return;
  if (cache->credible_episode != recorder->episode) {
    cache->credible_episode = recorder->episode;
    cache->first = cache->last;
    cache->is_mixed = false;
  } else if (cache->is_mixed) {
    count_together(recorder, access, sighting);
  } else if (!map_equal(cache->sightings[cache->first].map, sighting->map)) {
    cache->is_mixed = true;
    count_together(recorder, access, sighting);
    count_together(recorder, access, &cache->sightings[cache->first]);
  }
}

// Its executions are added up at the end; only whether it ran, and in how many episodes, cannot be.
static void visit(const Recorder *recorder, const Access *access, SiteCache *cache) {
  if (recorder->episode == 0) cache->ran_at_startup = true;
  if (cache->last_episode == recorder->episode) return;
  cache->last_episode = recorder->episode;
  cache->episodes++;
  cache->credible += access->credibility >= CREDIBLE;
}

// The sighting that was counted, or NULL if the site keeps no more.
static Sighting *count_sighting(Recorder *recorder, SiteCache *cache, const Access *access) {
  if (cache->count == 0 || cache->step != access->step) {
    uint32_t found =
        access->position != NONE ? access->position : find_sighting(recorder, cache, access->step);
    if (found == NONE) {
      tally_access(recorder, access, &rest_of(recorder, cache)->unlisted);
      return NULL;
    }
    cache->step = access->step;
    cache->last = (uint8_t)found;
  }
  Sighting *sighting = &cache->sightings[cache->last];
  if (sighting->tally.last_episode != recorder->episode) note_first_in_episode(recorder, access, cache);
  tally_access(recorder, access, &sighting->tally);
  return sighting;
}

// A map that a cache lacks takes the place of the first there that widens to it.
void enter_cache(const Facts *facts, SiteCache *cache, const Sighting *arrival) {
  Sighting *end = cache->sightings + cache->count;
  const Sighting *replaced = NULL;
  for (const Sighting *old = cache->sightings; old < end; old++) {
    if (old == arrival || old->is_replaced) continue;
    if (map_equal(old->map, arrival->map)) {
      replaced = NULL;
      break;
    }
    if (!replaced && map_widens_to(facts->maps, old->map, arrival->map)) replaced = old;
  }
  for (Sighting *old = cache->sightings; old < end; old++) {
    if (map_equal(old->map, arrival->map)) old->is_replaced = false;
    if (replaced && map_equal(old->map, replaced->map)) old->is_replaced = true;
  }
}

// False if the test shaped the receiver itself, so that its history is not kept.
static bool count_in_test(Recorder *recorder, SiteCache *cache, const Access *access) {
  tally_add_test(&rest_of(recorder, cache)->tests, recorder->test);
  if (access->step == NONE || !(recorder->facts->steps.items[access->step].flags & STEP_TEST_MADE))
    return true;
  tally_access(recorder, access, &rest_of(recorder, cache)->unlisted);
  return false;
}

// A rerun of a module only repeats start-up, except at the accesses to which it has brought a new map.
static bool repeats_startup(const Recorder *recorder, SiteCache *cache, const Access *access) {
  if (!recorder->kind.is_rerun || !cache->ran_at_startup || cache->varies) return false;
  if (access->step == NONE) return true;
  MapId map = recorder->facts->steps.items[access->step].map;
  for (size_t i = 0; i < cache->count; i++) {
    if (cache->steps[i * 2 + 1] == map.index) return true;
  }
  cache->varies = true;
  return false;
}

static void count_access(Recorder *recorder, const Access *access) {
  SiteCache *cache = &recorder->site_caches[access->site];
  if (recorder->kind.new_sites_only && cache->ran_at_startup) return;
  if (repeats_startup(recorder, cache, access)) return;
  if (recorder->test && !count_in_test(recorder, cache, access)) return;
  visit(recorder, access, cache);
  if (access->step == NONE) {
    tally_access(recorder, access, &rest_of(recorder, cache)->unknown);
    return;
  }
  Sighting *sighting = count_sighting(recorder, cache, access);
  if (!sighting) return;
  // Only outside episodes is the order of arrivals a real one.
  if (recorder->episode == 0 && (sighting->is_replaced || sighting->tally.startup == 1))
    enter_cache(recorder->facts, cache, sighting);
  if (recorder->workload && !sighting->workload) sighting->workload = recorder->workload;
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
    const void *wanted = access->step == NONE ? (const void *)cache->rest : cache->steps;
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

void count_pending_accesses(Recorder *recorder) {
  if (recorder->pending_count > 1) find_pending(recorder);
  for (uint32_t i = 0; i < recorder->pending_count; i++) {
    count_access(recorder, &recorder->pending[i]);
    // A test of a global must not move a finding's share of its calls.
    recorder->episode_accesses += !(recorder->pending[i].marks & ACCESS_AMBIENT);
  }
  recorder->pending_count = 0;
}

void record_access(Recorder *recorder, uint32_t site, uint32_t step, uint32_t marks) {
  if (site == NONE) return;
  __builtin_prefetch(&recorder->site_caches[site]);
  recorder->pending[recorder->pending_count++] =
      (Access){site, step, NONE, recorder->credibility, (uint16_t)marks, recorder->cursor->repeated};
  // The loops of start-up watch `discoveries`, which must not lag.
  if (recorder->pending_count == PENDING_ACCESSES || recorder->episode == 0) count_pending_accesses(recorder);
}

void record_string_map(Recorder *recorder, uint32_t site, uint32_t map) {
  // Tests try odd text on purpose.
  if (!recorder->test) rest_of(recorder, &recorder->site_caches[site])->string_maps |= (uint16_t)(1U << map);
}

bool record_site_is_covered(const Recorder *recorder, uint32_t site, uint32_t episodes) {
  return recorder->site_caches[site].ran_at_startup || recorder->site_caches[site].episodes >= episodes;
}

static void add_executions(Tally *sum, const Tally *part) {
  sum->startup += part->startup;
  sum->explored += part->explored;
  sum->repeated += part->repeated;
}

Sightings record_sightings(const Recorder *recorder, uint32_t site) {
  const SiteCache *cache = &recorder->site_caches[site];
  return (Sightings){cache->sightings, cache->count, cache->count};
}

static void take_rest(Site *site, const SiteRest *rest) {
  site->tally = rest->tests;
  site->unknown = rest->unknown;
  site->unlisted = rest->unlisted;
  site->crowded_out = rest->crowded_out;
  site->string_maps = rest->string_maps;
  site->overflowed = rest->overflowed;
}

static Sightings unshelve(Arena *arena, ShelfReader *shelf, uint32_t count) {
  Sightings sightings = {ARENA_ARRAY(arena, Sighting, count), count, count};
  shelf_take(shelf, sightings.items, count);
  return sightings;
}

void record_finish(const Recorder *recorder, Facts *facts) {
  assert(recorder->has_shelf || facts == recorder->facts);
  ShelfReader shelf = shelf_read(recorder);
  for (Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    const SiteCache *cache = &recorder->site_caches[site - facts->sites.items];
    site->sightings = recorder->has_shelf ? unshelve(&facts->arena, &shelf, cache->count)
                                          : record_sightings(recorder, (uint32_t)(site - facts->sites.items));
    if (cache->rest) take_rest(site, cache->rest);
    site->tally.episodes = cache->episodes;
    site->tally.credible = cache->credible;
    add_executions(&site->tally, &site->unknown);
    add_executions(&site->tally, &site->unlisted);
    for (uint32_t i = 0; i < site->sightings.count; i++) {
      site->saw_doubtful |= site->sightings.items[i].is_doubtful;
      add_executions(&site->tally, &site->sightings.items[i].tally);
    }
  }
  if (facts == recorder->facts) arena_discard(&facts->arena, recorder->shelf.bytes.items);
}
