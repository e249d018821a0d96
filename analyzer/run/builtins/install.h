// Putting builtins into the realm.
#pragma once
#include "run/interp/vm.h"

// A name such as "Symbol(Symbol.iterator)" is that well-known symbol. What is newer than the target is left
// out.
void install_methods(Vm *vm, Object *holder, const NativeMethod *methods, size_t count);
void install_getters(Vm *vm, Object *holder, const NativeMethod *getters, size_t count);
void install_value(Vm *vm, Object *holder, const char *name, Value value);

// A global constructor, linked with its prototype both ways.
Object *install_class(Vm *vm, const NativeMethod *constructor, Object *prototype);
