// One episode: make a receiver and use it a little, make the call, then use what came back.
#include "clients/synthetic/explorer.h"

enum { MOST_INPUTS = 12, EXTRA_INPUTS = 2 };

static uint32_t make_inputs(Explorer *explorer, const Entry *entry, uint64_t seed, Value *inputs) {
  const IrFunction *ir = entry->code ? entry->code->ir : NULL;
  uint32_t declared = ir ? ir->parameters.count : 0, count = declared;
  if (!ir || ir->flags & IR_FUNCTION_VARIADIC)
    count += (uint32_t)(declared == 0) + (uint32_t)(hash_mix(seed, SALT_ARGUMENT_COUNT) % (EXTRA_INPUTS + 1));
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
  double draw = pow(hash_fraction(hash_mix(seed, SALT_RECEIVER)), FAVOURS_FIRST);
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
  return invoke(explorer, &entry, NULL, hash_mix(seed, SALT_CALL));
}

typedef struct {
  Explorer *explorer;
  uint32_t id;
  Entry entry;
  Object *receiver;
  uint64_t seed;
  Value result;
} ClientCall;

static void make_call(void *context) {
  ClientCall *call = context;
  Explorer *explorer = call->explorer;
  Vm *vm = explorer->vm;
  if (call->entry.is_internal) episode_cap_credibility(vm, INTERNAL_CREDIBILITY);
  Watch outer = episode_watch(vm);
  const Object *outer_receiver = explorer->heap->made_up_receiver;
  explorer->heap->made_up_receiver =
      is_kind(call->entry.self, OBJECT_PLAIN) ? as_object(call->entry.self) : NULL;
  Value result = consume(explorer, invoke(explorer, &call->entry, call->receiver, call->seed));
  explorer->heap->made_up_receiver = outer_receiver;
  explorer->entries.items[call->id].was_seen_changing |=
      episode_end_watch(vm, outer) && !run_is_unwinding(vm);
  call->result = consume(explorer, call_result(explorer, &call->entry, result, call->seed));
  // What a failed call leaves half done is nothing that a client goes on with.
  if (!vm_recover(vm)) pool_add(explorer, call->result);
}

Value call_entry(Explorer *explorer, uint32_t id, Object *receiver, uint64_t seed) {
  if (run_is_unwinding(explorer->vm)) return UNDEFINED;
  Entry entry = explorer->entries.items[id];
  if (entry.kind == ENTRY_METHOD && !receiver) receiver = obtain_receiver(explorer, &entry, seed);
  if (entry.kind == ENTRY_METHOD && !receiver) return UNDEFINED;
  uint32_t outer = explorer->calling;
  uint64_t outer_seed = explorer->call_seed;
  explorer->calling = id;
  explorer->call_seed = seed;
  explorer->entries.items[id].calls++;
  ClientCall call = {explorer, id, entry, receiver, seed, UNDEFINED};
  CallOptions options = {.seed = seed,
                         .ticks = explorer->call_ticks,
                         .is_lenient = happens(seed, SALT_LENIENCE, IS_LENIENT),
                         .is_repeated = entry.is_handler};
  episode_call_scope(explorer->vm, options, make_call, &call);
  explorer->calling = outer;
  explorer->call_seed = outer_seed;
  return call.result;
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
    double call_weight =
        is_preparing && !user->changes_objects ? user->call_weight * ONLY_READS : user->call_weight;
    double draw = hash_fraction(hash_mix(seed, user->seed)) / call_weight;
    if (draw >= best || !serves(user, kind) || (user->is_foreign && !is_preparing)) continue;
    best = draw;
    chosen = subject->users.items[i];
  }
  return chosen;
}

static void use_object(Explorer *explorer, Object *object, bool is_preparing, uint64_t seed) {
  uint32_t kind = kind_of(explorer, object),
           user = kind == NONE ? NONE : pick_user(explorer, kind, is_preparing, seed);
  if (user != NONE) call_entry(explorer, user, object, seed);
}

void prepare_object(Explorer *explorer, Object *object, uint64_t seed) {
  if (explorer->nesting > 0) return;
  explorer->nesting++;
  // Cheap calls are what builds up a large structure, so a budget limits them more than their number does.
  uint64_t calls = hash_mix(seed, SALT_PREPARATION) % (MOST_PREPARING_CALLS + 1),
           end = run_work(explorer->vm).ticks + explorer->call_ticks / 2;
  for (uint64_t i = 0; i < calls && run_work(explorer->vm).ticks < end; i++)
    use_object(explorer, object, true, hash_mix(~seed, i));
  explorer->nesting--;
}

void act_as_callback(Explorer *explorer, uint64_t seed) {
  enum { LATEST = 3 };
  uint32_t count = explorer->pool.count;
  if (explorer->nesting > 0 || count == 0 || !happens(seed, SALT_CALL, CALLBACK_CALLS)) return;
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
  call_entry(explorer, id, receiver, seed);
  uint64_t following = explorer->runs_long ? 0 : 1 + hash_mix(seed, SALT_FOLLOW_UP) % MOST_FOLLOWING_CALLS;
  for (uint64_t i = 0; i < following; i++) {
    uint64_t next = hash_mix(seed + 1, i);
    Object *held = happens(next, 0, CALLS_AGAIN) ? NULL : pick_held(explorer, next);
    if (held) {
      use_object(explorer, held, false, next);
    } else {
      call_entry(explorer, id, receiver, next);
    }
  }
}

static uint64_t ticks_for_reach(const Entry *entry, uint64_t least) {
  uint64_t ticks = least;
  while (ticks < entry->reach * TICKS_PER_REACH) ticks *= 2;
  return ticks;
}

// An entry that shares its code with many others can pay for few long calls, and they all reach far.
static uint64_t call_ticks_for(const Explorer *explorer, const Entry *entry, uint64_t seed) {
  if (explorer->runs_long) return LONG_CALL_TICKS;
  uint64_t ticks = ticks_for_reach(entry, CALL_TICKS);
  double affordable = fmax(CALL_TICKS, entry_allowance(entry));
  if (!happens(seed, SALT_LONG_CALL, affordable / (double)ticks)) ticks = CALL_TICKS;
  for (uint32_t i = 0; i < MOST_DOUBLINGS && happens(seed, i, DOUBLES_BUDGET); i++) ticks *= 2;
  return ticks;
}

// In a program that exports nothing, what start-up did not call is dead, and must not disturb what lives.
static EpisodeKind kind_for(const Explorer *explorer, const Entry *entry) {
  return (EpisodeKind){.is_rerun = entry->kind == ENTRY_RERUN,
                       .new_sites_only = entry->is_internal && !explorer->is_library};
}

static void begin(Explorer *explorer, EpisodeOptions options, uint64_t call_ticks) {
  episode_begin(explorer->vm, options);
  memset(&explorer->pool, 0, sizeof explorer->pool);
  explorer->pooled = (Table){0};
  explorer->call_ticks = call_ticks;
}

Batch play_production(Explorer *explorer, uint32_t id, uint64_t seed) {
  Vm *vm = explorer->vm;
  const Entry *entry = &explorer->entries.items[id];
  Arena usual = episode_exchange_memory(vm, (Arena){0});
  begin(explorer, (EpisodeOptions){.seed = seed, .kind = kind_for(explorer, entry)},
        ticks_for_reach(entry, STOCK_CALL_TICKS));
  explorer->nesting++;
  call_entry(explorer, id, NULL, seed);
  explorer->nesting--;
  Batch batch = {episode_exchange_memory(vm, usual), explorer->pool.items, explorer->pool.count,
                 episode_credibility(vm)};
  episode_end(vm);
  return batch;
}

EpisodeResult play_episode(Explorer *explorer, uint32_t id, uint64_t seed) {
  Vm *vm = explorer->vm;
  const Entry *entry = &explorer->entries.items[id];
  EpisodeKind kind = kind_for(explorer, entry);
  bool forces_arms = explorer->is_library && explorer->round >= FIRST_FORCING_ROUND &&
                     happens(seed, SALT_FORCING, FORCES_ARMS);
  begin(explorer, (EpisodeOptions){seed, kind, forces_arms, explorer->runs_long},
        call_ticks_for(explorer, entry, seed));
  if (kind.is_rerun) {
    episode_rerun(vm, entry->code, explorer->call_ticks * RERUN_CALLS,
                  happens(seed, SALT_ENVIRONMENT, VARIES_ENVIRONMENT));
  } else {
    play(explorer, id, seed);
  }
  return episode_end(vm);
}
