// `--cache DIR`: the engine's cache, kept in a folder between runs. Nothing that goes wrong with it fails a
// run.
#pragma once
#include "engine/engine.h"

// `folder` must outlive the cache.
void cache_file_load(const char *folder, EngineCache *cache);
// Between runs only, since the analysed code may list the folder. Does nothing if the cache is unchanged.
void cache_file_save(const char *folder, EngineCache *cache);
