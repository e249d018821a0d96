// structuredClone.
#include "run/builtins/collections/collection.h"
#include "run/builtins/objects.h"

enum { MAX_CLONE_DEPTH = 200 };

typedef struct {
  Vm *vm;
  Dict *copies;
  uint32_t depth;
} Cloner;

static Value clone_value(Cloner *cloner, Value value);

static void clone_properties(Cloner *cloner, Object *source, Object *copy) {
  Vm *vm = cloner->vm;
  record_copy(vm->heap.recorder, source->step, copy->step);
  KeyVec keys = vm_own_keys(vm, source, 0);
  for (uint32_t i = 0; i < keys.count && vm_tick(vm, 1); i++) {
    Value value = clone_value(cloner, vm_get(vm, object_value(source), keys.items[i]));
    vm_define(vm, copy, keys.items[i], value, STEP_DEFINE);
  }
}

static void clone_entries(Cloner *cloner, const Object *source, Object *copy) {
  for (uint32_t i = 0; i < source->dict->count && vm_tick(cloner->vm, 1); i++) {
    DictEntry entry = source->dict->entries[i];
    if (is_hole(entry.key)) continue;
    Value key = clone_value(cloner, entry.key);
    collection_put(cloner->vm, copy, key, clone_value(cloner, entry.value));
  }
}

// NULL for a kind whose constructor makes the copy.
static Object *start_copy(Vm *vm, const Object *source) {
  switch (source->kind) {
    case OBJECT_PLAIN: return vm_new_object(vm, 0, STEP_BUILTIN);
    case OBJECT_MAP:
    case OBJECT_SET: return collection_new(vm, (ObjectKind)source->kind);
    case OBJECT_ARRAY: {
      Object *array = vm_new_array(vm, NULL, 0, HOLEY_ELEMENTS);
      array->length = array->backing_capacity = source->length;
      return array;
    }
    default: return NULL;
  }
}

static Value clone_object(Cloner *cloner, Value value) {
  Vm *vm = cloner->vm;
  Object *source = as_object(value);
  Object *copy = start_copy(vm, source);
  if (!copy) {
    if (source->kind != OBJECT_DATE && source->kind != OBJECT_REGEXP && source->kind != OBJECT_TYPED_ARRAY) {
      return unknown_new(&vm->heap, TYPE_OBJECT, vm_fresh_seed(vm, source->kind));
    }
    Value constructor = vm_get(vm, value, name_key(NAME_CONSTRUCTOR));
    return vm_construct(vm, constructor, constructor, &value, 1);
  }
  dict_set(&vm->heap, cloner->copies, value, object_value(copy));
  object_add_flags(&vm->heap, copy, source->flags & (OBJECT_OPEN | OBJECT_UNSURE));
  if (source->kind == OBJECT_MAP || source->kind == OBJECT_SET) {
    clone_entries(cloner, source, copy);
  } else {
    clone_properties(cloner, source, copy);
  }
  return object_value(copy);
}

static Value clone_value(Cloner *cloner, Value value) {
  Vm *vm = cloner->vm;
  value = resolved(value);
  if (is_symbol(value) || is_kind(value, OBJECT_FUNCTION)) return type_error(vm);
  if (!(types_of(value) & TYPE_REFERENCE)) return value;
  Value copy = dict_get(cloner->copies, value);
  if (!is_hole(copy)) return copy;
  if (is_unknown(value) || cloner->depth == MAX_CLONE_DEPTH) {
    return unknown_new(&vm->heap, types_of(value), vm_fresh_seed(vm, seed_of(&vm->heap, value)));
  }
  cloner->depth++;
  copy = clone_object(cloner, value);
  cloner->depth--;
  return copy;
}

static Value structured_clone(Vm *vm, const Call *call) {
  return clone_value(&(Cloner){vm, dict_new(&vm->heap), 0}, argument(call, 0));
}

void install_structured_clone(Vm *vm) {
  static const NativeMethod method = {"structuredClone", structured_clone, 1, 0};
  install_methods(vm, vm->intrinsics[INTRINSIC_GLOBAL], &method, 1);
}
