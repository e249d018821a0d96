// Stands in for the source map of code that a loader compiled in memory and gave none.
#pragma once
#include "observe/sourcemap/source_map.h"

// Whether positions in the text that ran are those of the source, but for a wrapper around it or types that
// were blanked out.
bool keeps_positions(Text run, Text source);
// Maps each token that ran to the same token of the source, where a few in a row agree. The map has one
// source.
void source_map_align(Arena *arena, Text run, Text source, SourceMap *map);
