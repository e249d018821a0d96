// What a real run showed, besides each finding's verdict.
#pragma once
#include "base/span.h"
#include "shapemodel/cache.h"

typedef struct {
  const char *rule; // NULL if none was found.
  Place place;
  const char *message, *help;
} MissCause;

// An access that was megamorphic, and was not predicted to be.
typedef struct {
  Place place;
  const char *property;
  bool is_store;
  CacheState predicted;
  uint32_t maps;     // At least.
  double executions; // 0 if they were not counted.
  MissCause cause;
} Miss;

typedef struct {
  Vec(Miss) missed;      // By place.
  uint32_t isolates;     // The processes and workers that were logged.
  uint32_t accesses_run; // Of the named ones in the reported files.
  const char *other_v8;  // The version of a V8 that ran code which was analysed for another; or NULL.
  int exit_status;       // The command's.
} Verification;
