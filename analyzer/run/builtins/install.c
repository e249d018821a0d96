#include "run/builtins/install.h"

#include "run/interp/machine.h"

static uint32_t key_named(Vm *vm, const char *name) {
  if (starts_with(name, "Symbol(")) {
    for (uint32_t id = 0; id < vm->heap.keys.count; id++) {
      if (key_info(&vm->heap, id)->is_symbol && strcmp(facts_key_text(vm->heap.facts, id), name) == 0)
        return id;
    }
  }
  return vm_key(vm, name).id;
}

static Object *builtin_function(Vm *vm, const NativeMethod *method) {
  Object *function = vm_new_native(vm, method, UNDEFINED);
  function->flags |= OBJECT_BUILTIN;
  return function;
}

// The first of the modelled versions of Node that has a builtin.
static long first_version(const Vm *vm, const Object *holder, const char *name) {
  static const struct {
    const char *name;
    long version;
  } additions[] = {
      {"groupBy", 22},    {"withResolvers", 22}, {"fromAsync", 22},      {"Iterator", 22},
      {"union", 22},      {"intersection", 22},  {"difference", 22},     {"symmetricDifference", 22},
      {"isSubsetOf", 22}, {"isSupersetOf", 22},  {"isDisjointFrom", 22}, {"try", 24},
      {"getFloat16", 24}, {"setFloat16", 24},    {"f16round", 24}};
  if (holder == vm->intrinsics[INTRINSIC_ITERATOR_PROTOTYPE])
    return strcmp(name, "next") == 0 || starts_with(name, "Symbol(") ? 0 : 22;
  for (size_t i = 0; i < COUNT_OF(additions); i++)
    if (*name == *additions[i].name && strcmp(name, additions[i].name) == 0) return additions[i].version;
  return 0;
}

void install_value(Vm *vm, Object *holder, const char *name, Value value) {
  long version = first_version(vm, holder, name);
  if (vm->traits->node_major && vm->traits->node_major < version) return;
  object_install(&vm->heap, holder, key_named(vm, name), value, ATTRIBUTE_DONT_ENUM);
}

void install_methods(Vm *vm, Object *holder, const NativeMethod *methods, size_t count) {
  for (size_t i = 0; i < count; i++) {
    install_value(vm, holder, methods[i].name, object_value(builtin_function(vm, &methods[i])));
  }
}

void install_getters(Vm *vm, Object *holder, const NativeMethod *getters, size_t count) {
  for (size_t i = 0; i < count; i++) {
    Accessor accessor = {object_value(builtin_function(vm, &getters[i])), UNDEFINED};
    object_install_accessor(&vm->heap, holder, key_named(vm, getters[i].name), accessor);
  }
}

Object *install_class(Vm *vm, const NativeMethod *constructor, Object *prototype) {
  Object *function = builtin_function(vm, constructor);
  function->step = private_history(vm, "Function", vm->intrinsics[INTRINSIC_FUNCTION_PROTOTYPE]);
  function->map = vm->heap.facts->steps.items[function->step].map;
  object_identify_builtin(&vm->heap, function, constructor->name);
  install_value(vm, function, "prototype", object_value(prototype));
  install_value(vm, prototype, "constructor", object_value(function));
  install_value(vm, vm->intrinsics[INTRINSIC_GLOBAL], constructor->name, object_value(function));
  return function;
}
