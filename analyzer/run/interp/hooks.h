// What the language leaves open, and the interpreter asks of its policy: how a test of an unknown falls, when
// a path is overruled, and how long code may run.
#pragma once
#include "ir/ir.h"
#include "run/interp/event_loop.h"

typedef struct Frame Frame;
typedef struct Module Module;
typedef struct Loop Loop;

// About an unknown value.
typedef enum {
  QUESTION_HAS_TYPE,
  QUESTION_EQUALS_CONSTANT,
  QUESTION_EQUALS_OBJECT,
  QUESTION_EQUALS_CASE, // Of a `switch`.
  QUESTION_IS_LESS,
  QUESTION_IS_INSTANCE,
  QUESTION_IS_STRING,     // Rather than an array, where both have the method that is called.
  QUESTION_PASSES_TEST,   // A string or number starts with something, matches, or is finite.
  QUESTION_MATCHES_AGAIN, // A pattern that matches anything, such as /\s*/, further on in the text.
  QUESTION_IS_VALID_NUMBER,
  QUESTION_IS_FOUND,       // In a list or a collection that may hold it.
  QUESTION_HAS_BRAND,      // A builtin's method accepts it, where a program tries that to learn its class.
  QUESTION_HAS_RARE_BRAND, // The same for a test of `util.types`.
  QUESTION_STREAM_ENDS,
} Question;

typedef struct {
  bool (*decide)(Vm *vm, Question question, uint64_t seed);
  // Whether it is neither `undefined` nor `null`. With `is_negated`, the test under way asks the opposite.
  bool (*is_present)(Vm *vm, const Unknown *unknown, bool is_negated);
  bool (*equals)(Vm *vm, Question question, const Unknown *unknown, uint64_t seed);
  uint32_t (*choose)(Vm *vm, uint64_t seed, uint32_t count);
  uint64_t (*fresh_seed)(Vm *vm, uint64_t purpose);
  double (*random)(Vm *vm); // `Math.random()`
} Coins;

typedef struct {
  // A known key to use in place of an unknown one.
  Key (*key)(Vm *vm, Object *object, Key unknown, bool is_store);
  // The key of `object` that an invented name stands for, or the name itself.
  Key (*meaning)(Vm *vm, const Object *object, Key invented, bool is_store);
  // `source` is copied over `target`, and may replace some of its values.
  void (*options)(Vm *vm, Object *target, Unknown *source);
} Guesses;

typedef enum {
  ERROR_THROWN,  // By a `throw`.
  ERROR_FAILED,  // By an operation, such as a read from `undefined`.
  ERROR_REFUSED, // By a store or a `delete` that the object does not allow.
} ErrorKind;

typedef struct {
  // Whether the jump is taken, given what its test says.
  bool (*branch)(Vm *vm, const Frame *frame, const Instr *jump, bool is_taken);
  // Whether the path goes on as if there had been no error.
  bool (*passes_error)(Vm *vm, ErrorKind kind);
  // Makes a call, by call_unchecked, after which an episode can only throw.
  Value (*call_before_throw)(Vm *vm, Frame *frame, const Instr *instr);
} Forcing;

typedef struct {
  bool (*tick)(Vm *vm, uint32_t steps);
  // Runs a module's body, by module_evaluate.
  void (*run_module)(Vm *vm, Module *module);
  bool (*ends_loop)(Vm *vm, Loop *loop);
  bool (*ends_recursion)(Vm *vm, const Frame *call);
  // With no `job`, whether the whole event loop ends.
  bool (*ends_job)(Vm *vm, const Job *job);
  // The named limit has left work undone.
  void (*cut_off)(Vm *vm, const char *limit);
} Budgets;

typedef struct {
  Coins coins;
  Guesses guesses;
  Forcing forcing;
  Budgets budgets;
  // Or NULL. It sees each store to a property, and each computed result before that is written; it gives the
  // result to go on with, and may throw.
  Value (*observe)(Vm *vm, const Frame *frame, const Instr *instr, Value result);
} Hooks;
