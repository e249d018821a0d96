// The parts of builtins_install_objects.
#pragma once
#include "run/builtins/install.h"
#include "run/builtins/operations.h"

void install_object_class(Vm *vm);
void install_object_prototype(Vm *vm);
void install_reflect(Vm *vm);
void install_function(Vm *vm);
void install_iterators(Vm *vm);
void install_iterator_helpers(Vm *vm, Object *constructor);
void install_generators(Vm *vm);
void install_array(Vm *vm);
void install_collections(Vm *vm);
void install_set_algebra(Vm *vm);
void install_weak_references(Vm *vm);
void install_errors(Vm *vm);
void install_promise(Vm *vm);
void install_promise_combinators(Vm *vm, Object *constructor);
void install_typed_arrays(Vm *vm);
void install_array_buffers(Vm *vm);
void install_structured_clone(Vm *vm);

// Methods that arrays and typed arrays share. `resizable` adds those that only arrays have.
void install_array_changes(Vm *vm, Object *prototype, bool resizable);
void install_array_copies(Vm *vm, Object *prototype, bool resizable);
void install_array_visits(Vm *vm, Object *prototype);
void install_array_searches(Vm *vm, Object *prototype);
void install_array_sorts(Vm *vm, Object *prototype);
void install_array_iteration(Vm *vm, Object *prototype);
