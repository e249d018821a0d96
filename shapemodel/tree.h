// Growing the transition tree: what all the transitions are made of. Private to this folder.
#pragma once
#include "shapemodel/table.h"

static inline bool tree_has_back_pointer(const MapTable *table, MapId map) {
  return !map_equal(table_map(table, map)->tree_root, map);
}

// Whether the properties are outside the map, so that changing them changes no map.
static inline bool tree_ignores_properties(const Map *map) { return map->is_dictionary || map->is_prototype; }

static inline EdgeKey tree_property_edge(MapId from, Step step, KeyId key, Attributes attributes) {
  return (EdgeKey){from, key.index, step, attributes};
}

// Deprecation drops the transitions below a field, and V8 recreates each when an object next needs it. Here
// the maps keep their ids throughout, and time stamps tell which transitions V8 has at the moment.

// Records that an object has this map, which recreates the transitions to it.
void tree_use(MapTable *table, MapId map);
// Whether a field of the map went from Smi to double after this value of the table's `deprecations`.
bool tree_deprecated_since(const MapTable *table, MapId map, uint32_t moment);
// Whether the path from `from` to `to` was last used before a deprecation dropped it.
bool tree_was_dropped(const MapTable *table, MapId from, MapId to);

// The description of a map that differs from `from` by `step`, for the caller to complete.
Map tree_successor(const MapTable *table, MapId from, Step step);
// Adds `map` below its parent. The transition is recorded only where V8 would record it.
MapId tree_attach(MapTable *table, EdgeKey edge, Map map);
// Adds `map` as a copy to which no transition leads.
MapId tree_copy_map(MapTable *table, Map map);

// Each of these follows the transition, or makes it, whatever the limits on fast properties.
MapId tree_field(MapTable *table, MapId from, KeyId key, Attributes attributes);
// A dictionary if the transition exists for other functions. `wanted` has the step, key, attributes and
// functions, and a `pair` if it is being carried over from another path.
MapId tree_accessor(MapTable *table, MapId from, Map wanted);
MapId tree_integrity(MapTable *table, MapId from, Integrity level);
MapId tree_elements(MapTable *table, MapId from, ElementsKind elements);
MapId tree_prototype(MapTable *table, MapId from, ObjectId prototype);

// The map that last defined the property `key`, or NO_MAP.
MapId tree_definition(const MapTable *table, MapId map, KeyId key);

// What is to differ when a map is built again from its root.
typedef struct {
  ObjectId prototype;
  ElementsKind elements;
  MapId reconfigured; // The definition of a property that becomes a field with `attributes`, or NO_MAP.
  Attributes attributes;
} Rebuild;

MapId tree_rebuild(MapTable *table, MapId from, Rebuild change);

// The dictionary map for an object that is otherwise as `model` describes.
MapId dictionary_like(MapTable *table, Map model);
// Whether an object with the fast map `map` becomes a dictionary rather than take one more property.
bool dictionary_is_due(const MapTable *table, MapId map, StoreKind kind);
