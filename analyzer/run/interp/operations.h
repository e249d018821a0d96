// Tells the recorder about keyed accesses, enumerations and copies, and what V8's way of doing them depends
// on.
#pragma once
#include "record/operations.h"
#include "run/interp/vm.h"

// Gives back `string`, which was just joined from parts.
Value note_built(Vm *vm, Value string);

// `target[given]`, and the same as a store.
Value keyed_get(Vm *vm, uint32_t site, Value target, Value given);
void keyed_set(Vm *vm, uint32_t site, Value target, Value given, Value value);
// `kind` is OPERATION_IN or OPERATION_HAS_OWN.
bool keyed_has(Vm *vm, OperationKind kind, Value target, Value given);

// `kind` is OPERATION_FOR_IN or OPERATION_KEYS, and `count` the keys that it gives.
void note_enumeration(Vm *vm, OperationKind kind, Value target, uint32_t count);
// A `for...in` over `target` gives its next key.
void note_next_key(Vm *vm, Value target);
// `target` is the object as it was before the copy, or NULL if the copy makes its own.
void note_copy(Vm *vm, OperationKind kind, const Object *target, Value source);
void note_definition(Vm *vm, Value target, Key key);
// An import is read from a module whose exports the re-export at `cause` has made a dictionary.
void note_getter_import(Vm *vm, Place cause);
// A loop or a method passes on an element.
void note_visit(Vm *vm, const Object *array);
