// What outlasts a run: each file's code, each group's facts, and the store. Without a caller's cache, it
// serves one run.
#pragma once
#include "engine/cache/store.h"
#include "engine/engine.h"
#include "ir/ir.h"

// Facts that several analyses and a cache may hold at once, on different threads.
typedef struct {
  atomic_uint holders;
  Facts *facts;
} SharedFacts;

// The reference count starts at 1, for the caller.
SharedFacts *shared_facts_new(Facts *facts);
SharedFacts *shared_facts_hold(SharedFacts *shared);
// It may be NULL.
void shared_facts_release(SharedFacts *shared);

// The points at which a group's facts are archived.
typedef enum {
  STAGE_FIRST_SAMPLE, // Before their verdict.
  STAGE_MEAN,         // Of the further samples, with its verdict.
  STAGE_COUNT
} Stage;

typedef struct {
  Arena arena;
  Text bytes; // NULL if there is none.
} FactsRecord;

// The cache entry of one path. Threads may use different entries at once.
typedef struct {
  Arena arena; // Owns `ir`.
  const IrModule *ir;
  Digest ir_key;
  uint32_t last_run;

  // Of the group that starts with this file.
  SharedFacts *facts;
  Digest facts_key;
  uint32_t facts_run; // The last that used them.
  FactsRecord records[STAGE_COUNT];
} CachedFile;

struct EngineCache {
  Arena arena;
  Names paths;
  Vec(CachedFile *) files; // By id in `paths`.
  Store store;
  RecordKeeper keeper; // Zeroed if there is none.
};

void cache_begin_run(EngineCache *cache);
// Evicts unused entries. Only a completed run knows which those are.
// A run that keeps no facts leaves those of others alone.
void cache_end_run(EngineCache *cache, bool has_kept_facts);
// One thread at a time.
CachedFile *cache_file(EngineCache *cache, const char *path);
void cache_drop_code(CachedFile *file);
void cache_drop_record(CachedFile *file, Stage stage);
// What every key starts with: the program's build, and what kind of thing is kept.
Digest cache_key(const char *kind);
