// The recorder's own state.
#pragma once
#include "base/hash.h"
#include "base/packed.h"
#include "facts/operations.h"
#include "record/recorder.h"

// What only some accesses need to count. It goes into the Site at the end.
typedef struct {
  Tally tests;
  Tally unknown, unlisted;
  uint32_t crowded_out;
  uint16_t string_maps;
  bool overflowed;
} SiteRest;

// What is counted of a site. The table of sites is too large for the processor's caches, and replicas
// share it, so they never write to it.
typedef struct {
  Sighting *sightings;
  uint32_t *steps; // The step and the map of each sighting.
  SiteRest *rest;  // Or NULL.
  uint32_t step;   // Of the last sighting.
  uint32_t last_episode, episodes, credible;
  uint32_t credible_episode; // The last in which the site had a credible sighting.
  uint8_t count, last;
  uint8_t first;     // That episode's first.
  bool is_mixed : 1; // Another map has followed it.
  bool ran_at_startup : 1;
  bool varies : 1; // A rerun of a module has brought it a new map.
} SiteCache;

// One execution of a site, with the state of the path at the time.
typedef struct {
  uint32_t site;
  uint32_t step;
  uint32_t position; // Of its sighting, or NONE until that is found.
  float credibility;
  uint16_t marks;
  bool repeated;
} Access;

// With its parent, its kind and its map, this tells one step from another.
typedef struct {
  uint32_t instruction;
  uint32_t flags; // Those that it began with.
  bool is_shared; // It stands for all the places at which tests make such an instance.
} StepSource;

// An array of sightings that its site has outgrown.
typedef struct SpareRoom {
  struct SpareRoom *next;
} SpareRoom;

enum { RECENT_STEPS = 4096, PENDING_ACCESSES = 64, ROOM_SIZES = 7, MAX_SIGHTINGS = 1 << (ROOM_SIZES - 1) };

typedef struct Earlier Earlier; // What it had counted before its logs began.

struct Recorder {
  Arena *arena;
  Facts *facts;
  const Cursor *cursor;
  Locate *locate;
  const void *context;

  uint32_t episode;        // 0 during start-up.
  uint16_t test, workload; // The running trial, as 1 + its index; one of them at most.
  bool trial_hit_limit;
  bool in_examples;
  bool logs_trials;
  uint32_t earlier_trials; // Than its logs.
  const Earlier *earlier;
  Table test_files, test_instances;
  EpisodeKind kind;
  float credibility;
  IdVec entered; // The functions that the episode has called.
  uint64_t discoveries;
  uint64_t episode_accesses;

  Table steps, roots, operations, prototype_events, reliances, copies, passages;
  Table first_prototypes;   // By Root.maker.
  Table varying_creations;  // Those whose objects a rerun of a module has given a new history.
  StepMemo *recent_steps;   // By identity, in front of `steps`.
  Vec(StepMemo) next_steps; // By step, as far as was asked for: the addition that last followed it.
  Vec(StepSource) step_sources;
  SiteCache *site_caches;
  SpareRoom *spare_rooms[ROOM_SIZES]; // By the logarithm of their capacity.
  bool has_shelf;                     // The sightings are then there, and not in `site_caches`.
  Packed shelf;

  // An episode's accesses are counted in batches, so that their cache misses overlap.
  uint32_t pending_count;
  Access pending[PENDING_ACCESSES];
};

static inline void tally_add_test(Tally *tally, uint16_t test) {
  if (tally->last_test != test) {
    if (tally->tests == 0 || tally->in_last_test < tally->least)
      tally->least = tally->tests == 0 ? MAX_LEAST : (uint8_t)tally->in_last_test;
    tally->last_test = test;
    tally->tests++;
    tally->in_last_test = 0;
  }
  tally->tested++;
  if (++tally->in_last_test > tally->peak && tally->peak < MAX_PEAK) tally->peak++;
}

static inline void tally_add(const Recorder *recorder, Tally *tally, float credibility, bool repeated) {
  uint32_t episode = recorder->episode;
  if (episode == 0) {
    tally->startup++;
    if (recorder->test) tally_add_test(tally, recorder->test);
    return;
  }
  tally->explored++;
  tally->repeated += repeated;
  if (tally->last_episode == episode) return;
  tally->last_episode = episode;
  tally->episodes++;
  tally->credible += credibility >= CREDIBLE;
}

static inline void tally_now(const Recorder *recorder, Tally *tally) {
  tally_add(recorder, tally, recorder->credibility, recorder->cursor->repeated);
}

static inline bool is_in_test_file(const Recorder *recorder, Place place) {
  return table_get(&recorder->test_files, place.file) != NONE;
}

static inline uint64_t step_identity(uint32_t parent, StepKind kind, MapId map, StepSource source) {
  return hash_mix(table_pair(parent, source.instruction), table_pair(map.index, source.flags << 8 | kind));
}

static inline void index_sighting(SiteCache *cache, size_t position) {
  cache->steps[position * 2] = cache->sightings[position].step;
  cache->steps[position * 2 + 1] = cache->sightings[position].map.index;
}

typedef struct {
  Text unread;
  Sighting last;
} ShelfReader;

ShelfReader shelf_read(const Recorder *recorder);
// The next site's, of which it has `count`.
void shelf_take(ShelfReader *reader, Sighting *sightings, uint32_t count);
// Calls `revise` for each site in order, while its sightings are in its cache, with room for more.
void shelf_revise(Recorder *recorder, void (*revise)(void *context, uint32_t site), void *context);

Location locate_cursor(const Recorder *recorder);
// Adds the step, unless it is shared and one like it is there.
uint32_t push_step(Recorder *recorder, Step step, StepSource source);
void count_pending_accesses(Recorder *recorder);
// Its position, which may be a new one; NONE if the site keeps no more.
uint32_t find_sighting(Recorder *recorder, SiteCache *cache, uint32_t step);
// The map of `arrival` comes to the access, outside an episode, and is not in its cache.
void enter_cache(const Facts *facts, SiteCache *cache, const Sighting *arrival);
SiteRest *rest_of(Recorder *recorder, SiteCache *cache);
// A new one of the same kind and place as `model`, with no counts.
uint32_t add_operation(Facts *facts, const Operation *model);
// Its index, or NONE if there is no room for it.
uint32_t operation_add_name(Operation *operation, uint32_t name);
// False if it has no room for another map.
bool operation_add_operand(Operation *operation, Operand operand);
void operation_add_source(const Facts *facts, Operation *operation, uint32_t source);
bool operation_is_settled_by_trials(const Facts *facts, const Operation *operation);
void merge_passage(Recorder *recorder, Passage passage);
LimitCount *find_limit(Facts *facts, const char *name);
