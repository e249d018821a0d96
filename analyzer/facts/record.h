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

typedef struct {
  Facts *facts;
  Locate *locate;
  const void *context;
  Table steps, prototype_events;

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
// The sighting that was counted, or NULL if the site keeps no more. Valid until the next one there.
Sighting *record_sighting(Recorder *recorder, uint32_t site, uint32_t step);
void record_unknown_receiver(Recorder *recorder, uint32_t site);
void record_field_event(Recorder *recorder, FieldEvent event);
void record_prototype_event(Recorder *recorder, uint32_t key, uint32_t site, bool is_replacement);
// Names the root of `map`, and of the maps that follow from it.
void record_root_name(Recorder *recorder, MapId map, const char *name);
// `name` must be a constant.
void record_limit(Recorder *recorder, const char *name);
