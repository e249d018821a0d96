// Objects, with their own properties and elements. Each change goes through the shape model, and is added to
// the object's history. Nothing here runs program code or looks at the prototype chain.
#pragma once
#include "run/heap/string.h"
#include "run/heap/unknown.h"

// The numbers enter seeds, so a new kind goes last.
typedef enum {
  OBJECT_PLAIN,
  OBJECT_ARRAY,
  OBJECT_FUNCTION,
  OBJECT_ARGUMENTS,
  OBJECT_TYPED_ARRAY, // Its elements are in bytes: see bytes.h.
  OBJECT_ERROR,
  OBJECT_NAMESPACE, // Each property's value is the cell of an export.
  OBJECT_ITERATOR,
  OBJECT_GENERATOR,
  OBJECT_MAP, // WeakMap too.
  OBJECT_SET, // WeakSet too.
  OBJECT_PROMISE,
  OBJECT_REGEXP,
  OBJECT_DATE,
  OBJECT_WRAPPER, // Of a primitive.
  OBJECT_HOST,    // Any other builtin.
} ObjectKind;

enum {
  OBJECT_OPEN = 1 << 0,      // It may have properties, elements or entries that the analysis does not know.
  OBJECT_UNSURE = 1 << 1,    // So its real map may be another.
  OBJECT_PUBLISHED = 1 << 2, // It has been stored in another object.
  OBJECT_CONSTRUCTING = 1 << 3,
  OBJECT_PROTOTYPE = 1 << 4,
  OBJECT_EXPORTS = 1 << 5, // A module's exports, or the global object.
  OBJECT_BUILTIN = 1 << 6, // Part of the realm: a builtin function, prototype or namespace.
  OBJECT_LAZY = 1 << 7,    // A function whose `prototype` has not been made yet.
  OBJECT_AMBIENT = 1 << 8, // What it lacks depends on the environment: the global object, `process.env`.
  OBJECT_INPUT = 1 << 9,   // Made up to stand for an unknown value.
  OBJECT_SHARES_PROPERTIES = 1 << 10, // With the copy on the undo trail.
  OBJECT_SHARES_ELEMENTS = 1 << 11,
  OBJECT_SUPPLIED = 1 << 13,  // The synthetic client has passed it in.
  OBJECT_FLEETING = 1 << 12,  // Made in the running episode.
  OBJECT_HAS_HEIRS = 1 << 14, // A prototype of some object that has gained a property.
  OBJECT_GUESSED = 1 << 15,   // The client has called a function with it, which real code may never do.
};

typedef struct {
  Value getter, setter; // Functions, or undefined.
} Accessor;

typedef struct {
  Value value; // For an accessor, see property_accessor.
  uint32_t key;
  uint32_t attributes : 3;
  uint32_t is_accessor : 1;
  uint32_t representation : 3; // Its field's, when last asked; a field only ever widens.
  uint32_t owner : 25;         // The MapId that tracks its representation, or 0.
} Property;

struct Object {
  MapId map;
  uint32_t step; // The last of its history.
  uint32_t epoch;
  uint32_t id; // 0 until object_id gives it one.
  uint8_t kind;
  uint8_t elements_kind;
  uint8_t integrity : 2;
  bool stays_sparse : 1; // An element was defined with attributes.
  bool is_proxy : 1;
  bool awaits_constructor : 1; // A prototype of Node's: an heir that its constructor has not seen is open.
  uint8_t data_size;
  uint16_t flags;
  uint16_t birth_depth; // With `birth_call`, the call that made it.
  uint32_t birth_call;
  uint32_t maker;          // The instruction that made it.
  uint32_t looked_through; // One more than the last site that found a property on it as a prototype.
  uint32_t checked_at;     // If its map has accessors, one more than the moment at which it last migrated.
  Value prototype;         // An object, null or an unknown.

  uint64_t key_bits;    // The key_bit of each property, and perhaps of deleted ones.
  Property *properties; // In order of addition.
  uint32_t property_count, property_capacity;

  uint32_t length;                      // An array's; else one past the highest index.
  uint32_t used;                        // Indices that hold a value.
  uint32_t allocated, backing_capacity; // Our own `elements`, and V8's store.
  Value *elements;
  Dict *dict; // The entries of a Map or Set; else the elements far beyond `allocated`; or NULL.
  void *data; // What its kind needs besides.
};

static inline bool is_kind(Value value, ObjectKind kind) {
  return is_object(value) && as_object(value)->kind == kind;
}
static inline const Accessor *property_accessor(const Property *property) {
  return payload_of(property->value);
}

// Creation.

// `creation` is one of the creating steps, taken at the instruction that is running.
Object *object_new(Heap *heap, ObjectKind kind, Value prototype, MapId root, StepKind creation);
// An object that starts at an existing step, for the many that share one history, such as closures.
Object *object_new_at(Heap *heap, ObjectKind kind, Value prototype, uint32_t step);
// A plain object with the same history, properties and elements.
Object *object_copy(Heap *heap, Object *original);
// Zeroed memory for `object->data`, at most 255 bytes. It is restored when an episode is undone, if
// object_touch came before each change; what it points to is not.
void *object_add_data(Heap *heap, Object *object, size_t size);
// Puts an object from before the episode on the undo trail.
void object_save(Heap *heap, Object *object);

// Call before changing any field of an object, or its data, directly.
static inline void object_touch(Heap *heap, Object *object) {
  if (object->epoch != heap->epoch) object_save(heap, object);
}

static inline void object_add_flags(Heap *heap, Object *object, uint16_t flags) {
  if ((object->flags & flags) == flags) return;
  object_touch(heap, object);
  object->flags |= flags;
}

ObjectId object_id(Heap *heap, Object *object);
// Gives it an id that no other has had.
void object_identify_builtin(Heap *heap, Object *object, const char *name);
// Notes that `value` was stored in an object or a collection, after which new properties count as late.
static inline void value_publish(Heap *heap, Value value) {
  if (is_object(value)) object_add_flags(heap, as_object(value), OBJECT_PUBLISHED);
}

// Named properties. `how` is the step to record, and decides which of V8's limits applies.

static inline uint64_t key_bit(uint32_t key) { return (uint64_t)1 << key % 64; }
const Property *object_search(const Object *object, uint32_t key);

// NULL when absent. Valid until the object changes.
static inline const Property *object_find(const Object *object, uint32_t key) {
  return object->key_bits & key_bit(key) ? object_search(object, key) : NULL;
}

// The first object from `link` up its prototypes that has the key; else what ends the chain, null or unknown.
static inline Value chain_holder(Value link, uint32_t key) {
  while (is_object(link) && !object_find(as_object(link), key)) link = as_object(link)->prototype;
  return link;
}

bool object_has_double_field(const Heap *heap, const Object *object, Key key);
// Makes room in a new object for the properties that it is expected to get.
void object_reserve(Heap *heap, Object *object, uint32_t count);
// Creates or replaces a data property, with no regard for attributes or integrity.
void object_define(Heap *heap, Object *object, uint32_t key, Value value, Attributes attributes,
                   StepKind how);
// Stores to an existing data property.
void object_overwrite(Heap *heap, Object *object, const Property *property, Value value);
// A HOLE for either function keeps what is there.
void object_define_accessor(Heap *heap, Object *object, uint32_t key, Accessor accessor,
                            Attributes attributes);
// Adds a property that is part of the object's root map, such as a builtin's method or a function's
// `prototype`.
void object_install(Heap *heap, Object *object, uint32_t key, Value value, Attributes attributes);
// The same for one that the program takes to have been there all along, so that a read counts as no change.
void object_reveal(Heap *heap, Object *object, uint32_t key, Value value, Attributes attributes);
void object_install_accessor(Heap *heap, Object *object, uint32_t key, Accessor accessor);
// Gives an empty object that has the map of `original` its named properties too.
void object_take_properties(Heap *heap, Object *object, const Object *original);
// False if it may not be deleted.
bool object_delete(Heap *heap, Object *object, uint32_t key);

// Tells the map that its keys were listed, by `Object.keys` or `for...in`.
void object_note_enumeration(Heap *heap, const Object *object);

// Other changes of map.

void object_set_prototype(Heap *heap, Object *object, Value prototype);
// Gives `prototype` its private map, and returns what the shape model knows it by.
ObjectId object_use_as_prototype(Heap *heap, Value prototype);
// Makes it a dictionary, by a step that concerns `key`.
void object_normalise(Heap *heap, Object *object, StepKind kind, uint32_t key);
void object_set_integrity(Heap *heap, Object *object, Integrity level);
// Moves the object to `map`, and records the step unless that is its map already.
void object_transition(Heap *heap, Object *object, MapId map, StepKind kind, uint32_t key);

// Call after a change that may have rebuilt the object's path through the tree, or left the tree.
void object_find_owners(Heap *heap, Object *object);
void object_migrate_accessors(Heap *heap, Object *object);

// Call before an object's map is used. A deprecation can leave one with accessors no fast map to move to.
static inline void object_migrate(Heap *heap, Object *object) {
  if (object->checked_at && heap->epoch == 0) object_migrate_accessors(heap, object);
}

// The flags that a step of this object would have now.
uint32_t object_step_flags(const Heap *heap, const Object *object);
// Notes a change to a prototype that caches may rely on. `key` is NONE if its own prototype is swapped.
void object_note_reshaped(Heap *heap, Object *object, uint32_t key, bool is_replacement);

// Elements.

Value object_get_far_element(const Object *object, uint32_t index);

// HOLE when absent, or an unknown one of a typed array.
static inline Value object_get_element(const Object *object, uint32_t index) {
  if (index < object->allocated && !is_hole(object->elements[index])) return object->elements[index];
  return object_get_far_element(object, index);
}

// Widens the elements kind, or makes it holey or sparse, as V8 would. False where integrity forbids it.
bool object_set_element(Heap *heap, Object *object, uint32_t index, Value value);
void object_delete_element(Heap *heap, Object *object, uint32_t index);
// `array.length = length`.
void object_set_length(Heap *heap, Object *array, uint32_t length);
// Removes the last element of a non-extensible array that is not empty, and leaves it fast.
void object_pop_locked(Heap *heap, Object *array);
// Sets the kind outright, narrower or not, as a step of its history.
void object_set_elements_kind(Heap *heap, Object *object, ElementsKind kind);
// For an element with attributes or an accessor, which only the sparse kind can hold.
void object_keep_sparse(Heap *heap, Object *object);
// Stores a value or a HOLE, and extends `length` to hold it, with no change of kind: for builtins that move
// elements within an array, or fill a new one whose kind they have chosen.
void object_put_element(Heap *heap, Object *object, uint32_t index, Value value);
// Makes a new array that was filled by object_put_element start its history afresh, in the narrowest kind
// from `at_least` on that holds its values and holes. So building it reads as one creation, and as no
// transition.
void object_finish_array(Heap *heap, Object *array, ElementsKind at_least, StepKind creation);
