// The counts of a log: export.c writes them, and merge.c reads them.
#pragma once
#include "facts/operations.h"
#include "record/log.h"
#include "record/state.h"

// What episodes added to the Tally of the step, function or site `id`.
typedef struct {
  uint32_t id;
  uint32_t explored, repeated, episodes, credible;
} Count;

typedef struct {
  Count count;
  uint32_t flags, constant, held;
} StepCount;

typedef struct {
  Count count;
  uint64_t accesses;
} CallCount;

typedef struct {
  Count count;
  uint32_t sightings; // The next so many in Counts.sightings are its own.
  bool has_rest;      // A SiteRest, which gives what follows.
  Count unknown, unlisted;
  uint16_t string_maps;
  bool overflowed;
} SiteCount;

// With the keys by which a recorder finds them.
typedef struct {
  uint64_t key, source_key;
  Operation operation;
} OperationCount;

typedef struct {
  uint64_t key;
  PrototypeEvent event;
} PrototypeCount;

struct Counts {
  uint32_t episodes;
  Vec(StepCount) steps;
  Vec(CallCount) calls;
  Vec(SiteCount) sites;
  Vec(Sighting) sightings;
  Vec(OperationCount) operations;
  Vec(PrototypeCount) prototype_events;
  Vec(FieldEvent) field_events;
  Vec(Reliance) reliances;
  Vec(Copy) copies;
  Vec(Passage) passages;
  Vec(LimitCount) limits;
};

static inline Count count_of(uint32_t id, const Tally *tally) {
  return (Count){id, tally->explored, tally->repeated, tally->episodes, tally->credible};
}
