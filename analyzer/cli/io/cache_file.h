// `--cache DIR`: the engine's cache, kept in one file between runs. Nothing that goes wrong with it fails a
// run.
#pragma once
#include "engine/engine.h"

void cache_file_load(const char *folder, EngineCache *cache);
// Does nothing if the cache is unchanged.
void cache_file_save(const char *folder, EngineCache *cache);
