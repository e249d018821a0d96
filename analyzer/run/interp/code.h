// Functions: their code, and the closures that programs see.
#pragma once
#include "run/heap/object.h"
#include "run/interp/program.h"

typedef struct Vm Vm;
typedef struct Code Code;
typedef struct Module Module;

// A function of the program, with what this run knows about it.
struct Code {
  const IrFunction *ir;
  // What each call or closure needs of `ir`, which would be one more cache miss away.
  const Instr *instructions;
  const IrCapture *captures;
  uint32_t flags, register_count, parameter_count, capture_count;

  Module *module;
  const Unit *unit;
  uint32_t function;          // In the facts.
  uint32_t first_instruction; // Its number across the program.
  uint64_t seed;              // From its name and those around it, so that moving it changes nothing.
  uint8_t *must_throw;  // For each instruction, whether every way on from it throws. See code_find_throws.
  uint8_t *is_guarded;  // For each instruction, whether an unresolved import decides that it runs; or NULL.
  IdVec throwing_calls; // Instructions that were seen to call a function that always throws.
  bool always_throws;
  bool has_new_throwing_calls; // `must_throw` does not know all of those yet.

  uint32_t active;          // Calls in progress.
  uint64_t entry_decisions; // The path's decisions when the outermost of them began.
  Value last_result;        // Stands in for a call that is cut, if `last_epoch` is this episode.
  uint32_t last_epoch;
  bool called_by_program;
  uint32_t instance_size; // The properties that its last instance had, when constructed.
  bool returns_object;    // It has been seen to, in place of `this`, when called with `new`.
  Object *first_closure;  // From start-up, or NULL.
};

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

static inline Closure *closure_of(const Object *function) {
  SANITIZER_ASSERT(function->kind == OBJECT_FUNCTION);
  return function->data;
}
static inline Code *code_of(Value value) {
  return is_kind(value, OBJECT_FUNCTION) ? closure_of(as_object(value))->code : NULL;
}

bool function_is_constructor(const Object *function);
Types types_of_declared(IrType type);
