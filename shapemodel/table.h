// How a MapTable stores its maps and transitions. Private to this folder.
#pragma once
#include <assert.h>
#include <stddef.h>

#include "shapemodel/map.h"

enum {
  EMPTY_OBJECT_SLOTS = 4,
  LITERAL_CACHE_SIZE = 128, // Literals with fewer keys share their roots.
  MAX_PROPERTIES = 1020,
  SLOTS_PER_GROWTH = 3,   // The store outside the object grows by this many.
  MAX_TRANSITIONS = 1536, // Out of one map.
};

// What a map changes in its parent. Those from STEP_NORMALISE on only label edges.
typedef enum {
  STEP_ROOT,
  STEP_FIELD,
  STEP_ACCESSOR,
  STEP_ACCESSOR_HALF, // Adds the missing getter or setter to the newest property.
  STEP_INTEGRITY,
  STEP_ELEMENTS,
  STEP_PROTOTYPE,
  STEP_NORMALISE,
  STEP_CREATE,
  STEP_CLONE,
  STEP_CLONE_SOURCE, // Leads from a spread's site to a map that its cache holds.
  STEP_WIDE_LITERAL,
} Step;

typedef struct {
  MapId parent;    // What it was made from, even where V8 keeps no back pointer.
  MapId tree_root; // Where V8's back pointers end: itself for a root or an unlinked copy.
  uint32_t family;
  ObjectId prototype;
  KeyId key;
  ObjectId getter, setter;
  uint32_t pair; // V8 holds an accessor's functions in an object, and compares that when it rebuilds a path.
  uint32_t renewed_at; // The table's `deprecations` when a dropped accessor last came back with a new pair.
  uint32_t enumerated_at; // One more than the table's `deprecations` when its keys were last listed, or 0.
  uint32_t deprecated_at; // The table's `deprecations` once its field went from Smi to double, or 0.
  uint32_t used_at;       // The table's `deprecations` when an object last came this way.
  uint16_t property_count, field_count, transition_count;
  uint8_t step, attributes, elements, integrity, representation;
  bool is_dictionary : 1;
  bool is_prototype : 1;
  bool is_generalised : 1; // A copy that took over all earlier fields as tagged ones.
  bool is_overwritten : 1;
} Map;

// What all the maps that descend from one root have in common.
typedef struct {
  MapId root;
  MapId constructor; // The first root of the constructor, or NO_MAP for `Object`.
  RootKind kind;
  uint16_t inobject_slots;
  uint16_t most_fields;
  uint16_t preset_count;      // V8 makes the map with this many properties in one go, outside any tree.
  uint8_t growth_phase;       // The store outside the object is full when its fields leave this remainder.
  uint8_t constructions_left; // Until slack tracking ends.
  bool is_plain;              // An ordinary object rather than an array, function, date...
} Family;

typedef struct {
  MapId from;
  uint32_t label; // A key, a prototype, a kind: whatever the step needs.
  uint16_t step;
  uint16_t detail;
} EdgeKey;

typedef struct {
  EdgeKey key;
  MapId to; // NO_MAP in a free slot.
} Edge;

struct MapTable {
  const TargetTraits *traits;
  ObjectId object_prototype, array_prototype;
  Map *maps;
  uint32_t map_count, map_capacity;
  Family *families;
  uint32_t family_count, family_capacity;
  Edge *edges; // Open addressing, at most half full.
  uint32_t edge_count, edge_mask;
  uint32_t deprecations, pairs;
  uint32_t copied_pairs; // Those that it has in common with the table that it was assigned from.
  MapId literal_roots[LITERAL_CACHE_SIZE];
  MapId array_roots[HOLEY_ELEMENTS + 1];
  MapId null_dictionary, wide_dictionary;
};

// The pointers last until the next map is added.
static inline Map *table_map(const MapTable *table, MapId map) {
  assert(map.index > 0 && map.index < table->map_count);
  return &table->maps[map.index];
}

static inline Family *table_family(const MapTable *table, MapId map) {
  return &table->families[table_map(table, map)->family];
}

// The slot that holds `key`, or the free one where it would go.
static inline Edge *table_edge(const MapTable *table, EdgeKey key) {
  uint64_t hash = ((uint64_t)key.from.index << 32 | key.label) * 0x9E3779B97F4A7C15u;
  hash = (hash ^ hash >> 32 ^ (uint64_t)key.step << 16 ^ key.detail) * 0xD6E8FEB86659FD93u;
  for (uint32_t slot = (uint32_t)(hash >> 32);; slot++) {
    Edge *edge = &table->edges[slot & table->edge_mask];
    if (!edge->to.index) return edge;
    if (map_equal(edge->key.from, key.from) && edge->key.label == key.label && edge->key.step == key.step &&
        edge->key.detail == key.detail) {
      return edge;
    }
  }
}

static inline MapId table_find(const MapTable *table, EdgeKey key) { return table_edge(table, key)->to; }

// Ends the process if an allocation has failed.
void *table_or_exit(void *memory);
void table_link(MapTable *table, EdgeKey key, MapId to);
// A `tree_root` of NO_MAP makes the new map its own.
MapId table_add_map(MapTable *table, Map map);
MapId table_add_root(MapTable *table, Family family, Map map);
