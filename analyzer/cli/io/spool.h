// Named records that wait in a temporary file, so as to take no memory. The file has no name, and goes with
// the process. A record that cannot be written is lost.
#pragma once
#include <pthread.h>
#include <stdio.h>

#include "base/text.h"

typedef struct {
  uint64_t name;
  fpos_t start;
  uint32_t length;
} SpoolEntry;

// Zeroed but for its lock, it is empty.
typedef struct {
  pthread_mutex_t lock;
  FILE *file;
  Arena arena;
  Vec(SpoolEntry) entries; // One for each name.
} Spool;

// These two are for any thread. The second gives the last record of that name, or NULL `bytes`.
void spool_write(Spool *spool, uint64_t name, Text record);
Text spool_read(Spool *spool, Arena *arena, uint64_t name);
void spool_empty(Spool *spool);
