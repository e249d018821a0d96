// A recorder that only adds up logs needs its sightings one site at a time, in the order of the sites. So it
// keeps them packed, on its *shelf*, in a quarter of the room.
#include "record/log.h"
#include "record/state.h"

static void put(Recorder *recorder, const SiteCache *cache) {
  for (uint32_t i = 0; i < cache->count; i++)
    packed_add(&recorder->facts->arena, &recorder->shelf, &cache->sightings[i], sizeof(Sighting));
}

void record_only_logs(Recorder *recorder) {
  recorder->has_shelf = true;
  for (uint32_t site = 0; site < recorder->facts->sites.count; site++)
    put(recorder, &recorder->site_caches[site]);
}

ShelfReader shelf_read(const Recorder *recorder) {
  return (ShelfReader){.unread = packed_start(&recorder->shelf)};
}

void shelf_take(ShelfReader *reader, Sighting *sightings, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    unpack_item(&reader->unread, &reader->last, &reader->last, sizeof(Sighting));
    sightings[i] = reader->last;
  }
}

void shelf_revise(Recorder *recorder, void (*revise)(void *context, uint32_t site), void *context) {
  Sighting sightings[MAX_SIGHTINGS];
  uint32_t steps[2 * MAX_SIGHTINGS];
  ShelfReader reader = shelf_read(recorder);
  char *old = recorder->shelf.bytes.items;
  recorder->shelf = (Packed){0};
  for (uint32_t site = 0; site < recorder->facts->sites.count; site++) {
    SiteCache *cache = &recorder->site_caches[site];
    cache->sightings = sightings;
    cache->steps = steps;
    shelf_take(&reader, sightings, cache->count);
    for (uint32_t i = 0; i < cache->count; i++) index_sighting(cache, i);
    revise(context, site);
    put(recorder, cache);
    cache->sightings = NULL;
    cache->steps = NULL;
  }
  arena_discard(&recorder->facts->arena, old);
}
