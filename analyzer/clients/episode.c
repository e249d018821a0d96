// One episode: make a receiver and use it a little, make the call, then use what came back.
#include "clients/explorer.h"
#include "run/builtins/builtins.h"

static const double IS_LENIENT = 0.6, DOUBLES_BUDGET = 0.4, CALLS_AGAIN = 0.3, ONLY_READS = 0.1,
                    FORCES_ARMS = 0.5, FAVOURS_FIRST = 2, CALLBACK_CALLS = 0.3, TICKS_PER_REACH = 2;
static const float INTERNAL_CREDIBILITY = 0.5F;

enum { MOST_INPUTS = 12, EXTRA_INPUTS = 2 };

static uint32_t make_inputs(Explorer *explorer, const Entry *entry, uint64_t seed, Value *inputs) {
  const IrFunction *ir = entry->code ? entry->code->ir : NULL;
  uint32_t declared = ir ? ir->parameters.count : 0, count = declared;
  if (!ir || ir->flags & IR_FUNCTION_VARIADIC)
    count += (uint32_t)(declared == 0) + (uint32_t)(hash_mix(seed, OP_ARGUMENTS) % (EXTRA_INPUTS + 1));
  if (count > MOST_INPUTS) count = MOST_INPUTS;
  for (uint32_t i = 0; i < count; i++) {
    inputs[i] = input_new(explorer, hash_mix(entry->seed, i), i < declared ? &ir->parameters.items[i] : NULL,
                          hash_mix(seed, i));
  }
  return count;
}

// Of the first few kinds that have the method.
static Object *obtain_receiver(Explorer *explorer, const Entry *entry, uint64_t seed) {
  uint32_t count = entry->settled_receivers < MOST_RECEIVERS ? entry->settled_receivers : MOST_RECEIVERS;
  double draw = pow(hash_fraction(hash_mix(seed, OP_THIS)), FAVOURS_FIRST);
  return count ? pool_obtain(explorer, entry->receivers.items[(uint32_t)(draw * count)], seed) : NULL;
}

static Value call_method(Vm *vm, const Entry *entry, Object *receiver, const Value *inputs, uint32_t count) {
  Value self = object_value(receiver);
  Value holder = chain_holder(self, entry->key);
  if (!is_object(holder)) return UNDEFINED;
  const Property *property = object_find(as_object(holder), entry->key);
  if (!property->is_accessor) return vm_call(vm, property->value, self, inputs, count);
  const Accessor *accessor = property_accessor(property);
  return vm_call(vm, code_of(accessor->setter) == entry->code ? accessor->setter : accessor->getter, self,
                 inputs, count);
}

// A client waits for a promise, and drains an iterator.
static Value consume(Explorer *explorer, Value result) {
  enum { MOST_VALUES = 6 };
  Vm *vm = explorer->vm;
  if (is_kind(result, OBJECT_PROMISE)) return promise_await(vm, result);
  Value value;
  for (uint32_t i = 0; is_kind(result, OBJECT_GENERATOR) && i < MOST_VALUES && vm_next(vm, result, &value);
       i++) {
    pool_add(explorer, value);
  }
  return result;
}

static Value invoke(Explorer *explorer, const Entry *entry, Object *receiver, uint64_t seed) {
  Vm *vm = explorer->vm;
  Value inputs[MOST_INPUTS];
  uint32_t count = make_inputs(explorer, entry, seed, inputs);
  if (entry->kind == ENTRY_CALL && receiver && count > 0) inputs[0] = object_value(receiver);
  if (entry->kind == ENTRY_CONSTRUCT) return vm_construct(vm, entry->callee, entry->callee, inputs, count);
  if (entry->kind == ENTRY_METHOD) return call_method(vm, entry, receiver, inputs, count);
  Value self = entry->self;
  if (!is_object(self)) {
    self = input_new(explorer, hash_mix(entry->seed, NONE), NULL, hash_mix(seed, NONE));
    as_unknown(self)->types = TYPE_OBJECT;
  }
  return vm_call(vm, entry->callee, self, inputs, count);
}

// A factory's result is a function, which a client goes on to call.
static Value call_result(Explorer *explorer, const Entry *maker, Value function, uint64_t seed) {
  Code *code = code_of(function);
  if (!code || !(as_object(function)->flags & OBJECT_FLEETING)) return function;
  Entry entry = {.kind = code->ir->flags & IR_FUNCTION_CLASS ? ENTRY_CONSTRUCT : ENTRY_CALL,
                 .code = code,
                 .callee = function,
                 .seed = hash_mix(maker->seed, code->seed)};
  return invoke(explorer, &entry, NULL, hash_mix(seed, OP_CALL));
}

// What a call of the client must leave as it found it, since it may be made in the middle of another, for an
// argument.
typedef struct {
  Frame *frame;
  Path path;
  uint32_t instruction, step_flags;
  bool repeated;
  double leaning;
  uint32_t calling, native_catchers;
  uint64_t ticks, instructions, call_seed;
} Interruption;

static Interruption interrupt(Explorer *explorer, uint32_t entry, uint64_t seed) {
  Vm *vm = explorer->vm;
  Interruption saved = {vm->frame,
                        vm->path,
                        vm->heap.recorder.instruction,
                        vm->heap.recorder.step_flags,
                        vm->heap.recorder.repeated,
                        vm->leaning,
                        explorer->calling,
                        vm->native_catchers,
                        vm->ticks,
                        vm->instructions,
                        explorer->call_seed};
  // A call falls the same way wherever it is made, so that one which went well can be made again.
  explorer->call_seed = vm->path.salt = seed;
  vm->path.fresh_seeds = (Table){0};
  explorer->entries.items[entry].calls++;
  explorer->calling = entry;
  vm->frame = NULL;
  vm->leaning = 0;
  vm->native_catchers = 0;
  vm->path.passed_errors = 0;
  vm->path.lenient = chance_of(seed, OP_THROW, IS_LENIENT);
  vm->heap.recorder.instruction = NONE;
  vm->heap.recorder.step_flags = 0;
  vm->heap.recorder.repeated = explorer->entries.items[entry].is_handler;
  budget_grant(vm, explorer->call_ticks);
  return saved;
}

static void resume(Explorer *explorer, const Interruption *saved) {
  Vm *vm = explorer->vm;
  explorer->calling = saved->calling;
  explorer->call_seed = saved->call_seed;
  vm->path.salt = saved->path.salt;
  vm->path.fresh_seeds = saved->path.fresh_seeds;
  vm->frame = saved->frame;
  vm->leaning = saved->leaning;
  vm->native_catchers = saved->native_catchers;
  vm->path.passed_errors = saved->path.passed_errors;
  vm->path.lenient = saved->path.lenient;
  // The interrupted call pays for part of this one, or a call with many arguments would have no limit.
  vm->path.wind_down_at = saved->path.wind_down_at + (vm->ticks - saved->ticks) * 3 / 4;
  vm->path.stop_at = saved->path.stop_at + (vm->ticks - saved->ticks) * 3 / 4;
  vm->path.stop_instruction = saved->path.stop_instruction + (vm->instructions - saved->instructions);
  vm->heap.recorder.instruction = saved->instruction;
  vm->heap.recorder.step_flags = saved->step_flags;
  vm->heap.recorder.repeated = saved->repeated;
}

Value episode_call(Explorer *explorer, uint32_t id, Object *receiver, uint64_t seed) {
  Vm *vm = explorer->vm;
  if (vm->unwinding) return UNDEFINED;
  Entry entry = explorer->entries.items[id];
  if (entry.kind == ENTRY_METHOD && !receiver) receiver = obtain_receiver(explorer, &entry, seed);
  if (entry.kind == ENTRY_METHOD && !receiver) return UNDEFINED;
  Interruption saved = interrupt(explorer, id, seed);
  if (entry.is_internal)
    vm->heap.recorder.credibility = fminf(vm->heap.recorder.credibility, INTERNAL_CREDIBILITY);
  uint32_t watched = vm->heap.watched_call, changes = vm->heap.older_changes;
  vm->heap.watched_call = vm->call_serial + 1;
  Value result = consume(explorer, invoke(explorer, &entry, receiver, seed));
  explorer->entries.items[id].was_seen_changing |= vm->heap.older_changes != changes && !vm->unwinding;
  vm->heap.watched_call = watched;
  vm->heap.older_changes = changes;
  result = consume(explorer, call_result(explorer, &entry, result, seed));
  // What a failed call leaves half done is nothing that a client goes on with.
  if (!vm_recover(vm)) pool_add(explorer, result);
  if (!saved.frame) vm_run_deferred(vm);
  resume(explorer, &saved);
  return result;
}

static bool serves(const Entry *method, uint32_t kind) {
  if (method->kind != ENTRY_METHOD) return true;
  for (uint32_t i = 0; i < method->settled_receivers && i < MOST_RECEIVERS; i++) {
    if (method->receivers.items[i] == kind) return true;
  }
  return false;
}

// One of the kind's users. Those that the program calls itself are less likely to be meant for clients.
static uint32_t pick_user(const Explorer *explorer, uint32_t kind, bool is_preparing, uint64_t seed) {
  const Kind *subject = &explorer->kinds.items[kind];
  uint32_t chosen = NONE;
  double best = INFINITY;
  uint32_t first = 0, end = subject->settled_users;
  if (end > MOST_CANDIDATES) {
    first = (uint32_t)(seed % (end - MOST_CANDIDATES + 1));
    end = first + MOST_CANDIDATES;
  }
  for (uint32_t i = first; i < end; i++) {
    const Entry *user = &explorer->entries.items[subject->users.items[i]];
    double appeal = is_preparing && !user->changes_objects ? user->appeal * ONLY_READS : user->appeal;
    double draw = hash_fraction(hash_mix(seed, user->seed)) / appeal;
    if (draw >= best || !serves(user, kind) || (user->is_foreign && !is_preparing)) continue;
    best = draw;
    chosen = subject->users.items[i];
  }
  return chosen;
}

static void use_object(Explorer *explorer, Object *object, bool is_preparing, uint64_t seed) {
  uint32_t kind = kind_of(explorer, object),
           user = kind == NONE ? NONE : pick_user(explorer, kind, is_preparing, seed);
  if (user != NONE) episode_call(explorer, user, object, seed);
}

void episode_prepare(Explorer *explorer, Object *object, uint64_t seed) {
  if (explorer->nesting > 0 || explorer->is_brief) return;
  explorer->nesting++;
  // Cheap calls are what builds up a large structure, so a budget limits them more than their number does.
  uint64_t calls = hash_mix(seed, OP_NEW_OBJECT) % (MOST_PREPARING_CALLS + 1),
           end = explorer->vm->ticks + explorer->call_ticks / 2;
  for (uint64_t i = 0; i < calls && explorer->vm->ticks < end; i++)
    use_object(explorer, object, true, hash_mix(~seed, i));
  explorer->nesting--;
}

void episode_call_back(Explorer *explorer, uint64_t seed) {
  enum { LATEST = 3 };
  uint32_t count = explorer->pool.count;
  if (explorer->nesting > 0 || explorer->is_brief || count == 0 || !chance_of(seed, OP_CALL, CALLBACK_CALLS))
    return;
  explorer->nesting++;
  use_object(explorer, explorer->pool.items[count - 1 - seed % (count < LATEST ? count : LATEST)].object,
             false, seed);
  explorer->nesting--;
}

// The latest results are the likeliest to be used next.
static Object *pick_held(const Explorer *explorer, uint64_t seed) {
  Object *chosen = NULL;
  double best = INFINITY;
  for (uint32_t i = 0; i < explorer->pool.count; i++) {
    const Pooled *held = &explorer->pool.items[i];
    double draw = hash_fraction(hash_mix(seed, i)) * (1 + 3 * held->distance);
    if (draw >= best || explorer->kinds.items[held->kind].settled_users == 0) continue;
    best = draw;
    chosen = held->object;
  }
  return chosen;
}

static void play(Explorer *explorer, uint32_t id, uint64_t seed) {
  Object *receiver = NULL;
  if (explorer->entries.items[id].kind == ENTRY_METHOD) {
    Entry entry = explorer->entries.items[id];
    receiver = obtain_receiver(explorer, &entry, seed);
    if (!receiver) return;
  }
  episode_call(explorer, id, receiver, seed);
  uint64_t following =
      explorer->is_brief || explorer->runs_long ? 0 : 1 + hash_mix(seed, OP_NEXT) % MOST_FOLLOWING_CALLS;
  for (uint64_t i = 0; i < following; i++) {
    uint64_t next = hash_mix(seed + 1, i);
    Object *held = chance_of(next, 0, CALLS_AGAIN) ? NULL : pick_held(explorer, next);
    if (held) {
      use_object(explorer, held, false, next);
    } else {
      episode_call(explorer, id, receiver, next);
    }
  }
}

// Another run of the program, in which unknown things turn out otherwise.
static void rerun(Explorer *explorer, Module *module, uint64_t seed) {
  Vm *vm = explorer->vm;
  vm->heap.repeats_startup = vm->heap.recorder.is_another_run = true;
  vm->path.lenient = true;
  vm->path.varies_environment = chance_of(seed, OP_GLOBAL_GET, 0.5);
  budget_grant(vm, explorer->call_ticks * 4);
  module_rerun(vm, module);
  vm_recover(vm);
  vm_run_deferred(vm);
  vm->heap.repeats_startup = vm->heap.recorder.is_another_run = false;
}

void episode_run(Explorer *explorer, uint32_t id, uint64_t seed) {
  Vm *vm = explorer->vm;
  const Entry *entry = &explorer->entries.items[id];
  heap_begin_episode(&vm->heap);
  vm->path = (Path){.salt = seed, .runs_long = explorer->runs_long};
  if (explorer->is_library && explorer->round >= FIRST_FORCING_ROUND && chance_of(seed, OP_JUMP, FORCES_ARMS))
    vm->path.forcings_left = MOST_FORCINGS;
  vm->heap.recorder.instruction = NONE;
  vm->heap.recorder.repeated = false;
  // In a program that exports nothing, what start-up did not call is dead, and must not disturb what lives.
  vm->heap.recorder.new_sites_only = entry->is_internal && !explorer->is_library;
  vm->ticks += EPISODE_OVERHEAD;
  memset(&explorer->pool, 0, sizeof explorer->pool);
  explorer->pooled = (Table){0};

  explorer->call_ticks = CALL_TICKS;
  while (explorer->call_ticks < entry->reach * TICKS_PER_REACH) explorer->call_ticks *= 2;
  for (uint32_t i = 0; i < MOST_DOUBLINGS && !explorer->is_brief && chance_of(seed, i, DOUBLES_BUDGET); i++)
    explorer->call_ticks *= 2;
  if (explorer->runs_long) explorer->call_ticks = LONG_CALL_TICKS;
  if (entry->kind == ENTRY_RERUN) {
    rerun(explorer, entry->code->module, seed);
  } else {
    play(explorer, id, seed);
  }
  heap_undo_episode(&vm->heap);
}
