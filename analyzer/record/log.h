// What one recorder has seen, in a form that another recorder of the same program can take in.
//
// Each numbers the keys, objects, maps and steps that it meets. They agree up to the point at which they
// parted, and the rest is renamed.
#pragma once
#include "record/recorder.h"

// How many there are of each.
typedef struct {
  uint32_t keys, objects, maps, steps, roots;
} Extent;

// By an id in the log, that id in the recorder that takes it in.
typedef struct {
  uint32_t *keys, *objects, *maps, *steps;
} Renaming;

// For `count` ids, of which the first `shared` stay as they are. The others are NONE.
uint32_t *renaming_new(Arena *arena, uint32_t count, uint32_t shared);
static inline uint32_t renamed(const uint32_t *ids, uint32_t id) { return id == NONE ? NONE : ids[id]; }

// The steps and roots beyond an extent, without their counts.
typedef struct Histories Histories;

Histories *record_export_histories(Arena *arena, const Recorder *recorder, Extent since);
// Needs the keys and maps of `renaming`, and adds its steps.
void record_merge_histories(Arena *scratch, Recorder *recorder, const Histories *histories,
                            Renaming *renaming);

// All that episodes or trials have counted.
typedef struct Counts Counts;

// Call before the first episode of a recorder that writes logs. It drops what start-up has left in the counts
// that episodes share with it, and borrows the table of sites from `first`.
void record_begin_logs(Recorder *recorder, const Facts *first);
// Call after the last export of episodes, to give it back start-up's counts before it is finished.
void record_end_logs(Recorder *recorder);
// Makes the log one of the trials that follow, and forgets all that has been counted so far.
void record_log_trials(Recorder *recorder);
Counts *record_export_counts(Arena *arena, const Recorder *recorder);
// Promises that it will count nothing more itself, and that none asks for its sightings before it is
// finished.
void record_only_logs(Recorder *recorder);
// It also widens fields as they did, so that each change is an event only where it is news.
void record_merge_counts(Recorder *recorder, const Counts *counts, const Renaming *renaming);
