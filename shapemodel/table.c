#include "shapemodel/table.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

void *table_or_exit(void *memory) {
  if (memory) return memory;
  fputs("shapelint: out of memory\n", stderr);
  _Exit(2);
}

static uint32_t doubled(uint32_t capacity) {
  if (capacity > UINT32_MAX / 2) table_or_exit(NULL);
  return capacity ? capacity * 2 : FIRST_CAPACITY;
}

static void *with_room(void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
  if (count < *capacity) return items;
  *capacity = doubled(*capacity);
  return table_or_exit(realloc(items, *capacity * item_size));
}

MapTable *map_table_new(Target target, ObjectId object_prototype, ObjectId array_prototype) {
  MapTable *table = table_or_exit(malloc(sizeof *table));
  *table = (MapTable){
      .traits = target_traits(target),
      .object_prototype = object_prototype,
      .array_prototype = array_prototype,
      .map_count = 1, // Index 0 is NO_MAP.
      .edges = table_or_exit(calloc(FIRST_CAPACITY, sizeof(Edge))),
      .edge_mask = FIRST_CAPACITY - 1,
  };
  return table;
}

void map_table_free(MapTable *table) {
  if (!table) return;
  free(table->maps);
  free(table->families);
  free(table->edges);
  free(table);
}

uint32_t map_table_size(const MapTable *table) { return table->map_count; }

static void *resized(void *items, uint32_t capacity, size_t item_size) {
  return capacity ? table_or_exit(realloc(items, capacity * item_size)) : items;
}

void map_table_transfer(MapTable *table, MapTransfer *transfer, void *context) {
  const MapTable own = *table;
  transfer(context, table, 1, sizeof *table);
  table->traits = own.traits;
  table->maps = resized(own.maps, table->map_capacity, sizeof(Map));
  table->families = resized(own.families, table->family_capacity, sizeof(Family));
  table->edges = resized(own.edges, table->edge_mask + 1, sizeof(Edge));
  if (table->map_count > 1) transfer(context, table->maps + 1, table->map_count - 1, sizeof(Map));
  transfer(context, table->families, table->family_count, sizeof(Family));
  transfer(context, table->edges, table->edge_mask + 1, sizeof(Edge));
}

static void grow_edges(MapTable *table) {
  Edge *old = table->edges;
  uint32_t old_capacity = table->edge_mask + 1;
  uint32_t capacity = doubled(old_capacity);
  table->edges = table_or_exit(calloc(capacity, sizeof(Edge)));
  table->edge_mask = capacity - 1;
  for (uint32_t i = 0; i < old_capacity; i++) {
    if (old[i].to.index) *table_edge(table, old[i].key) = old[i];
  }
  free(old);
}

void table_link(MapTable *table, EdgeKey key, MapId to) {
  if (table->edge_count >= table->edge_mask / 2) grow_edges(table);
  Edge *edge = table_edge(table, key);
  if (!edge->to.index) table->edge_count++;
  *edge = (Edge){key, to};
}

MapId table_add_map(MapTable *table, Map map) {
  table->maps = with_room(table->maps, table->map_count, &table->map_capacity, sizeof(Map));
  MapId id = {table->map_count++};
  if (!map.tree_root.index) map.tree_root = id;
  map.used_at = table->deprecations;
  table->maps[id.index] = map;
  return id;
}

MapId table_add_root(MapTable *table, Family family, Map map) {
  table->families = with_room(table->families, table->family_count, &table->family_capacity, sizeof(Family));
  map.family = table->family_count++;
  family.root = table_add_map(table, map);
  table->families[map.family] = family;
  return family.root;
}

bool map_widens_to(const MapTable *table, MapId narrow, MapId wide) {
  const Map *from = table_map(table, narrow), *to = table_map(table, wide);
  ElementsKind before = (ElementsKind)from->elements, after = (ElementsKind)to->elements;
  if (before == after || !elements_is_fast(before) || !elements_is_fast(after)) return false;
  return elements_join(before, after) == after && table_family(table, narrow)->kind == ROOT_ARRAY &&
         table_family(table, wide)->kind == ROOT_ARRAY && from->prototype.index == to->prototype.index &&
         from->property_count == to->property_count && from->key.index == to->key.index;
}
