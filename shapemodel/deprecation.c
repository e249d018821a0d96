// What is left of the tree below a field that went from Smi to double.
#include "shapemodel/tree.h"

void tree_use(MapTable *table, MapId map) {
  for (Map *at = table_map(table, map); at->used_at != table->deprecations; at = table_map(table, map)) {
    if (!tree_has_back_pointer(table, map)) return;
    at->used_at = table->deprecations;
    map = at->parent;
  }
}

bool tree_deprecated_since(const MapTable *table, MapId map, uint32_t moment) {
  if (moment == table->deprecations) return false;
  for (MapId at = map; tree_has_back_pointer(table, at); at = table_map(table, at)->parent) {
    if (table_map(table, at)->deprecated_at > moment) return true;
  }
  return false;
}

bool tree_was_dropped(const MapTable *table, MapId from, MapId to) {
  return tree_deprecated_since(table, from, table_map(table, to)->used_at);
}

uint32_t map_table_moment(const MapTable *table) { return table->deprecations; }

MapId map_migrate(MapTable *table, MapId map, uint32_t moment) {
  if (moment == table->deprecations) return map;
  for (MapId at = map; tree_has_back_pointer(table, at); at = table_map(table, at)->parent) {
    if (table_map(table, at)->renewed_at > moment) return map_normalise(table, map);
  }
  tree_use(table, map);
  return map;
}

MapId map_after_deprecation(MapTable *table, MapId map, MapId owner) {
  const Map *root = table_map(table, table_map(table, map)->tree_root);
  if (table_map(table, owner)->property_count <= root->property_count) return map_normalise(table, map);
  tree_use(table, map);
  return map;
}
