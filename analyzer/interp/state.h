// The interpreter's state. Builtins use only `heap`, `intrinsics`, `traits` and `unwinding`.
#pragma once
#include "heap/object.h"
#include "interp/limits.h"
#include "interp/program.h"

typedef struct Vm Vm;
typedef struct Code Code;
typedef struct Frame Frame;
typedef struct Module Module;

typedef enum {
#define INTRINSIC(id, name, prototype) INTRINSIC_##id,
#include "interp/intrinsics.def"
#undef INTRINSIC
  INTRINSIC_COUNT
} Intrinsic;

typedef struct {
  Value self; // Resolved.
  const Value *arguments;
  uint32_t count;
  int variant;
  Value new_target; // Undefined unless called with `new`; the builtin then makes its own instance.
  Value bound;
  Object *callee;
} Call;

typedef Value Native(Vm *vm, const Call *call);

// The data of an OBJECT_FUNCTION: source code and what it captured, or a builtin.
typedef struct {
  Code *code;
  Native *native;
  Value bound;
  int variant;
  uint32_t name, length; // Of a builtin.
  Cell *captures[];
} Closure;

struct Vm {
  Heap heap;
  Object *intrinsics[INTRINSIC_COUNT];
  const TargetTraits *traits;
  bool unwinding;
};
