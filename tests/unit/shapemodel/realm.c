#include "realm.h"

#include <string.h>

MapId stored(MapTable *table, MapId from, const char *keys) {
  for (; *keys; keys++) from = map_add_field(table, from, KEY(*keys), 0, STORE_NAMED);
  return from;
}

MapId literal(MapTable *table, const char *keys) {
  return stored(table, map_root_literal(table, (uint32_t)strlen(keys), 0), keys);
}

MapId built(MapTable *table, const char *keys) { return stored(table, literal(table, ""), keys); }

MapId spread(MapTable *table, MapId source, uint32_t site) {
  MapProperty properties[16];
  uint32_t count = map_info(table, source).property_count;
  assert_in_range(count, 0, 16);
  map_properties(table, source, properties);
  MapId map = map_root_clone(table, source, site);
  for (uint32_t i = 0; i < count; i++) map = map_add_field(table, map, properties[i].key, 0, STORE_DEFINE);
  return map;
}

MapId with_keys(MapTable *table, MapId from, uint32_t first, uint32_t count, StoreKind kind) {
  for (uint32_t i = 0; i < count; i++) from = map_add_field(table, from, (KeyId){first + i}, 0, kind);
  return from;
}

uint32_t fatal_key(MapTable *table, MapId from, uint32_t first, StoreKind kind) {
  uint32_t count = 0;
  while (!map_is_dictionary(table, from)) from = with_keys(table, from, first + count++, 1, kind);
  return count;
}

FieldChange store(MapTable *table, MapId map, char key, Representation value) {
  return map_store_field(table, map_field_owner(table, map, KEY(key)), value);
}
