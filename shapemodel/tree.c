#include "shapemodel/tree.h"

Map tree_successor(const MapTable *table, MapId from, Step step) {
  const Map *parent = table_map(table, from);
  return (Map){
      .parent = from,
      .tree_root = parent->tree_root,
      .family = parent->family,
      .prototype = parent->prototype,
      .property_count = parent->property_count,
      .field_count = parent->field_count,
      .step = step,
      .elements = parent->elements,
      .integrity = parent->integrity,
      .is_dictionary = parent->is_dictionary,
      .is_prototype = parent->is_prototype,
  };
}

MapId tree_copy_map(MapTable *table, Map map) {
  tree_use(table, map.parent);
  map.tree_root = NO_MAP;
  map.is_generalised = true;
  map.representation = REPRESENTATION_TAGGED;
  return table_add_map(table, map);
}

// V8 records no transitions out of a plain object's map that has properties but no back pointer. So every
// object that grows from there gets maps of its own.
static bool is_detached(const MapTable *table, MapId map) {
  return !tree_has_back_pointer(table, map) && table_map(table, map)->property_count > 0 &&
         table_family(table, map)->is_plain;
}

MapId tree_attach(MapTable *table, EdgeKey edge, Map map) {
  tree_use(table, map.parent);
  Map *parent = table_map(table, map.parent);
  if (parent->is_dictionary || parent->transition_count >= MAX_TRANSITIONS) return tree_copy_map(table, map);
  if (is_detached(table, map.parent)) {
    map.tree_root = NO_MAP;
    return table_add_map(table, map);
  }
  parent->transition_count++;
  Family *family = table_family(table, map.parent);
  if (map.field_count > family->most_fields) family->most_fields = map.field_count;
  if (map.step == STEP_FIELD && map.property_count <= family->preset_count) {
    map.representation = REPRESENTATION_TAGGED;
    if (map.property_count == family->preset_count) map.tree_root = NO_MAP;
  }
  MapId child = table_add_map(table, map);
  table_link(table, edge, child);
  return child;
}

static MapId used(MapTable *table, MapId map) {
  tree_use(table, map);
  return map;
}

MapId tree_field(MapTable *table, MapId from, KeyId key, Attributes attributes) {
  EdgeKey edge = tree_property_edge(from, STEP_FIELD, key, attributes);
  MapId known = table_find(table, edge);
  if (known.index) return used(table, known);

  Map map = tree_successor(table, from, STEP_FIELD);
  map.key = key;
  map.attributes = attributes;
  map.property_count++;
  map.field_count++;
  // An array's fields are tagged from the start, so that they need not be kept in step across its kinds.
  const Family *family = table_family(table, from);
  if (table_map(table, family->root)->elements < HOLEY_ELEMENTS) map.representation = REPRESENTATION_TAGGED;
  return tree_attach(table, edge, map);
}

MapId tree_accessor(MapTable *table, MapId from, Map wanted) {
  EdgeKey edge = tree_property_edge(from, STEP_ACCESSOR, wanted.key, wanted.attributes);
  MapId known = table_find(table, edge);
  uint32_t pair = wanted.pair ? wanted.pair : ++table->pairs;
  if (known.index) {
    Map *map = table_map(table, known);
    bool has_functions = map->getter.index == wanted.getter.index && map->setter.index == wanted.setter.index;
    if (!tree_was_dropped(table, from, known)) {
      bool fits = wanted.pair ? map->pair == pair : has_functions;
      return fits ? used(table, known) : map_normalise(table, from);
    }
    if (map->pair != pair) map->renewed_at = table->deprecations;
    if (has_functions) {
      map->pair = pair;
      return used(table, known);
    }
  }

  Map map = tree_successor(table, from, wanted.step);
  map.key = wanted.key;
  map.attributes = wanted.attributes;
  map.getter = wanted.getter;
  map.setter = wanted.setter;
  map.pair = pair;
  if (wanted.step == STEP_ACCESSOR) map.property_count++;
  return tree_attach(table, edge, map);
}

static ElementsKind locked_elements(const Map *map, Integrity level) {
  ElementsKind kind = map->elements;
  if (kind >= INT8_ELEMENTS) return kind;
  if (map->is_dictionary || kind < PACKED_ELEMENTS || kind >= DICTIONARY_ELEMENTS) return DICTIONARY_ELEMENTS;
  // Each level has a packed and a holey kind, in the order of the levels.
  return (ElementsKind)(PACKED_ELEMENTS + 2 * level + elements_is_holey(kind));
}

MapId tree_integrity(MapTable *table, MapId from, Integrity level) {
  EdgeKey edge = {from, level, STEP_INTEGRITY, 0};
  MapId known = table_find(table, edge);
  if (known.index) return used(table, known);

  Map map = tree_successor(table, from, STEP_INTEGRITY);
  map.integrity = level;
  map.elements = locked_elements(&map, level);
  return tree_attach(table, edge, map);
}

MapId tree_elements(MapTable *table, MapId from, ElementsKind elements) {
  if (table_map(table, from)->elements == elements) return from;
  EdgeKey edge = {from, elements, STEP_ELEMENTS, 0};
  MapId known = table_find(table, edge);
  if (known.index) return known;

  Map map = tree_successor(table, from, STEP_ELEMENTS);
  map.elements = elements;
  return is_detached(table, from) ? tree_copy_map(table, map) : tree_attach(table, edge, map);
}

MapId tree_prototype(MapTable *table, MapId from, ObjectId prototype) {
  if (table_map(table, from)->prototype.index == prototype.index) return from;
  EdgeKey edge = {from, prototype.index, STEP_PROTOTYPE, 0};
  MapId known = table_find(table, edge);
  // A copy outlives the deprecation of its original, whose successor then gets a copy of its own.
  if (known.index && !tree_was_dropped(table, from, known)) return known;

  Map map = tree_successor(table, from, STEP_PROTOTYPE);
  map.prototype = prototype;
  if (tree_ignores_properties(&map)) return tree_copy_map(table, map);
  bool stays_in_tree = table->traits->prototype_comes_first && map.property_count == 0;
  MapId child = stays_in_tree ? table_add_map(table, map) : tree_copy_map(table, map);
  table_link(table, edge, child);
  return child;
}

MapId tree_definition(const MapTable *table, MapId map, KeyId key) {
  for (const Map *at = table_map(table, map); at->property_count > 0; at = table_map(table, map)) {
    if (at->step <= STEP_ACCESSOR_HALF && at->key.index == key.index) return map;
    map = at->parent;
  }
  return NO_MAP;
}
