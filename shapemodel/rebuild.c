// A change to anything but the end of a map's path: V8 goes back to the root, makes the change there or on
// the way, and adds the properties again (`MapUpdater`). So the order of such changes leaves no trace.
#include "shapemodel/tree.h"

// A map's path from its tree root, newest step first.
typedef struct {
  MapId properties[MAX_PROPERTIES]; // The definition of each property that the root lacks.
  uint32_t property_count;
  Integrity integrity;
  ElementsKind open_elements; // Before the integrity level was set.
} Path;

// False if a property was added after the integrity level, as a private name can be.
static bool trace_path(const MapTable *table, MapId from, Path *path) {
  path->property_count = 0;
  path->integrity = INTEGRITY_OPEN;
  uint32_t pending = table_map(table, from)->property_count;
  for (MapId at = from; tree_has_back_pointer(table, at); at = table_map(table, at)->parent) {
    const Map *map = table_map(table, at);
    if (map->step == STEP_INTEGRITY) {
      if (path->property_count > 0) return false;
      if (path->integrity == INTEGRITY_OPEN) path->integrity = map->integrity;
      path->open_elements = table_map(table, map->parent)->elements;
    } else if (map->step <= STEP_ACCESSOR_HALF && map->property_count == pending) {
      path->properties[path->property_count++] = at;
      pending--;
    }
  }
  return true;
}

static MapId add_again(MapTable *table, MapId to, MapId definition, const Rebuild *change) {
  Map old = *table_map(table, definition);
  bool is_reconfigured = map_equal(definition, change->reconfigured);
  if (old.step != STEP_FIELD && !is_reconfigured) {
    old.step = STEP_ACCESSOR;
    return tree_accessor(table, to, old);
  }
  MapId map = tree_field(table, to, old.key, is_reconfigured ? change->attributes : old.attributes);
  map_store_field(table, map, old.representation);
  if (old.is_overwritten) map_note_overwrite(table, map);
  return map;
}

static MapId give_up(MapTable *table, MapId from, const Rebuild *change) {
  Map map = *table_map(table, from);
  map.prototype = change->prototype;
  map.elements = change->elements;
  return dictionary_like(table, map);
}

static bool can_widen(ElementsKind from, ElementsKind to) {
  return from == to || to == DICTIONARY_ELEMENTS || (elements_is_fast(to) && from < to);
}

MapId tree_rebuild(MapTable *table, MapId from, Rebuild change) {
  Path path;
  path.open_elements = change.elements;
  if (!trace_path(table, from, &path)) return give_up(table, from, &change);

  MapId map = table_map(table, from)->tree_root;
  const Map *root = table_map(table, map);
  bool changes_root = change.reconfigured.index &&
                      table_map(table, change.reconfigured)->property_count <= root->property_count;
  if (changes_root || !can_widen(root->elements, path.open_elements)) return give_up(table, from, &change);

  map = tree_elements(table, tree_prototype(table, map, change.prototype), path.open_elements);
  for (uint32_t i = path.property_count; i-- > 0;) {
    map = add_again(table, map, path.properties[i], &change);
    if (table_map(table, map)->is_dictionary) return give_up(table, from, &change);
  }
  return path.integrity == INTEGRITY_OPEN ? map : tree_integrity(table, map, path.integrity);
}
