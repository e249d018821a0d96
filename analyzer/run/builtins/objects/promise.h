// Promises. Their reactions are jobs of the event loop.
#pragma once
#include "run/interp/vm.h"

Object *promise_new(Vm *vm);
// Both do nothing to a promise that is settled. Resolving follows a thenable.
void promise_resolve(Vm *vm, Object *promise, Value value);
void promise_reject(Vm *vm, Object *promise, Value reason);
// A function `(error, value)` that settles the promise.
Value promise_callback(Vm *vm, Object *promise);
// Calls one of the handlers once `value` has settled, and resolves `derived` with the result, unless it is
// NULL.
void promise_react(Vm *vm, Value value, Value on_fulfilled, Value on_rejected, Object *derived);
// Makes `job` a microtask once `value` has settled: at once, if it is no promise.
void promise_enqueue_after(Vm *vm, Value value, Job job);
// The async call that will settle a promise; NULL for any other value.
Waiter *promise_producer(Value value);
void promise_set_producer(Object *promise, Waiter *producer);

void install_promise_combinators(Vm *vm, Object *constructor);
