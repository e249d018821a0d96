// The interpreter, as a client of the program uses it. vm.h says what these functions do while unwinding.
#pragma once
#include "run/interp/code.h"

typedef enum {
#define INTRINSIC(id, name, prototype) INTRINSIC_##id,
#include "run/interp/intrinsics.def"
#undef INTRINSIC
  INTRINSIC_COUNT
} Intrinsic;

// How the interpreter tells the synthetic client what happens to its inputs. `context` is the client's own.
typedef struct {
  void *context;
  // `key` is about to be read from or stored to an input. The client may resolve the input to an object.
  void (*use)(void *context, Unknown *input, Key key);
  // The origin of the part of an input that is found under `key`.
  uint32_t (*part)(void *context, uint32_t origin, Key key);
  // An unknown has been found to inherit from `prototype`. The client may resolve it to such an object.
  void (*instance)(void *context, Unknown *unknown, Object *prototype);
  // An input has been called, and its arguments have left the program.
  void (*called)(void *context, const Unknown *input, Unknown *result);
  // A value has left the program.
  void (*escape)(void *context, Value value);
} ClientHooks;

Value vm_call(Vm *vm, Value callee, Value self, const Value *arguments, uint32_t count);
Value vm_construct(Vm *vm, Value callee, Value new_target, const Value *arguments, uint32_t count);
Value vm_get(Vm *vm, Value target, Key key);
// It charges for the round, so a loop on it needs no vm_tick.
bool vm_next(Vm *vm, Value iterator, Value *value);
// `await value`, without leaving the stack: it runs the event loop until the promise settles. A rejection is
// thrown, and a promise that nothing settles gives an unknown.
Value promise_await(Vm *vm, Value value);
// Ends any unwinding, and says whether there was one.
bool vm_recover(Vm *vm);
// The builtin types that have a method of this name, other than those that every object has.
Types opaque_types_with_method(const Vm *vm, Key key);
