// Small operations that many builtins share.
#pragma once
#include "run/interp/vm.h"

typedef Vec(Value) Values;

static inline Value type_error(Vm *vm) { return vm_fail(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE); }
static inline Value range_error(Vm *vm) { return vm_fail(vm, INTRINSIC_RANGE_ERROR_PROTOTYPE); }

// The arguments from `first` on.
static inline uint32_t rest_count(const Call *call, uint32_t first) {
  return call->count > first ? call->count - first : 0;
}
static inline const Value *rest_arguments(const Call *call, uint32_t first) {
  return call->count > first ? call->arguments + first : NULL;
}

// For a method called on the wrong kind of object: a TypeError, unless the receiver is unknown.
Value wrong_receiver(Vm *vm, const Call *call, Types result);
Value invoke_method(Vm *vm, Value target, const char *name, const Value *arguments, uint32_t count);
void install_bound_methods(Vm *vm, Object *holder, const NativeMethod *methods, size_t count, Value bound);
// A prototype with its `Symbol.toStringTag`.
Object *install_tagged(Vm *vm, const char *name, Object *prototype);
void install_tag(Vm *vm, Object *holder, const char *name);

// The instance that a builtin constructor is asked for, of its own class or a subclass.
Object *new_instance(Vm *vm, const Call *call, ObjectKind kind, ElementsKind elements);
// The data of a plain or host object, if its first member points to `brand`; else NULL.
void *branded_data(const Object *object, const void *brand);
Value new_pair(Vm *vm, Value first, Value second);
// `{ value, done }`
Value new_iterator_result(Vm *vm, Value value, bool done);
// Its `next` and `return` methods get `bound`. `close` may be NULL.
Value new_async_iterator(Vm *vm, Native *next, Native *close, Value bound);
void define_named(Vm *vm, Object *object, const char *name, Value value);

// ToIntegerOrInfinity. An unknown is settled on a number from `low` to `high`, as far as its bounds allow.
double settle_integer(Vm *vm, Value value, uint32_t low, uint32_t high);
// An index into `length` elements that may count from the end; `fallback` for undefined.
uint32_t settle_position(Vm *vm, Value value, uint32_t length, uint32_t fallback);

// SameValueZero, with unknowns compared by identity.
bool surely_same(Value left, Value right);

// A search in which nothing was surely the same, but an unknown may be.
enum { MAX_CANDIDATES = 32 };
typedef struct {
  Value wanted;
  uint32_t count;
  Value values[MAX_CANDIDATES];
  uint32_t positions[MAX_CANDIDATES];
} Candidates;

void candidates_offer(Vm *vm, Candidates *candidates, Value value, uint32_t position);
// The position of the one that is taken to match, or NONE. An unknown becomes the known value that it
// matched.
uint32_t candidates_settle(Vm *vm, const Candidates *candidates);

// Calls the callback of `groupBy` on each item, and gives a dictionary of arrays.
Dict *group_items(Vm *vm, const Call *call, bool by_property_key);
