#include "engine/cache/cache.h"

// An editor alternates between parts of a project, so an entry is kept for this many runs without use.
enum { MAX_IDLE_RUNS = 16 };

// A hash of the program's sources and compiler, which the build writes.
extern const char shapelint_build_id[];

SharedFacts *shared_facts_new(Facts *facts) {
  SharedFacts *shared = ARENA_NEW(&facts->arena, SharedFacts);
  atomic_init(&shared->holders, 1);
  shared->facts = facts;
  return shared;
}

SharedFacts *shared_facts_hold(SharedFacts *shared) {
  atomic_fetch_add(&shared->holders, 1);
  return shared;
}

void shared_facts_release(SharedFacts *shared) {
  if (shared && atomic_fetch_sub(&shared->holders, 1) == 1) facts_free(shared->facts);
}

EngineCache *engine_cache_new(void) {
  Arena arena = {0};
  EngineCache *cache = ARENA_NEW(&arena, EngineCache);
  cache->arena = arena;
  return cache;
}

void cache_drop_record(CachedFile *file, Stage stage) {
  arena_free(&file->records[stage].arena);
  file->records[stage] = (FactsRecord){0};
}

void cache_drop_code(CachedFile *file) {
  arena_free(&file->arena);
  file->ir = NULL;
}

static void empty(CachedFile *file) {
  cache_drop_code(file);
  for (Stage stage = 0; stage < STAGE_COUNT; stage++) cache_drop_record(file, stage);
}

void engine_cache_free(EngineCache *cache) {
  if (!cache) return;
  for (uint32_t i = 0; i < cache->files.count; i++) {
    empty(cache->files.items[i]);
    shared_facts_release(cache->files.items[i]->facts);
  }
  arena_free(&cache->store.arena);
  Arena arena = cache->arena;
  arena_free(&arena);
}

void engine_cache_import(EngineCache *cache, Text exported) { store_import(&cache->store, exported); }

Text engine_cache_export(EngineCache *cache, Arena *arena) {
  return cache->store.is_dirty ? store_export(&cache->store, arena) : (Text){0};
}

void engine_cache_set_keeper(EngineCache *cache, RecordKeeper keeper) { cache->keeper = keeper; }

void cache_begin_run(EngineCache *cache) { cache->store.run++; }

void cache_end_run(EngineCache *cache, bool has_kept_facts) {
  uint32_t run = cache->store.run;
  for (uint32_t i = 0; i < cache->files.count; i++) {
    CachedFile *file = cache->files.items[i];
    if (has_kept_facts && file->facts_run != run) {
      shared_facts_release(file->facts);
      file->facts = NULL;
    }
    if (run - file->last_run > MAX_IDLE_RUNS) empty(file);
  }
  store_trim(&cache->store);
}

CachedFile *cache_file(EngineCache *cache, const char *path) {
  uint32_t id = names_intern(&cache->arena, &cache->paths, text_of(path));
  if (id == cache->files.count) vec_push(&cache->arena, &cache->files, ARENA_NEW(&cache->arena, CachedFile));
  cache->files.items[id]->last_run = cache->store.run;
  return cache->files.items[id];
}

Digest cache_key(const char *kind) {
  Digest key = {0};
  digest_add_string(&key, shapelint_build_id);
  digest_add_string(&key, kind);
  return key;
}
