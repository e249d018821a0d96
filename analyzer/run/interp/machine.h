// The interpreter's own parts, and what the synthetic client needs beyond vm.h.
#pragma once
#include "base/hash.h"
#include "base/sanitizer.h"
#include "run/interp/vm.h"

enum { ARM_NEXT_SEEN = 1, ARM_TARGET_SEEN = 2, ARM_NEXT_WANTED = 4, ARM_TARGET_WANTED = 8 };

// A function of the program, with what this run knows about it.
struct Code {
  const IrFunction *ir;
  // What each call needs of `ir`, which would be one more cache miss away.
  const Instr *instructions;
  uint32_t flags, register_count, parameter_count;

  Module *module;
  uint32_t function;          // In the facts.
  uint32_t first_instruction; // Its number across the program.
  uint64_t seed;              // From its name and those around it, so that moving it changes nothing.
  uint8_t *doomed;            // For each instruction, whether every way on from it throws. See code_doom.
  uint8_t *arms;              // For each conditional jump, ARM_ flags. Allocated with `doomed`.
  IdVec throwing_calls;       // Instructions that were seen to call a function that always throws.
  bool always_throws;
  bool has_news; // `doomed` does not know all of those yet.

  uint32_t active;          // Calls in progress.
  uint64_t entry_decisions; // The path's decisions when the outermost of them began.
  Value last_result;        // Stands in for a call that is cut, if `last_epoch` is this episode.
  uint32_t last_epoch;
  bool called_by_program;
  uint32_t instance_size; // The properties that its last instance had, when constructed.
  bool returns_object;    // It has been seen to, in place of `this`, when called with `new`.
  Object *first_closure;  // From initialisation, or NULL.
};

typedef enum { MODULE_NEW, MODULE_RUNNING, MODULE_DONE } ModuleState;

struct Module {
  const Unit *unit;
  const IrModule *ir;
  Code *codes;
  uint32_t first_site;
  ModuleState state;
  bool met_unknowns; // Its body, or what that called, tested an unknown.
  bool is_searched;  // Guards the search for an export against cycles.
  Key *keys;         // By name; made on first use, like `strings`, `imports` and `externals`.
  Value *strings;
  Cell **imports;
  Value *externals;  // By request: what stands for a module that is not in the program.
  Object *namespace; // Of an ES module.
  Object *wrapper;   // The namespace of any other, once it has been imported whole.
  Object *record;    // CommonJS's `module`.
};

typedef struct {
  uint32_t rounds;
  uint64_t entry_tick, entry_decisions;
  uint32_t round_decisions; // The path's when this round began.
  bool is_bounded;          // It goes on for a reason that is known, so to cut it leaves its work half done.
} Loop;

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
static inline Closure *closure_of(const Object *function) {
  SANITIZER_ASSERT(function->kind == OBJECT_FUNCTION);
  return function->data;
}
static inline Code *code_of(Value value) {
  return is_kind(value, OBJECT_FUNCTION) ? closure_of(as_object(value))->code : NULL;
}
static inline bool vm_in_episode(const Vm *vm) { return vm->heap.epoch != 0; }

// realm.c: a realm with its builtins, and the program loaded but not run.
void vm_init(Vm *vm, const Program *program);
// Frees all but the facts, which it completes and returns.
Facts *vm_finish(Vm *vm);

// code.c
void program_load(Vm *vm);
Location program_locate(const void *context, uint32_t instruction);
void program_describe_sites(Vm *vm);
const uint8_t *code_doom(Vm *vm, Code *code);
void code_note_throwing_call(Vm *vm, Code *code, uint32_t pc);
// Lets code_doom use the calls noted so far. Between rounds only, so that no episode depends on its
// neighbours.
void program_learn(Vm *vm);
Key module_intern(Vm *vm, Module *module, uint32_t name);
Value module_string(Vm *vm, Module *module, uint32_t name);

static inline Key module_key(Vm *vm, Module *module, uint32_t name) {
  Key key = module->keys[name];
  return key.kind != KEY_UNKNOWN ? key : module_intern(vm, module, name);
}

bool op_has_site(Op op);

// frontier.c
// Marks the arms that are wanted. Between rounds only.
void frontier_learn(Vm *vm);
// Whether the path takes such an arm against its test, at a cost to its credibility.
bool frontier_forces(Vm *vm);

// module.c
void module_run(Vm *vm, Module *module);
// Runs its body once more, for the sake of other branches. Its exports go nowhere.
void module_rerun(Vm *vm, Module *module);
// Its namespace, or `module.exports`.
Value module_exports(Vm *vm, Module *module);
Value module_import(Vm *vm, Module *importer, uint32_t request);
Value module_binding(Vm *vm, Module *importer, uint32_t import);
void module_export(Vm *vm, Module *module, uint32_t name, Value cell);

// dispatch.c: runs from `frame->pc` to a return, a yield, or an exception that it does not catch.
Value frame_run(Vm *vm, Frame *frame);
Types types_of_declared(IrType type);

// call.c
// Pushes the frame, with its registers; false if a limit forbids that.
bool frame_enter(Vm *vm, Frame *frame);
void frame_leave(Vm *vm, Frame *frame);
void code_note_call(Vm *vm, const Code *code);
// The result of a call that is not made, or not finished.
Value call_substitute(Vm *vm, const Code *code);
Value call_code(Vm *vm, Frame *frame);
Value call_function(Vm *vm, Object *function, const Call *call);
Value call_unknown(Vm *vm, Unknown *callee, const Call *call);
Value call_instruction(Vm *vm, Frame *frame, const Instr *instr);
Value call_component(Vm *vm, Value type, Value props);

// jobs.c: runs the event loop until it is empty, or out of budget.
void vm_run_deferred(Vm *vm);

// function.c
Value closure_new(Vm *vm, Frame *frame, uint32_t index);
// Returns the class's prototype. `parent` is HOLE if it extends nothing.
Value class_define(Vm *vm, Object *constructor, Value parent);
void function_make_prototype(Vm *vm, Object *function);
bool function_is_constructor(const Object *function);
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
MapId shared_root(Vm *vm, uint64_t identity, ObjectId prototype, ElementsKind elements, const char *name);
uint32_t root_add(Vm *vm, MapId map, const char *name, Place definition);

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
// NULL unless the types are those of one kind of primitive.
Object *primitive_prototype(const Vm *vm, Types types);

// access.c: an access in the source, recorded at its site.
Value access_get(Vm *vm, uint32_t site, Value target, Key key, Value receiver);
void access_set(Vm *vm, uint32_t site, Value target, Key key, Value value, StepKind how);
Key access_key(Vm *vm, Value target, Value given, bool is_store);
Value access_iterate(Vm *vm, uint32_t site, Value iterable);
Value global_get(Vm *vm, Key key);

// opaque.c: properties of unknown values, and unknown keys of known ones.
// Tells the unknown that it is used with `key`. Returns it, or what it has become.
Value opaque_use(Vm *vm, Value value, Key key);
// The builtin types that have a method of this name, other than those that every object has.
// Whether the access under way fetches a method to call, as in `x.split(...)`, and not an option of that
// name.
bool opaque_is_method_call(const Vm *vm);
// An invented name that is looked up in a record may turn out to be one of its keys, for the rest of the
// path.
Key opaque_meaning(Vm *vm, Value target, Key key, bool is_store);
// Lets a caller's options replace some of the defaults in `target`.
void opaque_override(Vm *vm, Object *target, Unknown *source);
Types opaque_types_with_method(const Vm *vm, Key key);
Value opaque_get(Vm *vm, Unknown *unknown, Key key);
void opaque_set(Vm *vm, Unknown *unknown, Key key, Value value);
Value opaque_missing(Vm *vm, Object *object, Key key);
// A known key to use in place of an unknown one.
Key opaque_key(Vm *vm, Object *object, Key unknown, bool is_store);

// iterate.c
// An array that is no instance of a subclass.
bool is_plain_array(Value value);
Value iterate_keys(Vm *vm, Value target);
// As vm_next, for `yield*`: it sends `*value`, and leaves there what the iterator yields or at last returns.
bool iterate_delegated(Vm *vm, Value iterator, Value *value);
// While unwinding, closes the iterators of the loops that are left on the way to `handler`, which may be
// NULL.
void iterate_unwind(Vm *vm, const Frame *frame, const IrHandler *handler);

// decision.c
// As vm_decide, but it gives way to `vm->leaning`.
bool decide_test(Vm *vm, uint64_t seed, double chance);
bool decide_same(Vm *vm, Value left, Value right, double chance);
bool decide_less(Vm *vm, Value left, Value right, bool or_equal);

// branch.c
// The chance that `instr` should have of giving true, in view of where a jump on it leads; or 0 for no view.
double result_leaning(const Frame *frame, const Instr *instr);
bool branch_taken(Vm *vm, Frame *frame, const Instr *jump);

// convert.c
// `hint` is NAME_STRING, NAME_NUMBER or NAME_DEFAULT.
Value to_primitive(Vm *vm, Value value, uint32_t hint);
Value type_name(Vm *vm, Value value);

// operator.c
Value operator_binary(Vm *vm, Op op, Value left, Value right);
Value operator_compare(Vm *vm, Frame *frame, const Instr *instr);
Value operator_unary(Vm *vm, const Instr *instr, Value operand);

// budget.c
// Starts a stretch of a path that winds down after `ticks`, and stops at a multiple of that.
void budget_grant(Vm *vm, uint64_t ticks);
// The ticks that all the module bodies share.
uint64_t budget_of_startup(const Vm *vm);
// Notes that a budget has left work undone which a real run would do.
void budget_cut_off(Vm *vm, const char *limit);
// Whether initialisation has gone on for long, since that tick, without showing anything new.
bool budget_is_stale(const Vm *vm, uint64_t since);
bool budget_ends_loop(Vm *vm, Loop *loop);
bool budget_ends_recursion(Vm *vm, const Frame *call);
void budget_stop(Vm *vm, const char *limit);

// exception.c
// A HOLE for an exception is a generator's `return()`, which only `finally` sees.
const IrHandler *handler_at(const Frame *frame, Value exception);
// Whether an error here should be passed over, which is then counted against the path.
bool error_pass_over(Vm *vm);
// Whether an error here is surely the program's own doing: the path is exact, and something catches it.
bool error_is_meant(const Vm *vm);
// Ends any unwinding, and says whether there was one.
bool vm_recover(Vm *vm);
