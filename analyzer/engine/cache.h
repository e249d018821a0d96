// Where lowered files live, for one run or for many.
#pragma once
#include "engine/engine.h"
#include "syntax/syntax.h"

typedef struct CachedFile CachedFile;

// Drops the files that recent runs have not used.
void cache_begin_run(EngineCache *cache);
// The place for one path. One thread at a time.
CachedFile *cache_file(EngineCache *cache, const char *path);
// Lowers the code, unless the place already holds it. Calls for different places are independent.
const IrModule *cache_lower(CachedFile *file, Text code, const SyntaxOptions *options);
