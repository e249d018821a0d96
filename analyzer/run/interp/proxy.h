// Proxies. One of a function is an OBJECT_FUNCTION, and any other an OBJECT_HOST. The results of traps are
// not checked against their target.
#pragma once
#include "run/interp/vm.h"

static inline bool is_proxy(Value value) { return is_object(value) && as_object(value)->is_proxy; }

// `handler` must be an object. NULL if the target is too long a chain of proxies.
Object *proxy_new(Vm *vm, Object *target, Value handler);
void proxy_revoke(Vm *vm, Value proxy);
Value proxy_target(Value proxy);
// What a chain of proxies stands for; any other value as it is.
Value proxy_unwrapped(Value value);

// Calls the trap with the target and `arguments`. HOLE if there is none, and the target is to be used.
Value proxy_trap(Vm *vm, Value proxy, const char *name, const Value *arguments, uint32_t count);
// The same with a key before the arguments, of which there are at most two.
Value proxy_key_trap(Vm *vm, Value proxy, const char *name, Key key, const Value *arguments, uint32_t count);

Value proxy_get(Vm *vm, Value proxy, Key key, Value receiver);
// False if it is refused.
bool proxy_set(Vm *vm, Value proxy, Key key, Value value, Value receiver, StepKind how);
bool proxy_has(Vm *vm, Value proxy, Key key, bool inherited);
bool proxy_delete(Vm *vm, Value proxy, Key key);
Value proxy_prototype(Vm *vm, Value proxy);
KeyVec proxy_own_keys(Vm *vm, Value proxy, uint32_t options);
