// Source maps, as ECMA-426 defines them.
#pragma once
#include "base/span.h"
#include "os/disk.h"

typedef struct {
  Position generated, original;
  uint32_t source; // In SourceMap.sources; NONE for code that no source made.
} Mapping;

typedef struct {
  Strings sources;       // URLs, each after its `sourceRoot`.
  Vec(Mapping) mappings; // In order of generated position.
} SourceMap;

// NULL, or why the text is no source map.
const char *source_map_parse(Arena *arena, Text text, SourceMap *map);
// The mapping that covers a position; else the first of its line; else NULL.
const Mapping *source_map_find(const SourceMap *map, Position generated);
