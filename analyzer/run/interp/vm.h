// The interpreter, as builtins use it. It follows one path at a time, over exact
// objects and unknown values, and has no input or output of its own.
//
// An exception, or a budget that ends the path, sets `vm->unwinding`. From then on every function here does
// nothing and returns undefined or false, so a builtin need not check after each call: it only has to end its
// loops with vm_tick. Values that these functions take may be unknown; values that they return are resolved.
#pragma once
#include "run/heap/object.h"
#include "run/interp/state.h"

// Builtin functions.

// An argument, resolved; undefined if it is missing.
static inline Value argument(const Call *call, uint32_t index) {
  return index < call->count ? resolved(call->arguments[index]) : UNDEFINED;
}

typedef struct {
  const char *name;
  Native *run;
  uint8_t length;
  int variant; // Comes back in Call.variant, so that one function can serve several methods.
} NativeMethod;

// `bound` comes back in Call.bound; use an array for several values.
Object *vm_new_native(Vm *vm, const NativeMethod *method, Value bound);

static inline bool may_be_callable(Value value) { return (types_of(value) & TYPE_FUNCTION) != 0; }
// False if the call threw; `*result` is then the exception.
bool call_catching(Vm *vm, Value callee, Value self, const Value *arguments, uint32_t count, Value *result);

// Several values for a builtin's `bound` or an iterator's state. Programs never see them.
Value slots_new(Vm *vm, const Value *values, uint32_t count);
static inline Value slot_get(Value slots, uint32_t index) { return resolved(as_cell(slots)[index].value); }
static inline void slot_set(Vm *vm, Value slots, uint32_t index, Value value) {
  cell_set(&vm->heap, &as_cell(slots)[index], value);
}

Value new_bound_native(Vm *vm, Native *run, int variant, Value bound);

// Calls.

// As vm_call, for a callback that runs once for each element, which makes its code count as repeated.
Value vm_call_each(Vm *vm, Value callee, Value self, const Value *arguments, uint32_t count);
// A method or a `for...of` passes on an element. If the array once held only doubles, that counts as a read
// at the method's name, or at the loop. `array` may be NULL.
void access_visit(Vm *vm, const Object *array, Value element);
// Hands a value to code that the analysis cannot see, which may call it, or its methods, at any time and
// often.
void vm_escape(Vm *vm, Value value);
// The same, by storing it in an unknown.
void vm_escape_into(Vm *vm, const Unknown *holder, Value value);
// Whether a real client is running. Nothing is made up for it, so nothing escapes.
static inline bool vm_in_trial(const Vm *vm) { return !vm->client.escape; }

typedef enum { RESUME_NEXT, RESUME_THROW, RESUME_RETURN } Resume;
// Runs a generator up to its next `yield`. False once it has finished; `*result` is then what it returned.
bool vm_resume(Vm *vm, Object *generator, Resume how, Value sent, Value *result);

// Exceptions and budgets.

void vm_throw(Vm *vm, Value exception);
// Catches the exception under way, if there is one. Put vm_try before the call: what nothing would catch is
// passed over.
void vm_try(Vm *vm);
bool vm_catch(Vm *vm, Value *exception);
// The program did something that throws a TypeError, SyntaxError or RangeError. Where the analysis itself may
// be at fault, that is passed over, and the result is an unknown to go on with.
Value vm_fail(Vm *vm, Intrinsic error_prototype);
// Whether the running function would itself catch an error, as one does that tests a type by trying it.
bool vm_is_testing_brand(const Vm *vm);
// The TypeError for a receiver of the wrong class. In such a test it is never passed over.
Value vm_fail_brand(Vm *vm);
// Charges for `steps` rounds of a loop. False when the loop must end, because the path is unwinding or out of
// budget.
static inline bool vm_tick(Vm *vm, uint32_t steps) { return vm->hooks.budgets.tick(vm, steps); }

// Unknowns and decisions.

// The result of a builtin that cannot be computed. The same call on the same values gives the same decisions.
Value vm_unknown_result(Vm *vm, const Call *call, Types types);
uint64_t vm_call_seed(Vm *vm, const Call *call);
// A seed that differs at each use.
static inline uint64_t vm_fresh_seed(Vm *vm, uint64_t purpose) {
  return vm->hooks.coins.fresh_seed(vm, purpose);
}
// Settles something that depends on an unknown.
static inline bool vm_decide(Vm *vm, Question question, uint64_t seed) {
  return vm->hooks.coins.decide(vm, question, seed);
}
// The same for a choice below `count`.
static inline uint32_t vm_choose(Vm *vm, uint64_t seed, uint32_t count) {
  return vm->hooks.coins.choose(vm, seed, count);
}
bool vm_truthy(Vm *vm, Value value);
bool vm_same(Vm *vm, Value left, Value right); // `===`
// Whether the value has one of `types`. An unknown is narrowed to fit the answer.
bool vm_has_type(Vm *vm, Value value, Types types);
// An unknown that is about to be used as an array becomes one, of a few unknowns. Other values pass through.
Value vm_as_array(Vm *vm, Value value);
// An unknown whose keys are about to be listed becomes an object, with a few unknown properties. Others pass
// through.
Value vm_as_object(Vm *vm, Value value);

// Conversions. They may run `valueOf` and `toString`, and give an unknown of the right type for an unknown.

Value vm_to_number(Vm *vm, Value value);
Value vm_to_string(Vm *vm, Value value);
Key vm_to_key(Vm *vm, Value value);
// A string value; an unknown string if it is longer than MAX_STRING_LENGTH. Both charge for the length.
Value vm_string(Vm *vm, Text utf8);
Value vm_concat(Vm *vm, Value left, Value right);

static inline Key vm_key(Vm *vm, const char *name) { return key_from_text(&vm->heap, text_of(name)); }

// Properties, as the language sees them: through prototypes, accessors, primitives and unknowns.

// `how` is STEP_NAMED_STORE, STEP_KEYED_STORE or STEP_ASSIGN. A refused store is ignored.
void vm_set(Vm *vm, Value target, Key key, Value value, StepKind how);
// Creates an own, ordinary data property; `how` is any step that adds one.
void vm_define(Vm *vm, Object *object, Key key, Value value, StepKind how);
bool vm_has(Vm *vm, Value target, Key key);
bool vm_has_own(Vm *vm, Value target, Key key);
bool vm_delete(Vm *vm, Value target, Key key);
Value vm_prototype_of(Vm *vm, Value value);
bool vm_instance_of(Vm *vm, Value value, Value constructor);

enum {
  KEYS_HIDDEN = 1,
  KEYS_SYMBOLS = 2,
  KEYS_NO_STRINGS = 4,
  KEYS_AS_ADDED = 8, // Symbols stay among the strings.
};
typedef Vec(Key) KeyVec;
// Own keys in the language's order: by default the enumerable strings.
KeyVec vm_own_keys(Vm *vm, Object *object, uint32_t options);
// Copies own enumerable properties: by vm_set for STEP_ASSIGN, else by vm_define.
void vm_copy_properties(Vm *vm, Object *target, Value source, StepKind how);

// Creation, at the instruction that is running.

// `{}`, or a literal that is about to get `key_count` keys by vm_define.
Object *vm_new_object(Vm *vm, uint32_t key_count, StepKind creation);
// `Object.create(prototype)`.
Object *vm_object_create(Vm *vm, Value prototype);
// An empty array. Fill it with object_put_element, then call object_finish_array.
Object *vm_start_array(Vm *vm);
// A finished array of these values, in the narrowest kind from `at_least` on that holds them.
Object *vm_new_array(Vm *vm, const Value *values, uint32_t count, ElementsKind at_least);
// An instance of a builtin class. `new_target` may be undefined; a subclass gets its own root and prototype.
Object *vm_new_builtin(Vm *vm, ObjectKind kind, Object *prototype, Value new_target, ElementsKind elements);

// An empty object of the realm, with a map of its own: a prototype, or a namespace such as Math.
// `name` must be a constant. A NULL `prototype` is Object.prototype.
Object *install_object(Vm *vm, const char *name, Object *prototype);
// The first step of an object with a map of its own.
uint32_t private_history(Vm *vm, const char *name, Object *prototype);

// Iteration.

typedef enum { ITERATE_VALUES, ITERATE_KEYS, ITERATE_ENTRIES } IterationPart;

// Gives the next value, or returns false. It may change `*state`, which is saved for undoing.
typedef struct IteratorState IteratorState;
typedef bool IteratorStep(Vm *vm, IteratorState *state, Value *value);

// The data of an OBJECT_ITERATOR.
struct IteratorState {
  IteratorStep *step;
  Value source, extra;
  uint32_t position;
  int variant;
};

Value vm_new_iterator(Vm *vm, Object *prototype, IteratorState state);
// An iterator over any iterable, for vm_next. An unknown is taken for an array.
Value vm_iterate(Vm *vm, Value iterable);
// For an iterator that is left before its end: runs its `return` method, or a generator's `finally` blocks.
void vm_close(Vm *vm, Value iterator);
