// The interpreter's own parts. Its policy sees them too.
#pragma once
#include "base/hash.h"
#include "base/sanitizer.h"
#include "run/interp/vm.h"

typedef enum { MODULE_NEW, MODULE_RUNNING, MODULE_DONE } ModuleState;

// The globals and modules that only tests and benchmarks have. Both functions give HOLE for any other.
typedef struct {
  void *context; // NULL in any other file.
  Value (*global)(void *context, Key key);
  Value (*module)(void *context, const char *specifier);
} Models;

struct Module {
  const Unit *unit;
  const IrModule *ir;
  Code *codes;
  uint32_t first_site;
  ModuleState state;
  bool is_searched; // Guards the search for an export against cycles.
  Key *keys;        // By name; made on first use, like `strings`, `imports` and `externals`.
  Value *strings;
  Cell **imports;
  Value *externals;  // By request: what stands for a module that is not in the program.
  Object *namespace; // Of an ES module.
  Object *wrapper;   // The namespace of any other, once it has been imported whole.
  Object *record;    // CommonJS's `module`.
  Models models;
};

struct Loop {
  uint32_t rounds;
  uint64_t entry_tick, entry_decisions;
  uint32_t remaining;       // The rounds to go, if its test compares two small integers.
  uint32_t paid_ticks;      // For the policy.
  uint32_t guessed_exits;   // The same.
  uint32_t round_decisions; // The path's when this round began.
  bool is_bounded;          // It goes on for a reason that is known, so to cut it leaves its work half done.
};

static inline Loop loop_start(const Vm *vm, bool is_bounded) {
  return (Loop){.entry_tick = vm->ticks, .entry_decisions = vm->decisions, .is_bounded = is_bounded};
}

enum { TRACKED_LOOPS = 8 };

struct Frame {
  Frame *caller;
  Code *code;
  Object *callee; // NULL for a module's body.
  Value *registers;
  const Value *arguments;
  uint32_t count;
  uint32_t pc; // The instruction that is running.
  Value self, new_target;
  bool repeated;
  bool yielded;
  Loop loops[TRACKED_LOOPS]; // By depth.
};

static inline Loop *loop_at(Frame *frame, uint32_t depth) { return &frame->loops[depth % TRACKED_LOOPS]; }
static inline bool vm_in_episode(const Vm *vm) { return vm->heap.epoch != 0; }
// Whether the running call is one of the synthetic client's.
static inline bool vm_is_made_up(const Vm *vm) { return vm_in_episode(vm) && !vm_in_trial(vm); }

// realm.c: a realm with its builtins, and the program loaded but not run.
// `vm` has its program, hooks, library and an empty heap, and is otherwise zeroed.
void vm_init(Vm *vm);
// Completes the facts.
void vm_finish(Vm *vm);
// The same on a copy of them.
Facts *vm_preview(Vm *vm);
// Frees all but the facts, which it returns.
Facts *vm_free(Vm *vm);

// code.c
void program_load(Vm *vm);
// Whether any file has one of the space-separated names as an identifier or a string, with `node:` or
// without.
bool program_mentions(const Vm *vm, const char *names);
// Its functions all count as `function`, and it has no sites. False if there is no room for it.
bool program_add_script(Vm *vm, const Unit *unit, uint32_t function, uint64_t seed);
static inline bool is_script_code(const Code *code) { return code->module->first_site == NONE; }
Location program_locate(const void *context, uint32_t instruction);
void program_describe_sites(Vm *vm, Facts *facts);
const uint8_t *code_find_throws(Vm *vm, Code *code);
// The jump has tested a value from an unresolved import. Marks the code that it decides on.
void code_note_guard(Vm *vm, Code *code, const Instr *jump);
void code_note_throwing_call(Vm *vm, Code *code, uint32_t pc);
// Lets code_find_throws use the calls noted so far. Between rounds only, so that no episode depends on its
// neighbours.
void program_update_throws(Vm *vm);
Key module_intern(Vm *vm, Module *module, uint32_t name);
Value module_string(Vm *vm, Module *module, uint32_t name);

static inline Key module_key(Vm *vm, Module *module, uint32_t name) {
  Key key = module->keys[name];
  return key.kind != KEY_UNKNOWN ? key : module_intern(vm, module, name);
}

bool op_has_site(Op op);

// module.c
void module_run(Vm *vm, Module *module);
void module_evaluate(Vm *vm, Module *module);
// Runs its body once more, for the sake of other branches. Its exports go nowhere.
void module_rerun(Vm *vm, Module *module);
// Its namespace, or `module.exports`.
Value module_exports(Vm *vm, Module *module);
Value module_import(Vm *vm, Module *importer, uint32_t request);
Value module_binding(Vm *vm, Module *importer, uint32_t import);
void module_export(Vm *vm, Module *module, uint32_t name, Value cell);

// dispatch.c: runs from `frame->pc` to a return, a yield, or an exception that it does not catch.
Value frame_run(Vm *vm, Frame *frame);

// call.c
// Pushes the frame, with its registers; false if a limit forbids that.
bool frame_enter(Vm *vm, Frame *frame);
void frame_leave(Vm *vm, Frame *frame);
// The result of a call that is not made, or not finished.
Value call_substitute(Vm *vm, const Code *code);
Value call_code(Vm *vm, Frame *frame);
Value call_function(Vm *vm, Object *function, const Call *call);
Value call_unknown(Vm *vm, Unknown *callee, const Call *call);
Value call_unchecked(Vm *vm, Frame *frame, const Instr *instr);

static inline Value call_instruction(Vm *vm, Frame *frame, const Instr *instr) {
  bool is_before_throw = vm_in_episode(vm) && frame->code->must_throw[frame->pc];
  return is_before_throw ? vm->hooks.forcing.call_before_throw(vm, frame, instr)
                         : call_unchecked(vm, frame, instr);
}

Value call_component(Vm *vm, Value type, Value props);

// jobs.c: runs the event loop until it is empty, or out of budget.
void vm_run_event_loop(Vm *vm);

// function.c
Value closure_new(Vm *vm, Frame *frame, uint32_t index);
// Returns the class's prototype. `parent` is HOLE if it extends nothing.
Value class_define(Vm *vm, Object *constructor, Value parent);
void function_make_prototype(Vm *vm, Object *function);
// Gives a new builtin the map of a function that is bound to `target`.
void function_mark_bound(Vm *vm, Object *function, Value target);
// The object that `new` starts with when `base` allocates it.
Object *instance_new(Vm *vm, ObjectKind kind, Object *base, Object *new_target, ElementsKind elements);

// generator.c
Value generator_new(Vm *vm, const Frame *frame);

// await.c
// If the call has to wait, this sets `frame->yielded` and gives the promise for the call to return.
Value await_instruction(Vm *vm, Frame *frame, Value value);
// For when nothing is left that could settle their promises: a job that gives an unknown to the call that has
// waited longest. False if none waits.
bool await_release(Vm *vm, Job *job);
// Forgets the calls that wait, and says whether there were any.
bool await_abandon(Vm *vm);

// create.c
void create_shared_histories(Vm *vm);
// The one root that has this label; see heap_identity_of.
MapId shared_root(Vm *vm, uint64_t label, ObjectId prototype, ElementsKind elements, const char *name);
// NOWHERE for a value that is no object.
Place place_of_creation(const Vm *vm, Value value);

// literal.c
Value literal_object(Vm *vm, const Instr *instr);
Value literal_clone(Vm *vm, const Instr *instr, Value source);
Value literal_rest(Vm *vm, Value source, const Value *excluded, uint32_t count);
void literal_define(Vm *vm, const Instr *instr, Value target, Key key, Value value);
void literal_prototype(Vm *vm, Value target, Value prototype);
// From its first spread on, an array literal grows as if by `push`.
void literal_push(Vm *vm, Object *array, Value value);
void literal_spread_array(Vm *vm, const Instr *instr, Object *array, Value iterable);
void literal_end_array(Vm *vm, const Instr *instr, Object *array);
Value arguments_object(Vm *vm, const Frame *frame);

// property.c
// `site` is the access to tell prototypes about, or NONE.
Value property_get(Vm *vm, Value target, Key key, Value receiver, uint32_t site);
// For a store or a `delete` that the object does not allow.
void property_refuse(Vm *vm, StepKind how);
// For the end of start-up: notes the properties that hide what a prototype only gained after them.
void vm_note_late_defaults(Vm *vm);
// NULL unless the types are those of one kind of primitive.
Object *primitive_prototype(const Vm *vm, Types types);

// access.c: an access in the source, recorded at its site.
Value access_get(Vm *vm, uint32_t site, Value target, Key key, Value receiver);
void access_set(Vm *vm, uint32_t site, Value target, Key key, Value value, StepKind how);
Key access_key(Vm *vm, Value target, Value given, bool is_store);
Value access_iterate(Vm *vm, uint32_t site, Value iterable);
Value global_get(Vm *vm, Key key);

// opaque.c: properties of unknown values.
// Tells the unknown that it is used with `key`. Returns it, or what it has become.
Value opaque_use(Vm *vm, Value value, Key key);
// An invented name that is looked up in a record may turn out to be one of its keys.
Key opaque_meaning(Vm *vm, Value target, Key key, bool is_store);
Value opaque_get(Vm *vm, Unknown *unknown, Key key);
void opaque_set(Vm *vm, Unknown *unknown, Key key, Value value);
Value opaque_missing(Vm *vm, Object *object, Key key);

// iterate.c
// An array that is no instance of a subclass.
bool is_plain_array(Value value);
// As vm_iterate, and records the reads of its results at the two sites that follow `site`.
Value iterate_at_site(Vm *vm, uint32_t site, Value iterable);
Value iterate_keys(Vm *vm, Value target);
// As vm_next, for `yield*`: it sends `*value`, and leaves there what the iterator yields or at last returns.
bool iterate_delegated(Vm *vm, Value iterator, Value *value);
// While unwinding, closes the iterators of the loops that are left on the way to `handler`, which may be
// NULL.
void iterate_unwind(Vm *vm, const Frame *frame, const IrHandler *handler);

// decision.c
// Whether a conditional jump's test of a value that is no boolean says to take it.
bool decide_jump(Vm *vm, const Frame *frame, const Instr *jump);
// `is_case` if `left` is the subject of a `switch`.
bool decide_same(Vm *vm, Value left, Value right, bool is_case);
bool decide_less(Vm *vm, Value left, Value right, bool or_equal);
// The same where one is a string and one is unknown.
bool decide_text_less(Vm *vm, Value left, Value right, bool or_equal);

// convert.c
// `hint` is NAME_STRING, NAME_NUMBER or NAME_DEFAULT.
Value to_primitive(Vm *vm, Value value, uint32_t hint);
Value type_name(Vm *vm, Value value);
// The types for which `typeof` gives this; and those for which it gives a string that sorts before this.
Types types_named(const String *name);
Types types_named_before(Vm *vm, const String *limit, bool or_equal);

// operator.c
Value operator_binary(Vm *vm, Op op, Value left, Value right);
Value operator_compare(Vm *vm, Frame *frame, const Instr *instr);
Value operator_unary(Vm *vm, const Instr *instr, Value operand);

// exception.c
// A HOLE for an exception is a generator's `return()`, which only `finally` sees.
const IrHandler *handler_at(const Frame *frame, Value exception);
// Whether a `catch`, or with `by_promise` an async function or a builtin, would take an error here.
bool error_would_be_caught(const Vm *vm, bool by_promise);
