// Setting up a realm, and taking it down.
#include "run/interp/machine.h"
#include "run/interp/reliance.h"

static const struct {
  const char *name;
  Intrinsic prototype;
} intrinsics[] = {
#define INTRINSIC(id, name, prototype) {name, INTRINSIC_##prototype},
#include "run/interp/intrinsics.def"
#undef INTRINSIC
};

// These two have ids that the shape model was told beforehand.
static Object *fixed_prototype(Vm *vm, Value prototype, uint32_t id, const char *name) {
  Heap *heap = &vm->heap;
  ObjectId above = is_object(prototype) ? (ObjectId){as_object(prototype)->id} : NO_OBJECT;
  MapId map = map_become_prototype(heap->maps, map_root_builtin(heap->maps, above, HOLEY_ELEMENTS));
  record_root_name(heap->recorder, map, name);
  Object *object = object_new(heap, OBJECT_PLAIN, prototype, map, STEP_BUILTIN);
  object->id = id;
  object->flags |= OBJECT_BUILTIN | OBJECT_PROTOTYPE;
  return object;
}

static void create_intrinsics(Vm *vm) {
  Object *top = fixed_prototype(vm, NULL_VALUE, OBJECT_PROTOTYPE_ID, "Object.prototype");
  vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE] = top;
  vm->intrinsics[INTRINSIC_ARRAY_PROTOTYPE] =
      fixed_prototype(vm, object_value(top), ARRAY_PROTOTYPE_ID, "Array");
  for (int i = INTRINSIC_ARRAY_PROTOTYPE + 1; i < INTRINSIC_COUNT; i++) {
    vm->intrinsics[i] = install_object(vm, intrinsics[i].name, vm->intrinsics[intrinsics[i].prototype]);
  }
  vm->intrinsics[INTRINSIC_GLOBAL]->flags |= OBJECT_AMBIENT | OBJECT_EXPORTS;
}

void vm_init(Vm *vm) {
  Heap *heap = &vm->heap;
  vm->traits = target_traits(vm->program->target);
  vm->clock.value = smi_value(0);
  heap->calls.serials = ARENA_ARRAY(&heap->lasting, uint32_t, MAX_CALL_DEPTH);
  // Not from an arena, which would zero it: a small program touches few of these pages.
  vm->registers = malloc(MAX_REGISTERS * sizeof(Value));
  create_intrinsics(vm);
  create_shared_histories(vm);
  vm->library.install(vm);
  program_load(vm);
  vm->ticks = 0;
}

static Facts *complete(Vm *vm, Facts *facts) {
  record_finish(vm->heap.recorder, facts);
  program_describe_sites(vm, facts);
  facts->instructions = vm->instructions;
  return facts;
}

void vm_finish(Vm *vm) {
  reliances_settle(vm);
  complete(vm, vm->heap.facts);
}

Facts *vm_preview(Vm *vm) {
  Facts *copy = facts_copy(vm->heap.facts);
  reliances_preview(vm, copy);
  return complete(vm, copy);
}

Facts *vm_free(Vm *vm) {
  free(vm->registers);
  heap_free(&vm->heap);
  return vm->heap.facts;
}
