// Notes how the program depends on the keys that its objects have, which fixes must respect. Nothing here
// runs code or changes a path.
#pragma once
#include "run/interp/state.h"

// The keys of `value` are listed, in the way that `kind` says.
void rely_on_keys(Vm *vm, Value value, RelianceKind kind);
// `value` goes to code that the analysis cannot see, which may list its keys and those of all that it holds.
void rely_on_unseen_code(Vm *vm, Value value);
// The same for a function of the client's. An instance goes there as it would go to a caller: to be used by
// its interface.
void rely_on_client_code(Vm *vm, Value value);
// A constructor function is called without `new`, and would reset any field that it initialised.
void rely_on_rerun(Vm *vm, const Object *self);
// Whether the result of the running call of `callee` is only asked if its `length` is zero.
bool is_tested_for_emptiness(Vm *vm, const Object *callee);
