// Promises. Their reactions are jobs of the event loop.
#pragma once
#include "run/interp/vm.h"

typedef enum { PENDING, FULFILLED, REJECTED } PromiseState;

Object *promise_new(Vm *vm);
// Makes a new OBJECT_PROMISE pending.
Object *promise_start(Vm *vm, Object *promise);
// A promise that is fulfilled with `value`, or is `value` if that is a promise; or one that is rejected with
// it.
Value promise_settled(Vm *vm, Value value, bool rejected);
// Its `resolve` and `reject` functions.
void promise_make_resolvers(Vm *vm, Object *promise, Value resolvers[2]);
// Calls `executor` with those, and rejects the promise if it throws.
void promise_run_executor(Vm *vm, Object *promise, Value executor, Value self);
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
