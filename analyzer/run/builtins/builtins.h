// What the interpreter needs from the builtins.
#pragma once
#include "run/interp/vm.h"

// Fill the intrinsics and the global object, in this order.
void builtins_install_objects(Vm *vm);    // Object, Array, Function, collections, promises, errors, ...
void builtins_install_primitives(Vm *vm); // String, RegExp, Number, Math, JSON, ...
void builtins_install_host(Vm *vm);       // What Node adds: process, timers, its modules.

// A promise that is fulfilled with `value`, or is `value` if that is a promise; or one that is rejected with
// it.
Value promise_settled(Vm *vm, Value value, bool rejected);
// `await value`, without leaving the stack: it runs the event loop until the promise settles. A rejection is
// thrown, and a promise that nothing settles gives an unknown.
Value promise_await(Vm *vm, Value value);

// A regular expression literal. It is compiled on first use.
Value regexp_literal(Vm *vm, String *source, String *flags);

// `JSON.parse` of a module's text.
Value json_module(Vm *vm, Text text);
