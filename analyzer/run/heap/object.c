// An object's birth, identity and history.
#include "run/heap/object.h"

#include "base/hash.h"

static uint32_t flags_of_kind(ObjectKind kind) {
  if (kind == OBJECT_ERROR) return STEP_ERROR_PATH;
  return kind == OBJECT_FUNCTION || kind == OBJECT_NAMESPACE ? STEP_EXPORTS : 0;
}

Object *object_new_at(Heap *heap, ObjectKind kind, Value prototype, uint32_t step) {
  Object *object = ARENA_NEW(heap->arena, Object);
  object->map = heap->facts->steps.items[step].map;
  object->step = step;
  object->epoch = heap->epoch;
  object->kind = (uint8_t)kind;
  object->elements_kind = (uint8_t)heap->facts->steps.items[step].elements;
  object->flags = heap->epoch ? OBJECT_FLEETING : 0;
  object->prototype = prototype;
  object->maker = heap->cursor.instruction;
  object->birth_depth = (uint16_t)heap->calls.depth;
  if (heap->calls.depth) object->birth_call = heap->calls.serials[heap->calls.depth - 1];
  return object;
}

Object *object_new(Heap *heap, ObjectKind kind, Value prototype, MapId root, StepKind creation) {
  uint32_t step = record_step(heap->recorder, NONE, creation, flags_of_kind(kind), root, NONE);
  return object_new_at(heap, kind, prototype, step);
}

Object *object_copy(Heap *heap, Object *original) {
  object_add_flags(heap, original, OBJECT_SHARES_PROPERTIES | OBJECT_SHARES_ELEMENTS);
  Object *copy = ARENA_NEW(heap->arena, Object);
  *copy = *original;
  copy->dict = NULL;
  return copy;
}

void *object_add_data(Heap *heap, Object *object, size_t size) {
  object_touch(heap, object);
  object->data_size = (uint8_t)size;
  object->data = arena_alloc(heap->arena, size);
  return object->data;
}

void object_save(Heap *heap, Object *object) {
  heap_save(heap, object, sizeof *object);
  if (object->data_size) heap_save(heap, object->data, object->data_size);
  object->epoch = heap->epoch;
  object->flags |= OBJECT_SHARES_PROPERTIES | OBJECT_SHARES_ELEMENTS;
}

// For what dates from start-up: the same place in memory is the same thing in every episode.
static uint32_t lasting_identity(Heap *heap, const Object *object) {
  return heap_identity_of(heap, hash_mix(LABEL_LASTING, arena_offset(&heap->lasting, object)));
}

ObjectId object_id(Heap *heap, Object *object) {
  if (object->id) return (ObjectId){object->id};
  uint32_t id =
      heap->epoch != 0 && !(object->flags & OBJECT_FLEETING)
          ? lasting_identity(heap, object)
          : heap_identity(heap, table_pair(object->kind, heap_instruction_label(heap, object->maker)));
  object_touch(heap, object);
  object->id = id;
  return (ObjectId){id};
}

void object_identify_builtin(Heap *heap, Object *object, const char *name) {
  object->id = heap_identity_of(heap, hash_mix(hash_string(name), heap->labels.count));
}

static bool is_being_built(const Heap *heap, const Object *object) {
  if (object->flags & OBJECT_CONSTRUCTING) return true;
  const CallStack *calls = &heap->calls;
  if ((object->flags & OBJECT_PUBLISHED) || object->birth_depth == 0 || object->birth_depth > calls->depth) {
    return false;
  }
  if (calls->serials[object->birth_depth - 1] != object->birth_call) return false;
  // A module's body is on the stack for as long as the program runs.
  return !(object->birth_call & CALL_IS_MODULE) || object->birth_depth == calls->depth;
}

uint32_t object_step_flags(const Heap *heap, const Object *object) {
  uint32_t flags = flags_of_kind(object->kind);
  if (object->flags & OBJECT_EXPORTS) flags |= STEP_EXPORTS;
  if (object->flags & OBJECT_CONSTRUCTING) flags |= STEP_CONSTRUCTING;
  if (is_being_built(heap, object)) return flags | STEP_BUILDING;
  return object->flags & OBJECT_PUBLISHED ? flags : flags | STEP_UNSHARED;
}

void object_transition(Heap *heap, Object *object, MapId map, StepKind kind, uint32_t key) {
  if (map_equal(map, object->map)) return;
  object_touch(heap, object);
  object->step = record_step(heap->recorder, object->step, kind, object_step_flags(heap, object), map, key);
  object->map = map;
}

void object_note_reshaped(Heap *heap, Object *object, uint32_t key, bool is_replacement) {
  if (object->looked_through == 0) return;
  record_prototype_event(heap->recorder, key, object->looked_through - 1, is_replacement);
  object_touch(heap, object);
  object->looked_through = 0;
}

ObjectId object_use_as_prototype(Heap *heap, Value prototype) {
  if (is_unknown(prototype)) return (ObjectId){heap_identity_of(heap, hash_mix(LABEL_UNKNOWN, 0))};
  if (!is_object(prototype)) return NO_OBJECT;
  Object *object = as_object(prototype);
  ObjectId id = object_id(heap, object);
  if (object->flags & OBJECT_PROTOTYPE) return id;
  uint32_t *map = heap_root_slot(heap, hash_mix(heap_label(heap, id), LABEL_PROTOTYPE_MAP));
  if (*map == NONE) *map = map_become_prototype(heap->maps, object->map).index;
  object_transition(heap, object, (MapId){*map}, STEP_BECOME_PROTOTYPE, NONE);
  object_add_flags(heap, object, OBJECT_PROTOTYPE);
  object_find_owners(heap, object);
  return id;
}

void object_set_prototype(Heap *heap, Object *object, Value prototype) {
  if (value_is(object->prototype, prototype) || object->integrity != INTEGRITY_OPEN) return;
  for (Value link = prototype; is_object(link); link = as_object(link)->prototype) {
    if (as_object(link) == object) return;
  }
  ObjectId id = object_use_as_prototype(heap, prototype);
  object_migrate(heap, object);
  object_note_reshaped(heap, object, NONE, false);
  object_touch(heap, object);
  object->prototype = prototype;
  object_transition(heap, object, map_set_prototype(heap->maps, object->map, id), STEP_SET_PROTOTYPE, NONE);
  object_find_owners(heap, object);
}
