// The properties that a map describes, and the representations of its fields.
#include "shapemodel/tree.h"

MapId map_field_owner(const MapTable *table, MapId map, KeyId key) {
  MapId copy = NO_MAP;
  for (const Map *at = table_map(table, map); at->property_count > 0; at = table_map(table, map)) {
    if (at->is_generalised && !copy.index) copy = map;
    if (at->step <= STEP_ACCESSOR_HALF && at->key.index == key.index) {
      if (at->step != STEP_FIELD) return NO_MAP;
      return copy.index ? copy : map;
    }
    map = at->parent;
  }
  return NO_MAP;
}

Representation map_field_representation(const MapTable *table, MapId owner) {
  return table_map(table, owner)->representation;
}

FieldChange map_store_field(MapTable *table, MapId owner, Representation value) {
  Map *map = table_map(table, owner);
  Representation old = map->representation;
  map->representation = representation_join(old, value);
  if (map->representation == old) return FIELD_UNCHANGED;
  if (old == REPRESENTATION_NONE) return FIELD_INITIALISED;
  if (map->representation == REPRESENTATION_TAGGED) return FIELD_GENERALISED;
  map->deprecated_at = ++table->deprecations;
  return FIELD_DEPRECATED;
}

void map_note_overwrite(MapTable *table, MapId owner) { table_map(table, owner)->is_overwritten = true; }

void map_note_enumeration(MapTable *table, MapId map) {
  table_map(table, map)->enumerated_at = table->deprecations + 1;
}

bool map_has_key_list(const MapTable *table, MapId map) {
  const Map *at = table_map(table, map);
  return at->enumerated_at && !at->is_dictionary && !tree_deprecated_since(table, map, at->enumerated_at - 1);
}

MapInfo map_info(const MapTable *table, MapId map) {
  const Map *at = table_map(table, map);
  const Family *family = table_family(table, map);
  return (MapInfo){
      .parent = at->parent,
      .root = family->root,
      .root_kind = family->kind,
      .prototype = at->prototype,
      .elements = at->elements,
      .integrity = at->integrity,
      .is_dictionary = at->is_dictionary,
      .property_count = at->property_count,
      .inobject_slots = family->inobject_slots,
      .deprecations = at->deprecated_at != 0,
  };
}

static Attributes locked_attributes(const Map *definition, Integrity level) {
  Attributes attributes = definition->attributes;
  if (level >= INTEGRITY_SEALED) attributes |= ATTRIBUTE_DONT_DELETE;
  if (level == INTEGRITY_FROZEN && definition->step == STEP_FIELD) attributes |= ATTRIBUTE_READ_ONLY;
  return attributes;
}

void map_properties(const MapTable *table, MapId map, MapProperty *properties) {
  Integrity level = table_map(table, map)->integrity;
  uint32_t slots = table_family(table, map)->inobject_slots;
  MapId copy = NO_MAP;
  for (const Map *at = table_map(table, map); at->property_count > 0; at = table_map(table, map)) {
    if (at->is_generalised && !copy.index) copy = map;
    if (at->step == STEP_FIELD || at->step == STEP_ACCESSOR) {
      bool is_field = at->step == STEP_FIELD;
      MapId owner = is_field && copy.index ? copy : map;
      properties[at->property_count - 1] = (MapProperty){
          .key = at->key,
          .attributes = locked_attributes(at, level),
          .is_accessor = !is_field,
          .is_inobject = is_field && at->field_count <= slots,
          .representation = is_field ? map_field_representation(table, owner) : REPRESENTATION_NONE,
          .owner = owner,
      };
    }
    map = at->parent;
  }
}
