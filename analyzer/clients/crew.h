// Spreads the work of a large program over the threads that are free. It is dealt into *shards*, each is
// played on a replica, and their logs are merged in the order of the shards. So the threads change no result.
#pragma once
#include "run/episode/replica.h"

enum { MOST_SHARDS = 16 }; // At a time.

typedef struct Crew Crew;
typedef struct Explorer Explorer;
typedef struct Suite Suite;

// Call straight after explorer_start and real_clients_begin, which each replica repeats. From there on
// nothing leaves a mark on the heap, so all realms have the same one.
Crew *crew_new(Explorer *explorer);
void crew_free(Crew *crew);

// Its calls, creations, stores and loops. Tests and arithmetic do not count, so an edit that touches no
// object moves no budget.
uint32_t operations_in(const IrFunction *ir);
// How many shards suit code with so many operations, or 0 if it is better run in the first realm. That
// follows from the program alone.
uint32_t crew_count_shards(const Crew *crew, uint64_t operations);

// A replica that has been briefed, with what it made while it started.
typedef struct {
  Vm *vm;
  const Explorer *explorer;
  Suite *suite;
} Realm;

typedef struct {
  uint32_t count;
  uint64_t
      sampled_operations; // If each shard is a whole sample, the size of the code that it explores; else 0.
  void *context;
  // On any thread.
  void (*play)(void *context, uint32_t shard, Realm replica);
  // Then, on the same thread, with the facts of that shard alone. It may be NULL.
  void (*review)(void *context, Facts *facts);
  // In order, and one at a time, once the shard's log has been merged. It may be NULL.
  void (*merge)(void *context, uint32_t shard, const Renaming *renaming);
  // Once `count` have been merged: how many more to play, from the same briefing. It may be NULL.
  uint32_t (*extend)(void *context, uint32_t count);
} Shards;

// Plays all of them, unless the run is cancelled. Returns how many.
uint32_t crew_play(Crew *crew, Shards shards);
