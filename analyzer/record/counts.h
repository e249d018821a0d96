// The counts of a log: export.c writes them, and merge.c reads them.
#pragma once
#include "base/fields.h"
#include "base/packed.h"
#include "facts/operations.h"
#include "record/log.h"
#include "record/state.h"

// What a log leaves out is lost with its shard, so the build stops when a table gains a field.
#define LOG_KNOWS(Type, size) KNOWS_FIELDS(Type, size, "update its log, and facts/average.c")
LOG_KNOWS(Facts, 448);
LOG_KNOWS(Sighting, 80);
LOG_KNOWS(Step, 96);
LOG_KNOWS(Function, 88);
LOG_KNOWS(Operation, 1416);
LOG_KNOWS(SiteRest, 128);

#define COPY_VEC(arena, to, from) \
  ((to).items = (from).items, (to).count = (from).count, vec_unshare(arena, &(to)))

typedef struct {
  uint32_t step;
  Tally tally;
  uint32_t flags, constant, held;
} StepCount;

typedef struct {
  uint32_t function;
  Tally tally;
  uint64_t accesses;
} CallCount;

typedef struct {
  uint32_t site;
  uint32_t episodes, credible;
  uint32_t sightings; // The next so many in Counts.sightings are its own.
  bool ran_in_trial;
  bool has_rest; // The next in Counts.rests.
} SiteCount;

// These three have the keys by which a recorder finds them.
typedef struct {
  uint64_t key;
  Operation operation;
} OperationCount;

typedef struct {
  uint64_t store, load;
} SourceCount;

typedef struct {
  uint64_t key;
  PrototypeEvent event;
} PrototypeCount;

struct Counts {
  uint32_t episodes;
  uint32_t earlier_trials; // That its recorder had before those that follow.
  Vec(Trial) trials;
  // A log may have to wait for its turn, so the long lists are packed.
  Packed steps;      // Of StepCount.
  Packed sites;      // Of SiteCount.
  Packed sightings;  // Of Sighting.
  Packed rests;      // Of SiteRest.
  Packed operations; // Of OperationCount.
  Vec(SourceCount) sources;
  Vec(CallCount) calls;
  Vec(PrototypeCount) prototype_events;
  Vec(FieldEvent) field_events;
  Vec(Reliance) reliances;
  Vec(Copy) copies;
  Vec(Passage) passages;
  Vec(LimitCount) limits;
};
