// What each operation on an object does to its map.
#include "shapemodel/tree.h"

MapId map_add_field(MapTable *table, MapId from, KeyId key, Attributes attributes, StoreKind kind) {
  if (tree_ignores_properties(table_map(table, from))) return from;
  // An existing transition is taken before any limit is looked at.
  MapId known = table_find(table, tree_property_edge(from, STEP_FIELD, key, attributes));
  if (known.index && table_map(table, known)->used_at == table->deprecations) return known;
  bool exists = known.index && !tree_was_dropped(table, from, known);
  tree_use(table, from);
  if (!exists && dictionary_is_due(table, from, kind)) return map_normalise(table, from);
  return tree_field(table, from, key, attributes);
}

static bool replaces(ObjectId old, ObjectId function) { return old.index && old.index != function.index; }

MapId map_define_accessor(MapTable *table, MapId from, KeyId key, Attributes attributes, ObjectId getter,
                          ObjectId setter) {
  if (tree_ignores_properties(table_map(table, from))) return from;
  attributes &= ~ATTRIBUTE_READ_ONLY;
  Map wanted = {
      .step = STEP_ACCESSOR, .key = key, .attributes = attributes, .getter = getter, .setter = setter};
  MapId definition = tree_definition(table, from, key);
  if (!definition.index) {
    if (dictionary_is_due(table, from, STORE_NAMED)) return map_normalise(table, from);
    return tree_accessor(table, from, wanted);
  }

  // Over an existing property, only completing the newest accessor's pair keeps the object fast.
  const Map *old = table_map(table, definition);
  bool is_newest = old->property_count == table_map(table, from)->property_count;
  if (!is_newest || old->step == STEP_FIELD || old->attributes != attributes ||
      replaces(old->getter, getter) || replaces(old->setter, setter)) {
    return map_normalise(table, from);
  }
  if (old->getter.index == getter.index && old->setter.index == setter.index) return from;
  wanted.step = STEP_ACCESSOR_HALF;
  return tree_accessor(table, from, wanted);
}

MapId map_reconfigure(MapTable *table, MapId from, KeyId key, Attributes attributes) {
  MapId definition = tree_definition(table, from, key);
  if (!definition.index) return from;
  const Map *old = table_map(table, definition);
  if (old->step == STEP_FIELD && old->attributes == attributes) return from;
  const Map *map = table_map(table, from);
  return tree_rebuild(table, from, (Rebuild){map->prototype, map->elements, definition, attributes});
}

MapId map_delete(MapTable *table, MapId from, KeyId key) {
  const Map *map = table_map(table, from);
  bool added_it = (map->step == STEP_FIELD || map->step == STEP_ACCESSOR) && map->key.index == key.index;
  if (table->traits->delete_rolls_back && added_it && tree_has_back_pointer(table, from)) return map->parent;
  return map_normalise(table, from);
}

MapId map_set_prototype(MapTable *table, MapId from, ObjectId prototype) {
  const Map *map = table_map(table, from);
  if (map->prototype.index == prototype.index) return from;
  if (!table->traits->prototype_comes_first || tree_ignores_properties(map)) {
    return tree_prototype(table, from, prototype);
  }
  return tree_rebuild(table, from, (Rebuild){.prototype = prototype, .elements = map->elements});
}

MapId map_set_integrity(MapTable *table, MapId from, Integrity level) {
  const Map *map = table_map(table, from);
  if (level <= map->integrity) return from;
  // Only tagged elements have locked kinds.
  if (elements_is_fast(map->elements)) {
    from = map_set_elements(table, from, elements_join(map->elements, PACKED_ELEMENTS));
  }
  return tree_integrity(table, from, level);
}

MapId map_set_elements(MapTable *table, MapId from, ElementsKind elements) {
  const Map *map = table_map(table, from);
  ElementsKind old = map->elements;
  if (old == elements) return from;
  if (elements_is_fast(old) && elements_is_fast(elements) && map_equal(from, table->array_roots[old])) {
    return map_root_array(table, elements);
  }
  if (elements_is_fast(old) && old < elements && !tree_ignores_properties(map)) {
    return tree_rebuild(table, from, (Rebuild){.prototype = map->prototype, .elements = elements});
  }
  // V8 records only the transitions that widen a fast kind.
  Map copy = tree_successor(table, from, STEP_ELEMENTS);
  copy.elements = elements;
  return tree_copy_map(table, copy);
}
