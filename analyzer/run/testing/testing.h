// What the models of this folder share. Each model is a builtin function, so that it can be called as well as
// have members, as `test()` and `test.each` need.
#pragma once
#include "run/builtins/operations.h"
#include "run/interp/promise.h"
#include "run/testing/runner.h"

// How a body is called, and how it says that it is over. A promise that it returns is always waited for.
typedef enum {
  STYLE_DONE,    // Mocha and Jest: `(done)`, with the suite's context as `this`.
  STYLE_NODE,    // `(t, done)`.
  STYLE_CONTEXT, // Vitest, AVA and lab: `(t)`.
  STYLE_UVU,     // `(context)`, the suite's.
  STYLE_TAP,     // `(t)`, until `t.end()` or the last assertion of its plan.
  STYLE_LOOP,    // A benchmark's, called in a loop. It may instead yield the function to call.
  STYLE_PREPARE, // The same, but it may return that function.
  STYLE_DEFER,   // The same, but each call lasts until `deferred.resolve()`.
  STYLE_TIMED,   // A benchmark that has a loop of its own, and lasts until `b.end()`.
} Style;

typedef struct {
  Value function;
  Style style;
  const Value *arguments; // From a table or a macro.
  uint32_t count;
} Body;

typedef enum { BEFORE_ALL, BEFORE_EACH, AFTER_EACH, AFTER_ALL, HOOK_KINDS } HookKind;

typedef struct Suite Suite;
struct Suite {
  Suite *parent;
  const char *name; // With those around it.
  Value context;
  Vec(Body) hooks[HOOK_KINDS];
  uint32_t last_test; // Its index.
  bool is_entered, is_skipped;
  bool has_no_end; // It takes the tests that follow it, until another of its like begins.
};

typedef struct {
  TestCase test;
  Suite *suite;
  Body body;
  Object *promise; // Of a subtest: fulfilled once it has run.
} Declaration;

// A test or a hook that is running.
typedef struct {
  Runner *runner;
  Suite *suite; // For the hooks and subtests that it declares.
  Vec(Declaration) subtests;
  uint32_t subtests_run;
  uint32_t planned, assertions; // `planned` is NONE without a plan.
  bool awaits_end, awaits_promise;
  bool has_thrown, is_skipped;
} Activity;

// Models that are made once, on first use.
typedef enum {
  MODEL_GLOBALS,
  MODEL_IGNORED,
  MODEL_ASSERT,
  MODEL_EXPECT,
  MODEL_CHAI,
  MODEL_QUNIT,
  MODEL_MOCKER,
  MODEL_NODE_MOCKER,
  MODEL_CHAIN_PROTOTYPE,
  MODEL_MOCK_PROTOTYPE,
  MODEL_CONTEXT_PROTOTYPE,
  MODEL_DECLARER_PROTOTYPE,
  MODEL_COUNT
} ModelId;

struct Runner {
  Vm *vm;
  Vec(Declaration) cases;
  Suite *root, *suite; // The latter takes what is declared now.
  Activity *running;   // The innermost test, or NULL.
  Activity *innermost; // The same, or a hook.
  Value models[MODEL_COUNT];
  Values spies;      // Mocks that stand in for a method.
  Value set_timeout; // The platform's, whatever tests put in its place.
};

// model.c

static inline Value pointer_value(const void *pointer) { return tagged(TAG_CELL, (uintptr_t)pointer); }
static inline bool is_callable(Value value) { return is_kind(value, OBJECT_FUNCTION); }
// Call before changing the runner or a suite, so that the end of an episode undoes it.
#define SAVE(vm, pointer) heap_save(&(vm)->heap, (pointer), sizeof *(pointer))

// `prototype` may be undefined.
Value model_new(Vm *vm, Native *run, int variant, Value bound, Value prototype);
// One that does nothing when called, and has these methods.
Value model_with(Runner *runner, const NativeMethod *methods, size_t count);
Value model_once(Runner *runner, ModelId id, Value (*make)(Runner *runner));
// In these three, a name may be several, separated by spaces. Methods and getters are bound to the runner.
void model_set(Vm *vm, Value model, const char *names, Value value);
void model_add_methods(Runner *runner, Value model, const NativeMethod *methods, size_t count);
void model_add_getters(Runner *runner, Value model, const NativeMethod *getters, size_t count);
// Every name that the model lacks gives `answer`, which is how `expect(x).to.be.ok` needs no list of words.
// Returns the model.
Value model_answer_all(Vm *vm, Value model, Value answer);
// Every name that the model lacks gives an unknown. Returns the model.
Value model_leave_open(Vm *vm, Value model);
// What `value` is bound to, if it is a model that runs `run`; else undefined.
Value model_state(Value value, Native *run);
// It ignores its arguments, and is its own result and every member of itself.
Value model_ignored(Runner *runner);
// A known property of a known object; else undefined.
Value known_member(Vm *vm, Value object, const char *name);

Value native_nothing(Vm *vm, const Call *call);
Value native_self(Vm *vm, const Call *call);
Value native_first(Vm *vm, const Call *call);
Value native_ignored(Vm *vm, const Call *call);
// Calls the last function among its arguments.
Value native_call_now(Vm *vm, const Call *call);

// runner.c

// `name` may be any value; only a string or a function names it.
Suite *suite_new(Runner *runner, Suite *parent, Value name);
void suite_add_hook(Vm *vm, Suite *suite, HookKind kind, Body body);
// Within a running test, this adds a subtest, and gives a promise for its end.
Value runner_declare(Runner *runner, Suite *suite, Value name, Body body);

// declare.c

// `test` or `it`, with its modifiers and hooks. With no `suite`, it declares into the current one.
Value declarer_of_tests(Runner *runner, Style style, Suite *suite);
Value declarer_of_suites(Runner *runner);
// `describe`, `it`, `beforeEach` and their other names.
void add_declarers(Runner *runner, Value model, Style style);
// The last function among the arguments, or undefined.
Value last_function(const Call *call);

// context.c

// The `t` of a test. With no activity, that of a whole file.
Value context_new(Runner *runner, Activity *activity, Style style);
// Counts towards the plan of the test that `context` belongs to, if it is one.
void context_count_assertion(Value context);
// A test's `done`.
Value context_end_function(Activity *activity);
// The prototype of each suite's `this`.
Value context_of_suites(Runner *runner);

// assertions.c

Value assert_model(Runner *runner);
void note_comparison(Vm *vm, Value actual, Value expected);
// `throws`, `rejects` and the like.
void add_calling_assertions(Runner *runner, Value model);
Value expect_model(Runner *runner);
Value chai_model(Runner *runner);
Value hapi_code_model(Runner *runner);
// Gives every object `should`, and returns the model of that name.
Value should_model(Runner *runner);

// mocks.c

// What `jest`, `vi`, `sinon` and the `mock` of `node:test` offer.
Value mocker_model(Runner *runner);
Value node_mocker_model(Runner *runner);
// Puts back the methods that spies replaced, from the `first` on.
void mocks_restore(Runner *runner, uint32_t first);

// qunit.c

Value qunit_model(Runner *runner);

// clock.c

void add_fake_timers(Runner *runner, Value model);

// benchmarks.c

Value benchmark_js_model(Runner *runner);
Value tinybench_model(Runner *runner);
Value mitata_model(Runner *runner);
Value benny_model(Runner *runner);
Value nanobench_model(Runner *runner);
// `bench(name, body, options)`
Value bench_function(Runner *runner);

// modules.c: HOLE for a name that is not modelled.

Value testing_global(void *runner, Key key);
Value testing_module(void *runner, const char *specifier);
