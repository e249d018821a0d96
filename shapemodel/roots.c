// Root maps, which new objects start with. Paths from different roots never meet.
#include "shapemodel/cache.h"
#include "shapemodel/tree.h"

enum {
  FIELDS_OF_EMPTY_CONSTRUCTOR = 2,
  SLACK_SLOTS = 8,
  MAX_INOBJECT_SLOTS = 252,
  TRACKED_CONSTRUCTIONS = 7,
};

static MapId new_plain_root(MapTable *table, RootKind kind, ObjectId prototype, uint32_t slots,
                            uint32_t preset_count) {
  Family family = {.kind = kind, .inobject_slots = slots, .preset_count = preset_count, .is_plain = true};
  Map map = {.prototype = prototype, .elements = HOLEY_ELEMENTS, .is_dictionary = kind == ROOT_DICTIONARY};
  return table_add_root(table, family, map);
}

static MapId new_constructed_root(MapTable *table, Family family, ObjectId prototype, ElementsKind elements) {
  MapId root = table_add_root(table, family, (Map){.prototype = prototype, .elements = elements});
  table_family(table, root)->constructor = root;
  return root;
}

// These two are apart from the dictionary maps that fast objects fall back on.
static MapId born_dictionary(MapTable *table, ObjectId prototype) {
  MapId *root = prototype.index ? &table->wide_dictionary : &table->null_dictionary;
  if (!root->index) *root = new_plain_root(table, ROOT_DICTIONARY, prototype, 0, 0);
  return *root;
}

static MapId root_with_slots(MapTable *table, uint32_t slots) {
  if (slots == 0) slots = EMPTY_OBJECT_SLOTS;
  if (slots >= LITERAL_CACHE_SIZE) return born_dictionary(table, table->object_prototype);
  MapId *root = &table->literal_roots[slots];
  if (!root->index) *root = new_plain_root(table, ROOT_LITERAL, table->object_prototype, slots, 0);
  return *root;
}

static MapId private_root(MapTable *table, EdgeKey owner, uint32_t slots, uint32_t key_count) {
  MapId root = table_find(table, owner);
  if (root.index && !(owner.from.index && tree_was_dropped(table, owner.from, root))) return root;
  root = new_plain_root(table, ROOT_LITERAL, table->object_prototype, slots, key_count);
  // A wide literal is made with no slot to spare, and a copy has as many as its source.
  table_family(table, root)->growth_phase =
      owner.from.index ? table_family(table, owner.from)->growth_phase : key_count % SLOTS_PER_GROWTH;
  table_link(table, owner, root);
  return root;
}

MapId map_root_literal(MapTable *table, uint32_t key_count, uint32_t site) {
  bool is_made_fast = key_count >= LITERAL_CACHE_SIZE && key_count <= MAX_PROPERTIES &&
                      !table->traits->wide_literal_is_dictionary;
  if (is_made_fast) return private_root(table, (EdgeKey){NO_MAP, site, STEP_WIDE_LITERAL, 0}, 0, key_count);
  return root_with_slots(table, key_count);
}

MapId map_root_json(MapTable *table, uint32_t key_count) { return root_with_slots(table, key_count); }

uint32_t map_expected_fields(uint32_t counted) { return counted ? counted : FIELDS_OF_EMPTY_CONSTRUCTOR; }

MapId map_root_constructor(MapTable *table, ObjectId prototype, uint32_t expected_fields,
                           ElementsKind elements) {
  uint32_t fields = map_expected_fields(expected_fields);
  Family family = {
      .kind = ROOT_CONSTRUCTOR,
      .inobject_slots = fields < MAX_INOBJECT_SLOTS - SLACK_SLOTS ? fields + SLACK_SLOTS : MAX_INOBJECT_SLOTS,
      .constructions_left = TRACKED_CONSTRUCTIONS,
      .is_plain = elements == HOLEY_ELEMENTS,
  };
  return new_constructed_root(table, family, prototype, elements);
}

void map_note_construction(MapTable *table, MapId root) {
  Family *family = table_family(table, root);
  if (family->constructions_left == 0 || --family->constructions_left > 0) return;
  if (family->most_fields < family->inobject_slots) family->inobject_slots = family->most_fields;
}

MapId map_root_create(MapTable *table, ObjectId prototype) {
  if (!prototype.index) return born_dictionary(table, NO_OBJECT);
  if (prototype.index == table->object_prototype.index) return root_with_slots(table, EMPTY_OBJECT_SLOTS);
  EdgeKey owner = {NO_MAP, prototype.index, STEP_CREATE, 0};
  MapId root = table_find(table, owner);
  if (root.index) return root;
  root = new_plain_root(table, ROOT_CREATE, prototype, EMPTY_OBJECT_SLOTS, 0);
  table_link(table, owner, root);
  return root;
}

MapId map_root_array(MapTable *table, ElementsKind elements) {
  MapId *roots = table->array_roots;
  if (!roots[PACKED_SMI_ELEMENTS].index) {
    MapId root = new_constructed_root(table, (Family){.kind = ROOT_ARRAY}, table->array_prototype,
                                      PACKED_SMI_ELEMENTS);
    for (ElementsKind kind = 0; elements_is_fast(kind); kind++)
      roots[kind] = tree_elements(table, root, kind);
  }
  return elements_is_fast(elements) ? roots[elements]
                                    : tree_elements(table, roots[PACKED_SMI_ELEMENTS], elements);
}

MapId map_root_builtin(MapTable *table, ObjectId prototype, ElementsKind elements) {
  return new_constructed_root(table, (Family){.kind = ROOT_BUILTIN}, prototype, elements);
}

// The attributes that any property of the map has, with accessors counted as hidden.
static Attributes any_attributes(const MapTable *table, MapId id) {
  Attributes all = 0;
  for (const Map *map = table_map(table, id); map->property_count > 0; map = table_map(table, map->parent)) {
    all |= map->step == STEP_ACCESSOR ? ATTRIBUTE_DONT_ENUM : map->attributes;
  }
  return all;
}

// Whether a spread's cache can hold this source: fast, with nothing but visible fields.
static bool is_cacheable(const MapTable *table, MapId source) {
  const Map *map = table_map(table, source);
  bool takes_locked = table->traits->spread_keeps_map && map->elements <= HOLEY_FROZEN_ELEMENTS;
  return !tree_ignores_properties(map) && table_family(table, source)->is_plain &&
         (map->elements == HOLEY_ELEMENTS || takes_locked) &&
         !(any_attributes(table, source) & ATTRIBUTE_DONT_ENUM);
}

// A site's cache has a place for each polymorphic map, and one more that is filled when it goes megamorphic.
static EdgeKey cache_place(uint32_t site, uint32_t place) {
  return (EdgeKey){NO_MAP, site, STEP_CLONE_SOURCE, (uint16_t)place};
}

static bool has_given_up(const MapTable *table, uint32_t site) {
  return table_find(table, cache_place(site, table->traits->max_polymorphic_maps)).index != 0;
}

// Whether a copy can have the very map of this source.
static bool is_ordinary(const MapTable *table, MapId source) {
  const Map *map = table_map(table, source);
  const Family *family = table_family(table, source);
  return family->is_plain && !family->constructor.index &&
         map->prototype.index == table->object_prototype.index && map->elements == HOLEY_ELEMENTS &&
         !any_attributes(table, source);
}

// A cache refuses a copy whose fields would not widen along with those of its source.
static bool has_unrelated_fields(const MapTable *table, MapId source) {
  const Map *map = table_map(table, source);
  if (!table->traits->spread_keeps_map || map->field_count == 0 || is_ordinary(table, source)) return false;
  return !table->traits->spread_cache_is_lenient || map->prototype.index != table->object_prototype.index;
}

void map_note_clone(MapTable *table, MapId source, uint32_t site) {
  if (!source.index) return;
  if (table->traits->spread_cache_is_lenient && table_family(table, source)->constructions_left > 0) return;
  uint32_t place = is_cacheable(table, source) && !has_unrelated_fields(table, source)
                       ? 0
                       : table->traits->max_polymorphic_maps;
  for (; place < table->traits->max_polymorphic_maps; place++) {
    MapId held = table_find(table, cache_place(site, place));
    if (!held.index || map_equal(held, source)) break;
  }
  table_link(table, cache_place(site, place), source);
}

// A site that has feedback copies a source of simple fields into a map made for that site and source.
static MapId site_clone_root(MapTable *table, MapId source, uint32_t site) {
  const Map *map = table_map(table, source);
  const Family *family = table_family(table, source);
  bool is_empty = map->property_count == 0 && family->inobject_slots == EMPTY_OBJECT_SLOTS;
  if (is_empty || has_given_up(table, site) || !is_cacheable(table, source))
    return root_with_slots(table, EMPTY_OBJECT_SLOTS);
  return private_root(table, (EdgeKey){source, site, STEP_CLONE, 0}, family->inobject_slots,
                      map->property_count);
}

MapId map_root_clone(MapTable *table, MapId source, uint32_t site) {
  if (!source.index || tree_ignores_properties(table_map(table, source))) {
    return root_with_slots(table, EMPTY_OBJECT_SLOTS);
  }
  tree_use(table, source);
  if (!table->traits->spread_keeps_map) return site_clone_root(table, source, site);

  const Map *map = table_map(table, source);
  const Family *family = table_family(table, source);
  if (is_ordinary(table, source) && !has_given_up(table, site)) {
    bool can_retrace = family->kind == ROOT_LITERAL && map_equal(map->tree_root, family->root);
    return can_retrace ? family->root : source;
  }
  return root_with_slots(
      table, map->field_count < family->inobject_slots ? map->field_count : family->inobject_slots);
}
