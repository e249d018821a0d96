// Records of bytes, each under the digest of all that it was computed from. So a record can be absent, but
// never stale.
#pragma once
#include "base/digest.h"
#include "base/table.h"

typedef struct {
  Digest key;
  Text bytes;
  uint32_t last_run; // The last that used it; 0 if it was only imported.
} Record;

// A zeroed one is empty.
typedef struct {
  Arena arena;
  Vec(Record) records;
  Table positions;
  uint32_t run;
  bool is_dirty; // Since the last export.
} Store;

// NULL `bytes` when absent; else valid until store_trim. Threads may read concurrently while none writes.
Text store_find(const Store *store, Digest key);
// Notes that this run uses the record, and adds a copy of it if it is new.
void store_keep(Store *store, Digest key, Text bytes);
// Bounds what the current run did not use, by dropping the records that have been idle longest.
void store_trim(Store *store);

Text store_export(Store *store, Arena *arena);
// Adds the records of an export, as far as it is intact. Any other text adds nothing.
void store_import(Store *store, Text exported);
