// The builtins that make, reshape or carry objects.
#include "run/builtins/objects.h"

#include "run/builtins/builtins.h"

void builtins_install_objects(Vm *vm) {
  install_object_class(vm);
  install_object_prototype(vm);
  install_function(vm);
  install_reflect(vm);
  install_iterators(vm);
  install_generators(vm);
  install_array(vm);
  install_collections(vm);
  install_set_algebra(vm);
  install_weak_references(vm);
  install_errors(vm);
  install_promise(vm);
  install_typed_arrays(vm);
  install_array_buffers(vm);
  install_structured_clone(vm);
}
