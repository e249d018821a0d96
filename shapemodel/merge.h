// Tables that grow apart from a common start, as on different threads, and are then joined.
#pragma once
#include "shapemodel/map.h"

MapTable *map_table_copy(const MapTable *table);
// Starts `table` again from `original`, into which it may later be merged.
void map_table_assign(MapTable *table, const MapTable *original);

// By an index in one table, the index in another.
typedef struct {
  const uint32_t *keys, *objects;
  uint32_t *maps; // UNMATCHED where that is not known yet.
} MapRenaming;

#define UNMATCHED UINT32_MAX

// Gives each unmatched map of `part` its match in `table`: the one that the same transition leads to, or a
// new one. The caller matches the roots that it keeps itself. Fields, and the caches of spreads, are left
// as they are.
void map_table_merge(MapTable *table, const MapTable *part, MapRenaming renaming);
// Then widens the fields of `table` to hold what those of `part` hold.
void map_table_merge_fields(MapTable *table, const MapTable *part, const uint32_t *maps);
