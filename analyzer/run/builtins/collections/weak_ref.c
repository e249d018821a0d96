// WeakRef and FinalizationRegistry. Nothing is ever collected.
#include "run/builtins/objects.h"

// The bound value is the private name under which a reference keeps its target.
static Value construct_weak_ref(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  Object *reference = new_instance(vm, call, OBJECT_HOST, HOLEY_ELEMENTS);
  object_install(&vm->heap, reference, as_symbol(call->bound), argument(call, 0), ATTRIBUTE_DONT_ENUM);
  value_publish(&vm->heap, argument(call, 0));
  return object_value(reference);
}

static Value weak_ref_deref(Vm *vm, const Call *call) {
  const Property *target =
      is_object(call->self) ? object_find(as_object(call->self), as_symbol(call->bound)) : NULL;
  return target ? resolved(target->value) : wrong_receiver(vm, call, TYPE_REFERENCE);
}

static Value construct_registry(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target)) return type_error(vm);
  vm_escape(vm, argument(call, 0));
  return object_value(new_instance(vm, call, OBJECT_HOST, HOLEY_ELEMENTS));
}

// The variant is the type of the result.
static Value registry_method(Vm *vm, const Call *call) {
  return call->variant == TYPE_UNDEFINED ? UNDEFINED : vm_unknown_result(vm, call, (Types)call->variant);
}

void install_weak_references(Vm *vm) {
  static const NativeMethod weak_ref = {"WeakRef", construct_weak_ref, 1, 0};
  static const NativeMethod deref = {"deref", weak_ref_deref, 0, 0};
  Value target_key = symbol_value(key_new_symbol(&vm->heap, text_of("#target"), true));
  Object *references = install_tagged(vm, "WeakRef", NULL);
  ((Closure *)install_class(vm, &weak_ref, references)->data)->bound = target_key;
  install_bound_methods(vm, references, &deref, 1, target_key);

  static const NativeMethod registry = {"FinalizationRegistry", construct_registry, 1, 0};
  static const NativeMethod methods[] = {
      {"register", registry_method, 2, TYPE_UNDEFINED},
      {"unregister", registry_method, 1, TYPE_BOOLEAN},
  };
  Object *registries = install_tagged(vm, "FinalizationRegistry", NULL);
  install_class(vm, &registry, registries);
  install_methods(vm, registries, methods, COUNT_OF(methods));
}
