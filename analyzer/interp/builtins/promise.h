// Promises. Reactions wait in a queue, in the language's order, until the running code has finished or an
// `await` needs their result.
#pragma once
#include "interp/vm.h"

Object *promise_new(Vm *vm);
// Both do nothing to a promise that is settled. Resolving follows a thenable.
void promise_resolve(Vm *vm, Object *promise, Value value);
void promise_reject(Vm *vm, Object *promise, Value reason);
// Calls one of the handlers once `value` has settled, and resolves `derived` with the result, unless it is
// NULL.
void promise_react(Vm *vm, Value value, Value on_fulfilled, Value on_rejected, Object *derived);

void install_promise_combinators(Vm *vm, Object *constructor);
