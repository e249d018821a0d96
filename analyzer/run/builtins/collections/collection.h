// Map, Set and their weak kinds. The entries are in `object->dict`; a set holds each key as its own value.
#pragma once
#include "run/interp/vm.h"

// An empty Map or Set of the realm's own class.
Object *collection_new(Vm *vm, ObjectKind kind);
// The value for `key`, or HOLE. Where unknowns take part, a match may be decided on.
Value collection_find(Vm *vm, Object *collection, Value key);
void collection_put(Vm *vm, Object *collection, Value key, Value value);
bool collection_is_weak(const Object *collection);
