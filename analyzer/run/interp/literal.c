// Object and array literals, class members, and copying by spread and rest.
#include "run/interp/machine.h"
#include "run/interp/operations.h"
#include "run/interp/reliance.h"

static Object *new_without_prototype(Vm *vm) {
  vm->ticks++;
  return object_new(&vm->heap, OBJECT_PLAIN, NULL_VALUE, map_root_create(vm->heap.maps, NO_OBJECT),
                    STEP_LITERAL);
}

Value literal_object(Vm *vm, const Instr *instr) {
  Object *object = instr->flags & IR_FLAG_NULL_PROTOTYPE ? new_without_prototype(vm)
                                                         : vm_new_object(vm, instr->b, STEP_LITERAL);
  if (instr->flags & IR_FLAG_SPARSE) object_set_elements_kind(&vm->heap, object, DICTIONARY_ELEMENTS);
  return object_value(object);
}

static bool is_among(Key key, const Key *keys, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (keys[i].kind == key.kind && keys[i].id == key.id) return true;
  }
  return false;
}

// What was read from an unknown so far is all that is known of it. The rest of the copy stays open.
static void copy_unknown(Vm *vm, Object *target, Value source) {
  if (vm_has_type(vm, source, TYPE_NULLISH)) return;
  object_add_flags(&vm->heap, target, OBJECT_OPEN | OBJECT_UNSURE);
  if (as_unknown(source)->origin != NONE) vm->hooks.guesses.options(vm, target, as_unknown(source));
}

static void copy_characters(Vm *vm, Object *target, Value string) {
  for (uint32_t i = 0; i < as_string(string)->length && vm_tick(vm, 1); i++)
    object_set_element(&vm->heap, target, i, vm_get(vm, string, index_key(i)));
}

// Notes the properties of the target that survive only because the source lacks them.
static void note_spared(Vm *vm, const Object *target, const Object *source) {
  enum { MOST_NOTED = 32 };
  if (source->flags & OBJECT_SUPPLIED) return;
  if (target->flags & OBJECT_OPEN || target->property_count > MOST_NOTED) {
    record_reliance(vm->heap.recorder, source->step, NONE, RELIES_ON_MERGE);
    return;
  }
  for (uint32_t i = 0; i < target->property_count; i++) {
    uint32_t key = target->properties[i].key;
    if (!object_find(source, key)) record_reliance(vm->heap.recorder, source->step, key, RELIES_ON_MERGE);
  }
}

// The same for those that it inherits, which any such key of the source would hide.
static void note_inherited(Vm *vm, const Object *target, const Object *source) {
  for (Value link = target->prototype; is_object(link) && !(as_object(link)->flags & OBJECT_BUILTIN);
       link = as_object(link)->prototype) {
    for (uint32_t i = 0; i < as_object(link)->property_count; i++)
      record_reliance(vm->heap.recorder, source->step, as_object(link)->properties[i].key, RELIES_ON_MERGE);
  }
}

static void copy_except(Vm *vm, Object *target, Value source, StepKind how, const Key *excluded,
                        uint32_t count) {
  source = opaque_use(vm, source, (Key){KEY_UNKNOWN, 0});
  if (is_unknown(source) && (types_of(source) & TYPE_REFERENCE)) copy_unknown(vm, target, source);
  if (is_string(source)) copy_characters(vm, target, source);
  if (!is_object(source)) return;
  Object *from = as_object(source);
  object_add_flags(&vm->heap, target, from->flags & (OBJECT_OPEN | OBJECT_AMBIENT));
  if (!is_guessed_options(vm, from)) {
    note_spared(vm, target, from);
    if (record_copy(vm->heap.recorder, from->step, target->step)) note_inherited(vm, target, from);
  }
  // Spread follows a fast source's map, where rest and `Object.assign` follow the language's order.
  bool follows_map = how != STEP_ASSIGN && !excluded && !map_is_dictionary(vm->heap.maps, from->map);
  KeyVec keys = vm_own_keys(vm, from, follows_map ? KEYS_SYMBOLS | KEYS_AS_ADDED : KEYS_SYMBOLS);
  for (uint32_t i = 0; i < keys.count && !vm->unwinding; i++) {
    if (is_among(keys.items[i], excluded, count)) continue;
    Value value = vm_get(vm, source, keys.items[i]);
    vm->heap.is_storing_box = is_smi(value) && object_has_double_field(&vm->heap, from, keys.items[i]);
    if (how == STEP_ASSIGN) {
      vm_set(vm, object_value(target), keys.items[i], value, how);
    } else {
      vm_define(vm, target, keys.items[i], value, how);
    }
    vm->heap.is_storing_box = false;
  }
}

void vm_copy_properties(Vm *vm, Object *target, Value source, StepKind how) {
  copy_except(vm, target, source, how, NULL, 0);
}

Value literal_clone(Vm *vm, const Instr *instr, Value source) {
  Heap *heap = &vm->heap;
  source = opaque_use(vm, source, (Key){KEY_UNKNOWN, 0});
  note_copy(vm, OPERATION_CLONE, NULL, source);
  Object *copy;
  if (instr->flags & IR_FLAG_NULL_PROTOTYPE) {
    copy = as_object(literal_object(vm, instr));
  } else {
    if (is_object(source)) object_migrate(heap, as_object(source));
    MapId original = is_object(source) ? as_object(source)->map : NO_MAP;
    uint32_t site = heap_instruction_label(heap, heap->cursor.instruction);
    MapId root = map_root_clone(heap->maps, original, site);
    // No episode may depend on what another taught the cache.
    if (!vm_in_episode(vm)) map_note_clone(heap->maps, original, site);
    copy = object_new(heap, OBJECT_PLAIN, object_value(vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE]), root,
                      STEP_CLONE);
    if (map_equal(root, original)) object_take_properties(heap, copy, as_object(source));
    vm->ticks++;
  }
  vm_copy_properties(vm, copy, source, STEP_COPIED_KEY);
  return object_value(copy);
}

Value literal_rest(Vm *vm, Value source, const Value *excluded, uint32_t count) {
  Key *keys = ARENA_ARRAY(vm->heap.arena, Key, count);
  for (uint32_t i = 0; i < count; i++) keys[i] = vm_to_key(vm, excluded[i]);
  Object *rest = vm_new_object(vm, 0, STEP_REST);
  copy_except(vm, rest, source, STEP_COPIED_KEY, keys, count);
  note_copy(vm, OPERATION_REST, NULL, source);
  return object_value(rest);
}

static void define_accessor(Vm *vm, const Instr *instr, Object *object, uint32_t key, Value function) {
  Heap *heap = &vm->heap;
  Accessor accessor = instr->flags & IR_FLAG_GETTER ? (Accessor){function, HOLE} : (Accessor){HOLE, function};
  if (instr->flags & IR_FLAG_MEMBER) {
    object_install_accessor(heap, object, key, accessor);
    return;
  }
  heap->cursor.step_flags = STEP_IN_LITERAL;
  object_define_accessor(heap, object, key, accessor, 0);
  heap->cursor.step_flags = 0;
}

void literal_define(Vm *vm, const Instr *instr, Value target, Key key, Value value) {
  Heap *heap = &vm->heap;
  target = resolved(target);
  if (!is_object(target)) {
    if (is_unknown(target)) opaque_set(vm, as_unknown(target), key, value);
    return;
  }
  if (key.kind == KEY_UNKNOWN) key = key_invent(heap, key.id);
  Object *object = as_object(target);
  if (instr->flags & (IR_FLAG_GETTER | IR_FLAG_SETTER)) {
    if (key.kind == KEY_NAME) define_accessor(vm, instr, object, key.id, value);
    if (key.kind == KEY_INDEX) object_keep_sparse(heap, object);
  } else if ((instr->flags & IR_FLAG_MEMBER) && key.kind == KEY_NAME) {
    object_install(heap, object, key.id, value, ATTRIBUTE_DONT_ENUM);
  } else {
    if (instr->marks & IR_MARK_DOWNLEVELLED) note_definition(vm, target, key);
    heap->cursor.step_flags = instr->flags & IR_FLAG_UNINITIALISED ? STEP_UNINITIALISED : 0;
    vm_define(vm, object, key, value, instr->flags & IR_FLAG_FIELD ? STEP_CLASS_FIELD : STEP_LITERAL_KEY);
    heap->cursor.step_flags = 0;
  }
}

void literal_prototype(Vm *vm, Value target, Value prototype) {
  prototype = resolved(prototype);
  if (!(types_of(prototype) & (TYPE_REFERENCE | TYPE_NULL))) return;
  vm->heap.cursor.step_flags = STEP_IN_LITERAL;
  object_set_prototype(&vm->heap, as_object(target), prototype);
  vm->heap.cursor.step_flags = 0;
}

void literal_push(Vm *vm, Object *array, Value value) {
  uint32_t capacity = backing_capacity_after_pushes(array->backing_capacity, array->length + 1);
  object_put_element(&vm->heap, array, array->length, value);
  array->backing_capacity = capacity;
}

// V8 copies a plain array's store as it is, and gathers any other iterable with no look at the values.
static ElementsKind leading_kind(Value iterable) {
  if (!is_object(iterable)) return is_string(iterable) ? PACKED_ELEMENTS : PACKED_SMI_ELEMENTS;
  const Object *source = as_object(iterable);
  bool has_holes = source->used < source->length && !(source->flags & OBJECT_OPEN);
  return is_plain_array(iterable) && elements_is_fast(source->elements_kind) && !has_holes
             ? source->elements_kind
             : PACKED_ELEMENTS;
}

static bool holds_doubles(Value iterable) {
  return is_kind(iterable, OBJECT_ARRAY) && as_object(iterable)->used > 0 &&
         elements_without_holes(as_object(iterable)->elements_kind) == PACKED_DOUBLE_ELEMENTS;
}

void literal_spread_array(Vm *vm, const Instr *instr, Object *array, Value iterable) {
  bool is_leading = instr->flags & IR_FLAG_LEADING;
  if (is_leading) array->elements_kind = (uint8_t)leading_kind(resolved(iterable));
  // What is read from an array of doubles is boxed, whole numbers too.
  if (!is_leading && holds_doubles(resolved(iterable)))
    array->elements_kind = (uint8_t)elements_join(array->elements_kind, PACKED_DOUBLE_ELEMENTS);
  Value iterator = vm_iterate(vm, iterable), value;
  while (vm_next(vm, iterator, &value)) literal_push(vm, array, value);
  if (is_leading) array->backing_capacity = array->length;
}

void literal_end_array(Vm *vm, const Instr *instr, Object *array) {
  object_finish_array(&vm->heap, array, array->elements_kind, STEP_ARRAY);
  if (instr->flags & IR_FLAG_FROZEN) object_set_integrity(&vm->heap, array, INTEGRITY_FROZEN);
}

Value arguments_object(Vm *vm, const Frame *frame) {
  Heap *heap = &vm->heap;
  const IrFunction *ir = frame->code->ir;
  bool is_strict = ir->flags & IR_FUNCTION_STRICT;
  // A default value unties the arguments from the parameters, as strict code does.
  is_strict |= ir->length < ir->parameters.count;
  ElementsKind elements =
      is_strict || ir->parameters.count == 0 ? PACKED_ELEMENTS : FAST_SLOPPY_ARGUMENTS_ELEMENTS;
  MapId root = shared_root(vm, table_pair(OP_ARGUMENTS, elements * 2 + is_strict),
                           (ObjectId){OBJECT_PROTOTYPE_ID}, elements, "Arguments");
  Value prototype = object_value(vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE]);
  Object *arguments = object_new(heap, OBJECT_ARGUMENTS, prototype, root, STEP_BUILTIN);
  for (uint32_t i = 0; i < frame->count; i++) object_put_element(heap, arguments, i, frame->arguments[i]);
  object_install(heap, arguments, NAME_LENGTH, smi_value((int32_t)frame->count), ATTRIBUTE_DONT_ENUM);
  const Property *iterator = object_find(vm->intrinsics[INTRINSIC_ARRAY_PROTOTYPE], SYMBOL_ITERATOR);
  if (iterator && !iterator->is_accessor)
    object_install(heap, arguments, SYMBOL_ITERATOR, iterator->value, ATTRIBUTE_DONT_ENUM);
  return object_value(arguments);
}
