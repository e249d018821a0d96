// What is left of the tree below a field that went from Smi to double.
#include "shapemodel/tree.h"

void tree_use(MapTable *table, MapId map) {
  for (Map *at = table_map(table, map); at->used_at != table->deprecations; at = table_map(table, map)) {
    if (!tree_has_back_pointer(table, map)) return;
    at->used_at = table->deprecations;
    map = at->parent;
  }
}

bool tree_was_dropped(const MapTable *table, MapId from, MapId to) {
  uint32_t used_at = table_map(table, to)->used_at;
  if (used_at == table->deprecations) return false;
  for (MapId at = from; tree_has_back_pointer(table, at); at = table_map(table, at)->parent) {
    if (table_map(table, at)->deprecated_at > used_at) return true;
  }
  return false;
}

MapId map_after_deprecation(MapTable *table, MapId map, MapId owner) {
  const Map *root = table_map(table, table_map(table, map)->tree_root);
  if (table_map(table, owner)->property_count <= root->property_count) return map_normalise(table, map);
  tree_use(table, map);
  return map;
}
