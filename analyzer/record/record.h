// Writes down what the interpreter sees, as it goes.
#pragma once
#include "facts/facts.h"

typedef struct {
  Place place;
  uint32_t function;
  uint32_t flags; // Those of a step that depend on the code alone.
} Location;

// Looks up an instruction. This is slow, so it is asked only when something is seen for the first time.
typedef Location Locate(const void *context, uint32_t instruction);

// The step that was last taken under some identity. The table of all steps is too large for the processor's
// caches.
typedef struct {
  uint64_t identity;
  uint32_t step;
  bool is_steady; // An addition: it has given this step twice running.
  uint8_t representation;
} RecentStep;

// What counting needs of a site, apart from the site for the same reason. record_finish hands it over.
typedef struct {
  Sighting *sightings;
  uint32_t *steps; // The step and the map of each sighting.
  Tally *unknown;  // Or NULL.
  uint32_t step;   // Of the last sighting.
  uint32_t last_episode, episodes, credible;
  uint32_t credible_episode; // The last in which the site had a credible sighting.
  uint8_t count, last;
  uint8_t first;     // That episode's first.
  bool is_mixed : 1; // Another map has followed it.
  bool ran_at_startup : 1;
} SiteCache;

enum {
  ACCESS_SUPPLIED = 1 << 0,
  ACCESS_DOUBTFUL = 1 << 1,
  ACCESS_ABSENT = 1 << 2,
  ACCESS_SMI = 1 << 3,
  ACCESS_DOUBLE = 1 << 4,
  ACCESS_NULLISH = 1 << 5,
  ACCESS_GUESSED = 1 << 6,
};

// One execution of a site, with the recorder's state at the time.
typedef struct {
  uint32_t site;
  uint32_t step;     // NONE for an unknown receiver.
  uint32_t position; // Of its sighting, or NONE until that is found.
  float credibility;
  uint16_t marks; // Each is counted in the Sighting field of the same name.
  bool repeated, is_another_run;
} Access;

enum { RECENT_STEPS = 4096, PENDING_ACCESSES = 64 };

typedef struct {
  Facts *facts;
  RecentStep *recent_steps;
  Vec(RecentStep) next_steps; // By step: the addition that last followed it.
  SiteCache *site_caches;
  Locate *locate;
  const void *context;
  Table steps, prototype_events, reliances, copies;
  Table departures; // By instruction and step, how often such an object has gone to unseen code there.

  // Kept up to date by the interpreter.
  uint32_t instruction; // The one that is running, numbered across the program; or NONE.
  uint32_t step_flags;  // Added to each step.
  uint32_t episode;     // 0 during initialisation.
  bool repeated;
  float credibility;   // Of the path so far: 1 until something is forced or passed over.
  bool is_another_run; // The episode is a whole run of its own, so its maps count only where they meet each
                       // other.
  bool new_sites_only; // Leaves alone the sites that initialisation reached.

  uint64_t
      discoveries; // Grows with each new step and sighting, which tells a loop that it is getting somewhere.

  // An episode's accesses are counted in batches, so that their cache misses overlap.
  uint32_t pending_count;
  Access pending[PENDING_ACCESSES];
} Recorder;

#define CREDIBLE 0.45F

static inline void record_tally(const Recorder *recorder, Tally *tally) {
  if (recorder->episode == 0) {
    tally->startup++;
    return;
  }
  tally->explored++;
  tally->repeated += recorder->repeated;
  if (tally->last_episode == recorder->episode) return;
  tally->last_episode = recorder->episode;
  tally->episodes++;
  tally->credible += recorder->credibility >= CREDIBLE;
}

// The step after `parent` (NONE for a creation) at the running instruction, counted once more.
uint32_t record_step(Recorder *recorder, uint32_t parent, StepKind kind, uint32_t flags, MapId map,
                     uint32_t key);
// Notes the string that a step stored, as an id in the keys, or NONE for any other value.
void record_constant(Recorder *recorder, uint32_t step, uint32_t constant);
static inline RecentStep *record_recent(const Recorder *recorder, uint64_t identity) {
  return &recorder->recent_steps[identity % RECENT_STEPS];
}

// Counts the pending accesses. Sightings are up to date only after this, which ends each episode.
void record_flush(Recorder *recorder);

static inline void record_access(Recorder *recorder, uint32_t site, uint32_t step, uint32_t marks) {
  __builtin_prefetch(&recorder->site_caches[site]);
  recorder->pending[recorder->pending_count++] = (Access){
      site, step, NONE, recorder->credibility, (uint16_t)marks, recorder->repeated, recorder->is_another_run};
  // Initialisation's loops watch `discoveries`.
  if (recorder->pending_count == PENDING_ACCESSES || recorder->episode == 0) record_flush(recorder);
}

// Adds up each site's executions, which are counted by sighting.
void record_finish(Recorder *recorder);
void record_field_event(Recorder *recorder, FieldEvent event);
void record_prototype_event(Recorder *recorder, uint32_t key, uint32_t site, bool is_replacement);
// `step` is the last of the object's history, or NONE for any object.
void record_reliance(Recorder *recorder, uint32_t step, uint32_t key, RelianceKind kind);
// `from` and `to` are the last steps of the two objects. True if it is the first such copy.
bool record_copy(Recorder *recorder, uint32_t from, uint32_t to);
// Names the root of `map`, and of the maps that follow from it.
void record_root_name(Recorder *recorder, MapId map, const char *name);
// `name` must be a constant.
void record_limit(Recorder *recorder, const char *name);
