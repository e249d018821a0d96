// `--cache DIR`: the engine's cache, kept in a folder between runs. Nothing that goes wrong with it fails a
// run.
#pragma once
#include "cli/io/spool.h"
#include "engine/engine.h"

typedef struct CacheFolder {
  const char *path;
  EngineCache *cache;
  Spool spool; // The facts that have yet to be saved.
} CacheFolder;

// `folder` must not move afterwards.
void cache_file_open(CacheFolder *folder, const char *path, EngineCache *cache);
// Between runs only, since the analysed code may list the folder. Does nothing if the cache is unchanged.
void cache_file_save(CacheFolder *folder);
void cache_file_close(CacheFolder *folder);
