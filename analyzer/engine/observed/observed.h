// Brings a real run into the analysis: its places are found in today's files, and its maps and counts enter
// the facts before the verdict.
#pragma once
#include "engine/run.h"
#include "rules/measured/bill.h"

struct PlacedRun {
  const Observations *observations;
  bool is_saved;
  Place *places;   // By anchor; NOWHERE for one that is stale, or not analysed.
  uint32_t *files; // By Module.index: the index in Observations.files, or NONE.
  Digest digest;
};

// placing.c: reads the run that the request or the configuration names, and fills Analysis.run.
void place_observations(Run *run);

// code.c
typedef struct {
  const Instr *instr; // NULL if none was found.
  Place place;
  uint32_t function;
} Located;

typedef struct {
  const Run *run;
  const Facts *facts;
  Table bodies;    // From a file to its first function in the facts.
  IdVec *children; // By function.
} CodeIndex;

typedef bool InstrTest(const Module *module, const Instr *instr, Span span, const void *context);

CodeIndex code_index_build(Arena *arena, const Run *run, const Facts *facts);
// The innermost fitting instruction around a position; else the first within `reach` bytes after it, since V8
// often gives the start of the statement.
Located code_find(const CodeIndex *index, Place at, uint32_t reach, InstrTest *test, const void *context);
// The innermost function around it; NONE if the file is not in the facts.
uint32_t code_function(const CodeIndex *index, Place at);

// histories.c
typedef struct Replay Replay;
Replay *replay_new(Arena *arena, const CodeIndex *index, Facts *facts, const Bill *bill);
// The history for one of the run's maps at a site, which may be NULL.
uint32_t replay_map(Replay *replay, uint32_t id, const Site *site);

// evidence.c: enters the run into the facts, and says where its time went.
const Bill *observe_group(Arena *arena, const Run *run, const Group *group, Facts *facts);
