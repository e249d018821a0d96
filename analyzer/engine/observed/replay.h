// What histories.c, which chooses a history for each of V8's maps, shares with logged.c, which makes one.
#pragma once
#include "base/hash.h"
#include "engine/observed/observed.h"

struct Replay {
  Arena *arena;
  const CodeIndex *index;
  Facts *facts;
  const ObservedMap *maps;
  const Place *places;
  const Bill *bill;

  uint32_t interpreted; // The steps that the interpreter made.
  Table first_by_path;  // The interpreter's steps, chained by a hash of their root and keys.
  uint32_t *next_by_path;
  Table by_place;      // One of them for each place.
  Table key_ids;       // By the hash of a name as V8 logs it.
  Table steps;         // By the run's map.
  Table owners;        // From a MapId to the run's map that has it.
  uint32_t prototypes; // Those made up so far.
};

static inline Step *step_at(const Replay *replay, uint32_t id) { return &replay->facts->steps.items[id]; }

static inline uint64_t place_key(Place place) {
  return hash_mix(place.file, table_pair(place.span.start, place.span.end));
}

// V8 names a class `a.b.C` after what it is assigned to.
static inline const char *last_name(const char *name) {
  const char *dot = name ? strrchr(name, '.') : NULL;
  return dot ? dot + 1 : name ? name : "";
}

static inline Place place_of(const Replay *replay, uint32_t id) {
  return replay->maps[id].anchor == NONE ? NOWHERE : replay->places[replay->maps[id].anchor];
}

static inline uint32_t root_of(const Replay *replay, uint32_t id) {
  while (replay->maps[id].parent != NONE) id = replay->maps[id].parent;
  return id;
}

// logged.c

// Adds the steps for a map from what the log says of it.
uint32_t replay_from_log(Replay *replay, uint32_t id);
// The same history from another root: that of a class that V8 made more often than the interpreter did.
uint32_t replay_copy(Replay *replay, uint32_t step, uint32_t id);
// Whether the log says that a literal wrote the map's last key.
bool replay_is_literal(const Replay *replay, uint32_t id);
