// `--cache DIR`: the engine's cache, kept in a folder between runs. Nothing that goes wrong with it fails a
// run.
#pragma once
#include "engine/engine.h"

// The cache writes to the folder from now on, so `arena` must outlive it.
void cache_file_load(Arena *arena, const char *folder, EngineCache *cache);
// Does nothing if the cache is unchanged.
void cache_file_save(const char *folder, EngineCache *cache);
