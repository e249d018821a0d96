// Matches V8's inline caches to the accesses in the source.
#pragma once
#include "engine/analysis.h"
#include "observe/log/recording.h"

typedef struct {
  const Facts *facts;
  const Site *site;
  const char *key; // "" if it has none.
} Access;

typedef Vec(Access) Accesses;

// The accesses of an analysis that has kept its facts.
typedef struct {
  const Analysis *analysis;
  Names paths;       // Each id is that of a file.
  Accesses *by_file; // In order of place.
} AccessIndex;

AccessIndex access_index_build(Arena *arena, const Analysis *analysis);

// Where a position that V8 gave lies in the analysed files: in the script, and in each of its sources.
uint32_t places_of(const AccessIndex *index, Locator *locator, Located at, Place places[MAX_MAP_CHAIN]);

typedef struct {
  Access access;
  const SeenCache *cache;
} Match;

// In order of place. An access has several caches if its file was loaded more than once.
typedef Vec(Match) Matches;

Matches match_caches(Arena *arena, const AccessIndex *index, Locator *locator, const Recording *recording);
// Those of the accesses that start within a place. The result shares the items.
Matches matches_within(const Matches *matches, Place place);
