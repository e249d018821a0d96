// V8's transition tree. Maps are shared: equal ids mean the same hidden class.
// An id stands for a map together with the successors that replace it when it is deprecated.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shapemodel/elements.h"
#include "shapemodel/field.h"
#include "shapemodel/target.h"

typedef struct MapTable MapTable; // Owns every map of one realm; one thread at a time.
typedef struct {
  uint32_t index;
} MapId; // Counted from 1, and valid until its table is freed.
typedef struct {
  uint32_t index;
} KeyId; // Interned by the caller; opaque here.
typedef struct {
  uint32_t index;
} ObjectId; // A prototype or an accessor function, numbered by the caller.

#define NO_MAP ((MapId){0})
#define NO_OBJECT ((ObjectId){0}) // As a prototype, null.

static inline bool map_equal(MapId left, MapId right) { return left.index == right.index; }

typedef enum {
  STORE_NAMED,  // `o.k = v`, `o["k"] = v`
  STORE_KEYED,  // `o[k] = v`, `Object.assign`
  STORE_DEFINE, // A literal's key, a class field, `defineProperty`, `fromEntries`, spread, rest, JSON.
} StoreKind;

enum { ATTRIBUTE_READ_ONLY = 1, ATTRIBUTE_DONT_ENUM = 2, ATTRIBUTE_DONT_DELETE = 4 };
typedef uint8_t Attributes;

typedef enum { INTEGRITY_OPEN, INTEGRITY_NONEXTENSIBLE, INTEGRITY_SEALED, INTEGRITY_FROZEN } Integrity;

typedef enum {
  ROOT_LITERAL, // R(n). `{}` is R(4).
  ROOT_CONSTRUCTOR,
  ROOT_CREATE, // `Object.create`
  ROOT_ARRAY,
  ROOT_BUILTIN,    // Any other kind of object that the engine provides.
  ROOT_DICTIONARY, // The map that dictionaries share.
  ROOT_PROTOTYPE,  // The private map of an object that serves as a prototype.
} RootKind;

MapTable *map_table_new(Target target, ObjectId object_prototype, ObjectId array_prototype);
void map_table_free(MapTable *table);
// One more than the highest index.
uint32_t map_table_size(const MapTable *table);
// Shows `transfer` all that the table holds, for it to copy out; or to overwrite, with what it has copied
// from a table of the same target.
typedef void MapTransfer(void *context, void *items, uint32_t count, size_t item_size);
void map_table_transfer(MapTable *table, MapTransfer *transfer, void *context);

// Roots. `site` is any number that tells one place in the source from another, for maps private to it.

// A literal with `key_count` counted keys, which the caller then adds. 0 is `{}`.
MapId map_root_literal(MapTable *table, uint32_t key_count, uint32_t site);
MapId map_root_json(MapTable *table, uint32_t key_count);
// What one function of a class chain adds to `expected_fields`, given the stores and fields counted in it.
uint32_t map_expected_fields(uint32_t counted);
// Always a new root: the caller keeps one for each constructor. `expected_fields` sums the class chain.
MapId map_root_constructor(MapTable *table, ObjectId prototype, uint32_t expected_fields,
                           ElementsKind elements);
// Counts one `new` for slack tracking. Call it as the object is allocated.
void map_note_construction(MapTable *table, MapId root);
MapId map_root_create(MapTable *table, ObjectId prototype);
MapId map_root_array(MapTable *table, ElementsKind elements);
// Always a new root.
MapId map_root_builtin(MapTable *table, ObjectId prototype, ElementsKind elements);
// Where `{ ...source }` starts; `source` is NO_MAP for a primitive. The caller then adds each enumerable key,
// unless this is `source` itself, which has them already.
MapId map_root_clone(MapTable *table, MapId source, uint32_t site);
// Records that source in the site's inline cache. Once that is megamorphic, copies no longer keep their maps.
void map_note_clone(MapTable *table, MapId source, uint32_t site);

// Transitions. Any of them may give a dictionary map, and most leave a dictionary map as it is.

// The map after adding `key`, which `from` must lack. V8 gives up on fast properties far sooner for keyed
// stores than for named ones.
MapId map_add_field(MapTable *table, MapId from, KeyId key, Attributes attributes, StoreKind kind);
// Defines an accessor, new or over an existing property. The pair is what the property holds afterwards.
MapId map_define_accessor(MapTable *table, MapId from, KeyId key, Attributes attributes, ObjectId getter,
                          ObjectId setter);
// Makes the existing property `key` a data property with these attributes.
MapId map_reconfigure(MapTable *table, MapId from, KeyId key, Attributes attributes);
// Deletes the existing named property `key`.
MapId map_delete(MapTable *table, MapId from, KeyId key);
MapId map_normalise(MapTable *table, MapId from);
MapId map_set_prototype(MapTable *table, MapId from, ObjectId prototype);
MapId map_set_integrity(MapTable *table, MapId from, Integrity level);
MapId map_set_elements(MapTable *table, MapId from, ElementsKind elements);
// The private map of an object that becomes a prototype. It is fast, which is the one way out of dictionary
// mode, and the transitions above return it unchanged. It lists no properties.
MapId map_become_prototype(MapTable *table, MapId from);

// Fields. A field belongs to the map that added it, its owner, and is shared by the subtree below.

// NO_MAP unless `key` is a data field of the fast map `map`.
MapId map_field_owner(const MapTable *table, MapId map, KeyId key);
Representation map_field_representation(const MapTable *table, MapId owner);
FieldChange map_store_field(MapTable *table, MapId owner, Representation value);
// The map of the object, until now `map`, whose store gave FIELD_DEPRECATED. It is the same id, unless the
// field has no tree to be rebuilt in: then the object becomes a dictionary.
MapId map_after_deprecation(MapTable *table, MapId map, MapId owner);
// A number that grows with each deprecation.
uint32_t map_table_moment(const MapTable *table);
// The map of an object that had `map` at `moment`, when it is next used. It is the same id, unless the map
// was deprecated and its successor has defined an accessor anew: then the object becomes a dictionary.
MapId map_migrate(MapTable *table, MapId map, uint32_t moment);
// Records that a store replaced the value of this field, which some versions count against fast mode.
void map_note_overwrite(MapTable *table, MapId owner);

// `Object.keys` and `for...in` leave a fast map with a list of its keys, which `Object.values` then uses.
void map_note_enumeration(MapTable *table, MapId map);
bool map_has_key_list(const MapTable *table, MapId map);

// Reading a map.

typedef struct {
  MapId parent; // The back pointer; NO_MAP for a root.
  MapId root;
  RootKind root_kind;
  ObjectId prototype;
  ElementsKind elements;
  Integrity integrity;
  bool is_dictionary;
  uint32_t property_count; // 0 for a dictionary, whose keys are not part of the map.
  uint32_t inobject_slots; // As of now: slack tracking trims them.
  uint32_t deprecations;   // How often the field that this map added was deprecated.
} MapInfo;

typedef struct {
  KeyId key;
  Attributes attributes;
  bool is_accessor;
  bool is_inobject;
  Representation representation;
  MapId owner;
} MapProperty;

MapInfo map_info(const MapTable *table, MapId map);
// Whether both are maps of arrays, and `wide` is `narrow` with a more general elements kind.
bool map_widens_to(const MapTable *table, MapId narrow, MapId wide);
bool map_is_dictionary(const MapTable *table, MapId map);
// Fills `properties`, which has room for `property_count`, in order.
void map_properties(const MapTable *table, MapId map, MapProperty *properties);
