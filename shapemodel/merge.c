#include "shapemodel/merge.h"

#include <stdlib.h>
#include <string.h>

#include "shapemodel/tree.h"

static void *assigned(void *items, const void *original, size_t count, size_t capacity, size_t item_size) {
  if (capacity == 0) return items;
  return memcpy(table_or_exit(realloc(items, capacity * item_size)), original, count * item_size);
}

static void copy_over(MapTable *table, const MapTable *original) {
  MapTable copy = *original;
  size_t slots = (size_t)copy.edge_mask + 1;
  copy.maps = assigned(table->maps, copy.maps, copy.map_count, copy.map_capacity, sizeof(Map));
  copy.families =
      assigned(table->families, copy.families, copy.family_count, copy.family_capacity, sizeof(Family));
  copy.edges = assigned(table->edges, copy.edges, slots, slots, sizeof(Edge));
  *table = copy;
}

void map_table_assign(MapTable *table, const MapTable *original) {
  copy_over(table, original);
  table->copied_pairs = table->pairs;
}

MapTable *map_table_copy(const MapTable *table) {
  MapTable *copy = table_or_exit(calloc(1, sizeof *copy));
  copy_over(copy, table);
  return copy;
}

typedef struct {
  MapTable *table;
  const MapTable *part;
  MapRenaming renaming;
  uint32_t pairs; // Added to the new ones of `part`, which keeps them apart from all that `table` has.
} Merge;

static MapId renamed_map(const Merge *merge, MapId map) { return (MapId){merge->renaming.maps[map.index]}; }

static ObjectId renamed_object(const Merge *merge, ObjectId object) {
  return (ObjectId){merge->renaming.objects[object.index]};
}

static EdgeKey renamed_edge(const Merge *merge, EdgeKey edge) {
  edge.from = renamed_map(merge, edge.from);
  if (edge.step == STEP_FIELD || edge.step == STEP_ACCESSOR) edge.label = merge->renaming.keys[edge.label];
  if (edge.step == STEP_PROTOTYPE || edge.step == STEP_NORMALISE || edge.step == STEP_CREATE)
    edge.label = merge->renaming.objects[edge.label];
  return edge;
}

// An edge does not tell accessors apart, nor the dictionaries of different constructors.
static bool is_alike(const Merge *merge, MapId id, MapId known) {
  const Map *map = table_map(merge->part, id), *other = table_map(merge->table, known);
  MapId constructor = renamed_map(merge, table_family(merge->part, id)->constructor);
  return renamed_object(merge, map->getter).index == other->getter.index &&
         renamed_object(merge, map->setter).index == other->setter.index &&
         map->integrity == other->integrity &&
         (!map->is_dictionary || map_equal(constructor, table_family(merge->table, known)->constructor));
}

static MapId add_root(const Merge *merge, MapId id, Map map) {
  Family family = *table_family(merge->part, id);
  bool is_first = map_equal(family.constructor, id);
  if (!is_first) family.constructor = renamed_map(merge, family.constructor);
  MapId root = table_add_root(merge->table, family, map);
  if (is_first) table_family(merge->table, root)->constructor = root;
  return root;
}

static MapId add_map(const Merge *merge, MapId id) {
  Map map = *table_map(merge->part, id);
  map.parent = renamed_map(merge, map.parent);
  map.tree_root = map_equal(map.tree_root, id) ? NO_MAP : renamed_map(merge, map.tree_root);
  map.prototype = renamed_object(merge, map.prototype);
  map.getter = renamed_object(merge, map.getter);
  map.setter = renamed_object(merge, map.setter);
  map.key.index = merge->renaming.keys[map.key.index];
  if (map.pair > merge->part->copied_pairs) map.pair += merge->pairs;
  map.renewed_at = map.enumerated_at = map.deprecated_at = map.transition_count = 0;
  map.representation = REPRESENTATION_NONE;
  if (!map.parent.index) return add_root(merge, id, map);
  map.family = table_map(merge->table, map.parent)->family;
  return table_add_map(merge->table, map);
}

// `edge` leads to the map in `part`, or is NULL.
static MapId match_map(const Merge *merge, MapId id, const Edge *edge) {
  if (!edge) return add_map(merge, id);
  EdgeKey key = renamed_edge(merge, edge->key);
  MapId known = table_find(merge->table, key);
  if (known.index) return is_alike(merge, id, known) ? known : add_map(merge, id);
  MapId added = add_map(merge, id), parent = table_map(merge->table, added)->parent;
  if (parent.index) table_map(merge->table, parent)->transition_count++;
  table_link(merge->table, key, added);
  return added;
}

// For the roots that a table finds by itself. Before the merge it matches them, and afterwards adopts them.
static void share_root(const Merge *merge, MapId *own, MapId theirs) {
  uint32_t *match = &merge->renaming.maps[theirs.index];
  if (!theirs.index) return;
  if (own->index && *match == UNMATCHED) *match = own->index;
  if (!own->index && *match != UNMATCHED) own->index = *match;
}

static void share_roots(const Merge *merge) {
  MapTable *table = merge->table;
  const MapTable *part = merge->part;
  for (int i = 0; i < LITERAL_CACHE_SIZE; i++)
    share_root(merge, &table->literal_roots[i], part->literal_roots[i]);
  for (int i = 0; i <= HOLEY_ELEMENTS; i++) share_root(merge, &table->array_roots[i], part->array_roots[i]);
  share_root(merge, &table->null_dictionary, part->null_dictionary);
  share_root(merge, &table->wide_dictionary, part->wide_dictionary);
}

// Slack tracking is as far on as in either table.
static void merge_family(const Merge *merge, const Family *theirs) {
  Family *family = table_family(merge->table, renamed_map(merge, theirs->root));
  if (theirs->most_fields > family->most_fields) family->most_fields = theirs->most_fields;
  if (theirs->constructions_left >= family->constructions_left) return;
  family->constructions_left = theirs->constructions_left;
  family->inobject_slots = theirs->inobject_slots;
}

void map_table_merge(MapTable *table, const MapTable *part, MapRenaming renaming) {
  Merge merge = {table, part, renaming, table->pairs - part->copied_pairs};
  const Edge *end = part->edges + part->edge_mask + 1;
  const Edge **ways_in = (const Edge **)table_or_exit(calloc(part->map_count, sizeof(const Edge *)));
  for (const Edge *edge = part->edges; edge < end; edge++) {
    if (edge->to.index && edge->key.step != STEP_CLONE_SOURCE) ways_in[edge->to.index] = edge;
  }
  share_roots(&merge);
  for (uint32_t i = 1; i < part->map_count; i++) {
    if (renaming.maps[i] == UNMATCHED) renaming.maps[i] = match_map(&merge, (MapId){i}, ways_in[i]).index;
  }
  share_roots(&merge);
  for (uint32_t i = 0; i < part->family_count; i++) merge_family(&merge, &part->families[i]);
  table->pairs += part->pairs - part->copied_pairs;
  free((void *)ways_in);
}

void map_table_merge_fields(MapTable *table, const MapTable *part, const uint32_t *maps) {
  for (uint32_t i = 1; i < part->map_count; i++) {
    const Map *theirs = &part->maps[i];
    MapId map = {maps[i]};
    map_store_field(table, map, theirs->representation);
    if (theirs->is_overwritten) map_note_overwrite(table, map);
    if (map_has_key_list(part, (MapId){i})) map_note_enumeration(table, map);
  }
}
