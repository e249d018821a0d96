// The language's standard library.
#pragma once
#include "run/interp/promise.h"

// These fill the intrinsics and the global object, in this order.
void builtins_install_objects(Vm *vm);    // Object, Array, Function, collections, promises, errors, ...
void builtins_install_primitives(Vm *vm); // String, RegExp, Number, Math, JSON, ...

// A regular expression literal. It is compiled on first use.
Value regexp_literal(Vm *vm, String *source, String *flags);

// `JSON.parse` of a module's text.
Value json_module(Vm *vm, Text text);
