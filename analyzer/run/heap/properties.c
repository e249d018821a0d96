// An object's named properties. The object keeps them itself; the shape model only says which map that makes.
#include "base/hash.h"
#include "run/heap/object.h"

// A longer list is followed in memory by a hash index of 2 * capacity slots, each a position plus one.
enum { LINEAR_CAPACITY = 8, MOST_RESERVED = 128 };

static uint32_t *probe(const Object *object, uint32_t key) {
  uint32_t *index = (uint32_t *)(object->properties + object->property_capacity);
  uint32_t mask = object->property_capacity * 2 - 1, at = (key * 0x9e3779b1U >> 8) & mask;
  while (index[at] && object->properties[index[at] - 1].key != key) at = (at + 1) & mask;
  return &index[at];
}

const Property *object_search(const Object *object, uint32_t key) {
  if (object->property_capacity > LINEAR_CAPACITY) {
    uint32_t position = *probe(object, key);
    return position ? &object->properties[position - 1] : NULL;
  }
  for (uint32_t i = 0; i < object->property_count; i++) {
    if (object->properties[i].key == key) return &object->properties[i];
  }
  return NULL;
}

bool object_has_double_field(const Heap *heap, const Object *object, Key key) {
  const Property *property = key.kind == KEY_NAME ? object_find(object, key.id) : NULL;
  return property && property->owner &&
         map_field_representation(heap->maps, (MapId){property->owner}) == REPRESENTATION_DOUBLE;
}

static size_t index_size(uint32_t capacity) {
  return capacity > LINEAR_CAPACITY ? capacity * sizeof(uint32_t) * 2 : 0;
}

static void reindex(Object *object) {
  if (object->property_capacity <= LINEAR_CAPACITY) return;
  memset(object->properties + object->property_capacity, 0, index_size(object->property_capacity));
  for (uint32_t i = 0; i < object->property_count; i++) *probe(object, object->properties[i].key) = i + 1;
}

static void reallocate(Heap *heap, Object *object, uint32_t capacity) {
  Property *properties = arena_reserve(heap->arena, capacity * sizeof(Property) + index_size(capacity));
  if (object->property_count)
    memcpy(properties, object->properties, object->property_count * sizeof(Property));
  object->properties = properties;
  object->property_capacity = capacity;
  object->flags &= (uint16_t)~OBJECT_SHARES_PROPERTIES;
  reindex(object);
}

void object_reserve(Heap *heap, Object *object, uint32_t count) {
  uint32_t capacity = count;
  // The index needs a power of two.
  if (count > LINEAR_CAPACITY) {
    for (capacity = LINEAR_CAPACITY; capacity < count && capacity < MOST_RESERVED;) capacity *= 2;
  }
  if (capacity > object->property_capacity) reallocate(heap, object, capacity);
}

static void unshare(Heap *heap, Object *object) {
  object_touch(heap, object);
  heap->older_changes += object->birth_call < heap->watched_call;
  if (object->flags & OBJECT_SHARES_PROPERTIES) reallocate(heap, object, object->property_capacity);
}

static Property *writable(Heap *heap, Object *object, const Property *property) {
  ptrdiff_t position = property - object->properties;
  unshare(heap, object);
  return &object->properties[position];
}

static Property *append(Heap *heap, Object *object, uint32_t key) {
  unshare(heap, object);
  if (object->property_count == object->property_capacity) {
    uint32_t capacity = 4;
    while (capacity <= object->property_count) capacity *= 2;
    reallocate(heap, object, capacity);
  }
  Property *property = &object->properties[object->property_count++];
  *property = (Property){.key = key};
  object->key_bits |= key_bit(key);
  if (object->property_capacity > LINEAR_CAPACITY) *probe(object, key) = object->property_count;
  return property;
}

static Property *find_or_append(Heap *heap, Object *object, uint32_t key) {
  const Property *existing = object_find(object, key);
  return existing ? writable(heap, object, existing) : append(heap, object, key);
}

static void set_attributes(Heap *heap, Property *property, Attributes attributes) {
  property->attributes = attributes;
  if (property->is_accessor || (attributes & ATTRIBUTE_READ_ONLY))
    heap->keys.items[property->key].is_guarded = true;
}

static StoredValue classify(const Heap *heap, Value value) {
  if (is_smi(resolved(value))) return is_target_smi(heap, resolved(value)) ? STORED_SMI : STORED_DOUBLE;
  Types types = types_of(value);
  if (types == TYPE_SMI) return STORED_SMI;
  if (types == TYPE_DOUBLE) return STORED_DOUBLE;
  return types == TYPE_UNDEFINED ? STORED_UNDEFINED : types == TYPE_NULL ? STORED_NULL : STORED_OTHER;
}

static void store(Heap *heap, Object *object, Property *property, Value value) {
  property->value = value;
  value_publish(heap, value);
  if (property->owner == 0 || heap->is_speculative) return;
  Representation stored = heap->is_storing_box ? REPRESENTATION_DOUBLE : representation_of(heap, value);
  if (representation_join(property->representation, stored) == property->representation) return;
  MapId owner = {property->owner};
  Representation from = map_field_representation(heap->maps, owner);
  FieldChange change = map_store_field(heap->maps, owner, stored);
  property->representation = representation_join(from, stored);
  if (change == FIELD_UNCHANGED) return;
  record_field_event(heap->recorder, (FieldEvent){.owner = owner,
                                                  .key = property->key,
                                                  .change = change,
                                                  .from = from,
                                                  .to = map_field_representation(heap->maps, owner),
                                                  .value = classify(heap, value),
                                                  .flags = object_step_flags(heap, object)});
  if (change == FIELD_DEPRECATED) {
    object_transition(heap, object, map_after_deprecation(heap->maps, object->map, owner), STEP_RECONFIGURE,
                      property->key);
    if (map_is_dictionary(heap->maps, object->map)) object_find_owners(heap, object);
  }
}

// An object that had copied the property, or hidden it, would miss the change.
static void note_prototype_change(Heap *heap, const Object *object, uint32_t key) {
  if (object->flags & OBJECT_PROTOTYPE) record_reliance(heap->recorder, NONE, key, RELIES_ON_PROTOTYPE);
}

static bool may_have_heirs(const Heap *heap, const Object *object) {
  return object->flags & OBJECT_HAS_HEIRS || (heap->epoch != 0 && !(object->flags & OBJECT_FLEETING));
}

static uint32_t held_in(const Heap *heap, Value value) {
  if (is_nullish(value)) return is_undefined(value) && !heap->is_speculative ? HELD_UNDEFINED : 0;
  if (is_unknown(value)) return as_unknown(value)->types & TYPE_FUNCTION ? HELD_FOREIGN : HELD_DATA;
  if (is_kind(value, OBJECT_FUNCTION)) return HELD_FUNCTION;
  return is_object(value) && as_object(value)->flags & (OBJECT_SUPPLIED | OBJECT_INPUT) ? HELD_FOREIGN
                                                                                        : HELD_DATA;
}

void object_overwrite(Heap *heap, Object *object, const Property *property, Value value) {
  if (!value_is(property->value, value)) note_prototype_change(heap, object, property->key);
  Property *target = writable(heap, object, property);
  // Caches hold a prototype's methods as constants; its other values they load afresh.
  if (object->looked_through && is_kind(target->value, OBJECT_FUNCTION) && !value_is(target->value, value)) {
    object_note_reshaped(heap, object, target->key, true);
  }
  if (heap->epoch == 0 && target->owner && !value_is(target->value, value))
    map_note_overwrite(heap->maps, (MapId){target->owner});
  store(heap, object, target, value);
}

static StoreKind store_kind(StepKind how) {
  if (how == STEP_NAMED_STORE) return STORE_NAMED;
  return how == STEP_KEYED_STORE || how == STEP_ASSIGN ? STORE_KEYED : STORE_DEFINE;
}

static void follow_transition(Heap *heap, Object *object, Property *property, StepKind how, StepMemo *memo,
                              uint64_t identity) {
  KeyId key = {property->key};
  MapId map = map_add_field(heap->maps, object->map, key, property->attributes, store_kind(how));
  if (map_equal(map, object->map)) return;
  uint32_t known_steps = heap->facts->steps.count;
  object_transition(heap, object, map, how, key.index);
  if (object->step >= known_steps && is_object(chain_holder(object->prototype, key.index)))
    record_step_flags(heap->recorder, object->step, STEP_SHADOWS);
  property->owner = map_field_owner(heap->maps, map, key).index;
  if (property->owner != map.index) return;
  property->representation = map_field_representation(heap->maps, map);
  bool is_steady = memo->identity == identity && memo->step == object->step;
  *memo = (StepMemo){identity, object->step, is_steady, property->representation};
}

static void add(Heap *heap, Object *object, uint32_t key, Value value, Attributes attributes, StepKind how) {
  if (key_info(heap, key)->is_invented) {
    object_install(heap, object, key, value, attributes);
    value_publish(heap, value);
    object_add_flags(heap, object, OBJECT_UNSURE);
    return;
  }
  object_note_reshaped(heap, object, key, false);
  if (may_have_heirs(heap, object)) note_prototype_change(heap, object, key);
  if (object->flags & OBJECT_PROTOTYPE) record_reliance(heap->recorder, NONE, key, RELIES_ON_SHARING);
  Property *property = append(heap, object, key);
  set_attributes(heap, property, attributes);
  uint32_t before = object->step,
           manner = (object_step_flags(heap, object) | heap->cursor.step_flags) << 12 | attributes << 8 | how;
  uint64_t identity = ~hash_mix(table_pair(before, heap->cursor.instruction), table_pair(key, manner));
  StepMemo *memo = record_find_memo(heap->recorder, before, identity);
  // Episodes take the short cut. Start-up does not, as the model's exact state depends on every transition.
  if (heap->epoch != 0 && memo->identity == identity && memo->is_steady) {
    object->step = memo->step;
    object->map = record_repeat(heap->recorder, memo->step);
    property->owner = object->map.index;
    property->representation = memo->representation;
  } else {
    follow_transition(heap, object, property, how, memo, identity);
  }
  if (object->step != before)
    record_stored(heap->recorder, object->step, held_in(heap, value),
                  is_string(value) ? as_string(value)->key - 1U : NONE);
  store(heap, object, property, value);
  if (memo->identity == identity) memo->representation = property->representation;
}

static void find_owners(Heap *heap, Object *object, uint32_t changed_key) {
  unshare(heap, object);
  bool is_fast = !map_is_dictionary(heap->maps, object->map);
  for (uint32_t i = 0; i < object->property_count; i++) {
    Property *property = &object->properties[i];
    if (property->is_accessor && property->key != changed_key) continue;
    property->representation = REPRESENTATION_NONE;
    property->owner = is_fast ? map_field_owner(heap->maps, object->map, (KeyId){property->key}).index : 0;
  }
}

void object_find_owners(Heap *heap, Object *object) { find_owners(heap, object, NONE); }

static void reshape(Heap *heap, Object *object, MapId map, StepKind kind, uint32_t key) {
  object_note_reshaped(heap, object, key, false);
  if (map_equal(map, object->map)) return;
  object_transition(heap, object, map, kind, key);
  find_owners(heap, object, key);
}

void object_normalise(Heap *heap, Object *object, StepKind kind, uint32_t key) {
  reshape(heap, object, map_normalise(heap->maps, object->map), kind, key);
}

void object_migrate_accessors(Heap *heap, Object *object) {
  MapId map = map_migrate(heap->maps, object->map, object->checked_at - 1);
  object->checked_at = map_table_moment(heap->maps) + 1;
  if (!map_equal(map, object->map)) reshape(heap, object, map, STEP_RECONFIGURE, NONE);
}

// Installed and invented properties are in no map's list.
static bool is_in_map(const Heap *heap, const Object *object, const Property *property) {
  return property->is_accessor || map_field_owner(heap->maps, object->map, (KeyId){property->key}).index != 0;
}

void object_define(Heap *heap, Object *object, uint32_t key, Value value, Attributes attributes,
                   StepKind how) {
  value = resolved(value);
  object_migrate(heap, object);
  const Property *existing = object_find(object, key);
  if (!existing) {
    add(heap, object, key, value, attributes, how);
    return;
  }
  Property *property = writable(heap, object, existing);
  if ((property->is_accessor || property->attributes != attributes) && is_in_map(heap, object, property)) {
    reshape(heap, object, map_reconfigure(heap->maps, object->map, (KeyId){key}, attributes),
            STEP_RECONFIGURE, key);
  }
  if (property->is_accessor) property->value = UNDEFINED;
  property->is_accessor = false;
  set_attributes(heap, property, attributes);
  object_overwrite(heap, object, property, value);
}

static void put_accessor(Heap *heap, Object *object, uint32_t key, Accessor *accessor,
                         Attributes attributes) {
  Property *property = find_or_append(heap, object, key);
  Accessor previous = property->is_accessor ? *property_accessor(property) : (Accessor){UNDEFINED, UNDEFINED};
  if (is_hole(accessor->getter)) accessor->getter = previous.getter;
  if (is_hole(accessor->setter)) accessor->setter = previous.setter;
  Value pair = tagged(TAG_CELL, (uintptr_t)arena_copy(heap->arena, accessor, sizeof *accessor));
  *property = (Property){.value = pair, .key = key, .is_accessor = true};
  set_attributes(heap, property, attributes);
}

static ObjectId function_id(Heap *heap, Value function) {
  return is_object(function) ? object_id(heap, as_object(function)) : NO_OBJECT;
}

void object_define_accessor(Heap *heap, Object *object, uint32_t key, Accessor accessor,
                            Attributes attributes) {
  object_migrate(heap, object);
  if (may_have_heirs(heap, object)) note_prototype_change(heap, object, key);
  put_accessor(heap, object, key, &accessor, attributes);
  object->checked_at = map_table_moment(heap->maps) + 1;
  if (key_info(heap, key)->is_invented) return;
  MapId map = map_define_accessor(heap->maps, object->map, (KeyId){key}, attributes,
                                  function_id(heap, accessor.getter), function_id(heap, accessor.setter));
  reshape(heap, object, map, STEP_ACCESSOR, key);
}

void object_install(Heap *heap, Object *object, uint32_t key, Value value, Attributes attributes) {
  Property *property = find_or_append(heap, object, key);
  *property = (Property){.value = value, .key = key};
  set_attributes(heap, property, attributes);
}

void object_reveal(Heap *heap, Object *object, uint32_t key, Value value, Attributes attributes) {
  uint32_t changes = heap->older_changes;
  object_install(heap, object, key, value, attributes);
  heap->older_changes = changes;
}

void object_install_accessor(Heap *heap, Object *object, uint32_t key, Accessor accessor) {
  put_accessor(heap, object, key, &accessor, ATTRIBUTE_DONT_ENUM);
}

void object_take_properties(Heap *heap, Object *object, const Object *original) {
  for (uint32_t i = 0; i < original->property_count; i++)
    *append(heap, object, original->properties[i].key) = original->properties[i];
}

bool object_delete(Heap *heap, Object *object, uint32_t key) {
  const Property *existing = object_find(object, key);
  if (!existing) return true;
  if (existing->attributes & ATTRIBUTE_DONT_DELETE) return false;
  note_prototype_change(heap, object, key);
  Property *property = writable(heap, object, existing);
  bool is_listed = is_in_map(heap, object, property);
  Property *end = object->properties + --object->property_count;
  memmove(property, property + 1, (size_t)(end - property) * sizeof *property);
  reindex(object);
  if (key_info(heap, key)->is_invented) return true;
  MapId map =
      is_listed ? map_delete(heap->maps, object->map, (KeyId){key}) : map_normalise(heap->maps, object->map);
  // It would make the dictionary if the `delete` before it did not. The object's history stays as it is.
  if (map_equal(map, object->map) && heap->facts->steps.items[object->step].kind == STEP_DELETE)
    record_step(heap->recorder, object->step, STEP_DELETE, 0, map, key);
  reshape(heap, object, map, STEP_DELETE, key);
  return true;
}

void object_note_enumeration(Heap *heap, const Object *object) {
  // No episode may depend on what another left behind.
  if (heap->epoch == 0) map_note_enumeration(heap->maps, object->map);
}

static Attributes locked_attributes(const Heap *heap, const Property *property, Integrity level) {
  if (level < INTEGRITY_SEALED || key_info(heap, property->key)->is_private) return property->attributes;
  bool is_frozen = level == INTEGRITY_FROZEN && !property->is_accessor;
  return property->attributes | ATTRIBUTE_DONT_DELETE | (is_frozen ? ATTRIBUTE_READ_ONLY : 0);
}

// An object that cannot grow may have a higher level than it was given, for lack of anything to lock.
static bool has_integrity(const Heap *heap, const Object *object, Integrity level) {
  if (level <= object->integrity) return true;
  if (object->integrity == INTEGRITY_OPEN || object->used > 0) return false;
  if (object->kind == OBJECT_ARRAY && level == INTEGRITY_FROZEN &&
      target_traits(heap->facts->target)->freezing_locks_length)
    return false;
  for (uint32_t i = 0; i < object->property_count; i++) {
    const Property *property = &object->properties[i];
    if (locked_attributes(heap, property, level) != property->attributes) return false;
  }
  return true;
}

void object_set_integrity(Heap *heap, Object *object, Integrity level) {
  // A store is now refused for a key that it lacks; if it is frozen, for every key, though not a `delete`.
  record_reliance(heap->recorder, object->step, NONE,
                  level == INTEGRITY_FROZEN ? RELIES_ON_DELETE : RELIES_ON_TEST);
  if (has_integrity(heap, object, level)) return;
  object_migrate(heap, object);
  unshare(heap, object);
  object->integrity = (uint8_t)level;
  for (uint32_t i = 0; i < object->property_count; i++) {
    set_attributes(heap, &object->properties[i], locked_attributes(heap, &object->properties[i], level));
  }
  object_transition(heap, object, map_set_integrity(heap->maps, object->map, level), STEP_INTEGRITY, NONE);
  object_find_owners(heap, object);
  object->elements_kind = (uint8_t)heap->facts->steps.items[object->step].elements;
}
