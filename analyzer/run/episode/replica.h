// Episodes and trials on other threads. A *replica* is a second realm of the program, which has run the same
// start-up and keeps a snapshot of it. For each shard of the work it goes back to that snapshot, and is
// briefed on what the first realm has met since. It then leaves a log, which the first realm merges. So a
// shard does the same on any replica, whatever that has run before.
#pragma once
#include "base/snapshot.h"
#include "record/log.h"
#include "run/episode/run.h"

typedef struct Briefing Briefing;
typedef struct RunLog RunLog;

Extent run_extent(const Vm *vm);
// The bytes that outlive its episodes.
size_t run_size(const Vm *vm);
// `startup` is the extent that `vm` had at the point where its replicas take their snapshots.
Briefing *run_brief(Arena *arena, const Vm *vm, Extent startup);
void briefing_free(Briefing *briefing);

// Makes a realm that has run its start-up a replica. `first` has the facts of the first realm.
void replica_open(Vm *vm, const Facts *first);
// `arena` is the one that `vm` was opened in.
Snapshot *replica_save(Arena *storage, Vm *vm, Arena *arena);
// Frees all but its facts.
Facts *replica_close(Vm *vm);
// Call it after each shard, once the log is made.
void replica_reset(Vm *vm, const Snapshot *snapshot);
void replica_begin(Vm *vm, const Briefing *briefing);
RunLog *replica_end(Arena *arena, const Vm *vm, const Briefing *briefing);
// Completes the facts of the shard alone, once its log is made. They last until it is reset.
Facts *replica_facts(Vm *vm);

// Call once the realm has run all that it will itself. Its facts then take less room, and only run_preview
// and run_close give their sightings.
void run_only_merge(Vm *vm);
// Frees the log. The renaming lives in `scratch`.
Renaming run_merge(Arena *scratch, Vm *vm, RunLog *log);
