// Making objects, each from the root that V8 would give it.
#include "run/interp/machine.h"

MapId shared_root(Vm *vm, uint64_t label, ObjectId prototype, ElementsKind elements, const char *name) {
  uint32_t *slot = heap_root_slot(&vm->heap, label);
  if (*slot == NONE) {
    *slot = map_root_builtin(vm->heap.maps, prototype, elements).index;
    record_root_name(vm->heap.recorder, (MapId){*slot}, name);
  }
  return (MapId){*slot};
}

Place place_of_creation(const Vm *vm, Value value) {
  const Step *steps = vm->heap.facts->steps.items;
  return is_object(value) ? steps[steps[as_object(value)->step].creation].place : NOWHERE;
}

uint32_t private_history(Vm *vm, const char *name, Object *prototype) {
  Heap *heap = &vm->heap;
  MapId map =
      map_root_builtin(heap->maps, object_use_as_prototype(heap, object_value(prototype)), HOLEY_ELEMENTS);
  record_root_name(heap->recorder, map, name);
  return record_step(heap->recorder, NONE, STEP_BUILTIN, STEP_EXPORTS, map, NONE);
}

Object *install_object(Vm *vm, const char *name, Object *prototype) {
  if (!prototype) prototype = vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE];
  Object *object =
      object_new_at(&vm->heap, OBJECT_PLAIN, object_value(prototype), private_history(vm, name, prototype));
  object->flags |= OBJECT_BUILTIN;
  object_identify_builtin(&vm->heap, object, name);
  return object;
}

static uint32_t shared_history(Vm *vm, Intrinsic prototype, const char *name) {
  return private_history(vm, name, vm->intrinsics[prototype]);
}

void create_shared_histories(Vm *vm) {
  for (int i = 0; i < FUNCTION_MAP_KINDS; i++) {
    vm->function_steps[i] = shared_history(vm, INTRINSIC_FUNCTION_PROTOTYPE, "Function");
  }
  vm->string_step = shared_history(vm, INTRINSIC_STRING_PROTOTYPE, "string");
  vm->number_step = shared_history(vm, INTRINSIC_NUMBER_PROTOTYPE, "number");
  vm->boolean_step = shared_history(vm, INTRINSIC_BOOLEAN_PROTOTYPE, "boolean");
  vm->symbol_step = shared_history(vm, INTRINSIC_SYMBOL_PROTOTYPE, "symbol");
  Heap *heap = &vm->heap;
  for (uint32_t step = vm->string_step; step <= vm->symbol_step; step++)
    record_step_flags(heap->recorder, step, STEP_PRIMITIVE);
  MapId empty = map_root_array(heap->maps, PACKED_SMI_ELEMENTS);
  vm->empty_array_step = record_step(heap->recorder, NONE, STEP_BUILTIN, 0, empty, NONE);
  record_root_name(heap->recorder, empty, "Array");
}

Object *vm_new_object(Vm *vm, uint32_t key_count, StepKind creation) {
  Heap *heap = &vm->heap;
  MapId root =
      creation == STEP_PARSE
          ? map_root_json(heap->maps, key_count)
          : map_root_literal(heap->maps, key_count, heap_instruction_label(heap, heap->cursor.instruction));
  vm->ticks++;
  Object *object = object_new(heap, OBJECT_PLAIN, object_value(vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE]),
                              root, creation);
  object_reserve(heap, object, key_count);
  return object;
}

Object *vm_object_create(Vm *vm, Value prototype) {
  Heap *heap = &vm->heap;
  prototype = resolved(prototype);
  if (!is_object(prototype) && !is_unknown(prototype)) prototype = NULL_VALUE;
  ObjectId id = object_use_as_prototype(heap, prototype);
  Object *object =
      object_new(heap, OBJECT_PLAIN, prototype, map_root_create(heap->maps, id), STEP_OBJECT_CREATE);
  vm->ticks++;
  if (is_unknown(prototype)) object->flags |= OBJECT_UNSURE;
  if (!is_object(prototype) || id.index == OBJECT_PROTOTYPE_ID) return object;
  uint32_t root = record_root_of(heap->recorder, object->map);
  if (root == NONE) {
    root = record_root(heap->recorder, (Root){.map = object->map,
                                              .name = "Object.create",
                                              .definition = place_of_creation(vm, prototype),
                                              .prototype = NOWHERE});
  }
  record_step_root(heap->recorder, object->step, root);
  return object;
}

Object *vm_start_array(Vm *vm) {
  vm->ticks++;
  return object_new_at(&vm->heap, OBJECT_ARRAY, object_value(vm->intrinsics[INTRINSIC_ARRAY_PROTOTYPE]),
                       vm->empty_array_step);
}

Object *vm_new_array(Vm *vm, const Value *values, uint32_t count, ElementsKind at_least) {
  Object *array = vm_start_array(vm);
  for (uint32_t i = 0; i < count; i++) object_put_element(&vm->heap, array, i, values[i]);
  object_finish_array(&vm->heap, array, at_least, STEP_BUILTIN);
  return array;
}

Object *vm_new_builtin(Vm *vm, ObjectKind kind, Object *prototype, Value new_target, ElementsKind elements) {
  Heap *heap = &vm->heap;
  if (code_of(new_target)) {
    const Property *link = object_find(prototype, NAME_CONSTRUCTOR);
    Object *base = link && is_kind(link->value, OBJECT_FUNCTION) ? as_object(link->value) : NULL;
    return instance_new(vm, kind, base, as_object(new_target), elements);
  }
  ObjectId id = object_use_as_prototype(heap, object_value(prototype));
  const char *name = facts_root_name(heap->facts, prototype->map);
  MapId root =
      shared_root(vm, hash_mix(heap_label(heap, id), table_pair(kind + 1, elements)), id, elements, name);
  vm->ticks++;
  return object_new(heap, kind, object_value(prototype), root, STEP_BUILTIN);
}
