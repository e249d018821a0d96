// Dictionary mode: when V8 gives up on fast properties, which map it then uses, and the way out.
#include "shapemodel/tree.h"

enum {
  SOFT_LIMIT = 12,         // Of fields outside the object, for keyed stores.
  OVERWRITTEN_LIMIT = 128, // Of overwritten fields outside the object, for named stores.
};

static int overwritten_fields(const MapTable *table, MapId id) {
  int count = 0;
  for (const Map *map = table_map(table, id); map->field_count > 0; map = table_map(table, map->parent)) {
    // A copy takes over all earlier fields as changeable ones.
    if (map->is_generalised) return count + map->field_count;
    count += map->is_overwritten;
  }
  return count;
}

bool dictionary_is_due(const MapTable *table, MapId map, StoreKind kind) {
  if (table_map(table, map)->property_count >= MAX_PROPERTIES) return true;
  int slots = table_family(table, map)->inobject_slots;
  int outside = table_map(table, map)->field_count - slots;
  // The limits are looked at only when the object has to grow.
  if (outside <= slots || outside % SLOTS_PER_GROWTH != table_family(table, map)->growth_phase) return false;
  if (kind == STORE_KEYED) return outside > SOFT_LIMIT;
  if (!table->traits->overwritten_fields_are_limited || outside <= OVERWRITTEN_LIMIT) return false;
  int overwritten = overwritten_fields(table, map) - slots;
  return overwritten > OVERWRITTEN_LIMIT && overwritten > slots;
}

MapId dictionary_like(MapTable *table, Map model) {
  Family family = table->families[model.family];
  Integrity integrity = model.integrity == INTEGRITY_OPEN ? INTEGRITY_OPEN : INTEGRITY_NONEXTENSIBLE;
  // V8's cache has one place for these, whatever the constructor. So two constructors evict each other's map.
  EdgeKey edge = {NO_MAP, model.prototype.index, STEP_NORMALISE, model.elements};
  MapId map = table_find(table, edge);
  if (map.index && map_equal(table_family(table, map)->constructor, family.constructor) &&
      table_map(table, map)->integrity == integrity)
    return map;

  map = table_add_root(
      table,
      (Family){.kind = ROOT_DICTIONARY, .constructor = family.constructor, .is_plain = family.is_plain},
      (Map){.prototype = model.prototype,
            .elements = model.elements,
            .integrity = integrity,
            .is_dictionary = true});
  table_link(table, edge, map);
  return map;
}

MapId map_normalise(MapTable *table, MapId from) {
  const Map *map = table_map(table, from);
  return tree_ignores_properties(map) ? from : dictionary_like(table, *map);
}

MapId map_become_prototype(MapTable *table, MapId from) {
  const Map *map = table_map(table, from);
  if (map->is_prototype) return from;
  const Family *family = table_family(table, from);
  return table_add_root(
      table,
      (Family){.kind = ROOT_PROTOTYPE, .constructor = family->constructor, .is_plain = family->is_plain},
      (Map){.prototype = map->prototype,
            .elements = map->elements,
            .integrity = map->integrity,
            .is_prototype = true});
}

bool map_is_dictionary(const MapTable *table, MapId map) { return table_map(table, map)->is_dictionary; }
