// Mock functions and spies, as Jest, Vitest, Sinon and `node:test` have them. Modules are not mocked: the
// real one runs.
#include "run/testing/testing.h"

// A mock's slots. ONCE and CALLS are arrays.
enum { BEHAVIOUR, ONCE, ONCE_USED, CALLS, RESULTS, HOLDER, KEY, ORIGINAL, MOCK_SLOTS };

// A mock's variant: whether `mock.calls` holds arrays, or the records of `node:test`.
enum { LISTS_ARGUMENTS, LISTS_RECORDS };

static void append(Vm *vm, Value array, Value value) {
  object_set_element(&vm->heap, as_object(array), as_object(array)->length, value);
}

static Value empty_array(Vm *vm) { return object_value(vm_new_array(vm, NULL, 0, PACKED_ELEMENTS)); }

static Value next_behaviour(Vm *vm, Value slots) {
  const Object *once = as_object(slot_get(slots, ONCE));
  uint32_t used = (uint32_t)as_smi(slot_get(slots, ONCE_USED));
  if (used >= once->length) return slot_get(slots, BEHAVIOUR);
  slot_set(vm, slots, ONCE_USED, smi_value((int32_t)used + 1));
  return resolved(object_get_element(once, used));
}

static Value behave(Vm *vm, const Call *call, Value behaviour) {
  bool is_constructing = !is_undefined(call->new_target);
  if (is_constructing && is_callable(behaviour) && function_is_constructor(as_object(behaviour)))
    return vm_construct(vm, behaviour, behaviour, call->arguments, call->count);
  Value result = may_be_callable(behaviour) ? vm_call(vm, behaviour, call->self, call->arguments, call->count)
                                            : UNDEFINED;
  return is_constructing && !is_object(result) ? object_value(vm_new_object(vm, 0, STEP_BUILTIN)) : result;
}

static Value call_mock(Vm *vm, const Call *call) {
  Value arguments = object_value(vm_new_array(vm, call->arguments, call->count, PACKED_ELEMENTS));
  Value record = object_value(vm_new_object(vm, 0, STEP_BUILTIN));
  model_set(vm, record, "arguments args", arguments);
  append(vm, slot_get(call->bound, CALLS), call->variant == LISTS_RECORDS ? record : arguments);
  append(vm, slot_get(call->bound, RESULTS), record);
  Value result = behave(vm, call, next_behaviour(vm, call->bound));
  model_set(vm, record, "value result", result);
  return result;
}

// `mock.mock` is a view of the same slots.
static Value mock_view(Vm *vm, const Call *call) { return native_nothing(vm, call); }

static Value slots_of(Value mock) {
  Value slots = model_state(mock, call_mock);
  return is_undefined(slots) ? model_state(mock, mock_view) : slots;
}

// What a mock is told to do. With ONLY_ONCE, it does so for one call.
typedef enum { RUNS, RETURNS, RESOLVES, REJECTS, THROWS, RETURNS_THIS, CALLS_BACK, ONLY_ONCE = 8 } Behaviour;

static Value canned_behaviour(Vm *vm, const Call *call) {
  const Object *values = as_object(call->bound);
  Value first = values->length ? resolved(values->elements[0]) : UNDEFINED;
  switch (call->variant) {
    case RESOLVES:
    case REJECTS: return promise_settled(vm, first, call->variant == REJECTS);
    case THROWS: vm_throw(vm, first); return UNDEFINED;
    case RETURNS_THIS: return call->self;
    case CALLS_BACK: return vm_call(vm, last_function(call), UNDEFINED, values->elements, values->length);
    default: return first;
  }
}

static Value set_behaviour(Vm *vm, const Call *call) {
  Value slots = slots_of(call->self), behaviour = argument(call, 0);
  if (is_undefined(slots)) return call->self;
  int kind = call->variant & ~ONLY_ONCE;
  if (kind != RUNS) {
    Object *values = vm_new_array(vm, call->arguments, call->count, PACKED_ELEMENTS);
    behaviour = new_bound_native(vm, canned_behaviour, kind, object_value(values));
  }
  if (call->variant & ONLY_ONCE) {
    append(vm, slot_get(slots, ONCE), behaviour);
  } else {
    slot_set(vm, slots, BEHAVIOUR, behaviour);
  }
  return call->self;
}

static void restore(Vm *vm, Value slots) {
  Value holder = slot_get(slots, HOLDER);
  if (!is_object(holder)) return;
  vm_set(vm, holder, vm_to_key(vm, slot_get(slots, KEY)), slot_get(slots, ORIGINAL), STEP_NAMED_STORE);
  slot_set(vm, slots, HOLDER, UNDEFINED);
}

// Each does what the one before it does, and more.
typedef enum { CLEAR, RESET, RESTORE } Undoing;

static void undo(Vm *vm, Value slots, Undoing how) {
  slot_set(vm, slots, CALLS, empty_array(vm));
  slot_set(vm, slots, RESULTS, empty_array(vm));
  if (how == CLEAR) return;
  slot_set(vm, slots, BEHAVIOUR, slot_get(slots, ORIGINAL));
  slot_set(vm, slots, ONCE, empty_array(vm));
  slot_set(vm, slots, ONCE_USED, smi_value(0));
  if (how == RESTORE) restore(vm, slots);
}

static Value undo_mock(Vm *vm, const Call *call) {
  if (!is_undefined(slots_of(call->self))) undo(vm, slots_of(call->self), (Undoing)call->variant);
  return call->self;
}

static Value mock_prototype(Runner *runner);

typedef enum { VIEW, ALL_CALLS, ALL_RESULTS, CALL_COUNT, WAS_CALLED, LAST_CALL, NTH_RECORD } Inquiry;

static Value inquire(Vm *vm, const Call *call) {
  Value slots = slots_of(call->self);
  if (is_undefined(slots)) return UNDEFINED;
  Value calls = slot_get(slots, CALLS);
  uint32_t count = as_object(calls)->length;
  switch ((Inquiry)call->variant) {
    case VIEW: return model_new(vm, mock_view, 0, slots, mock_prototype(payload_of(call->bound)));
    case ALL_CALLS: return calls;
    case ALL_RESULTS: return slot_get(slots, RESULTS);
    case WAS_CALLED: return boolean_value(count > 0);
    case LAST_CALL: return count ? vm_get(vm, calls, index_key(count - 1)) : UNDEFINED;
    case NTH_RECORD: return vm_get(vm, slot_get(slots, RESULTS), vm_to_key(vm, argument(call, 0)));
    case CALL_COUNT: break;
  }
  // A method in `node:test`, and a property in Sinon.
  bool is_view = is_undefined(model_state(call->self, call_mock));
  if (!is_view) return number_value(count);
  Value values[] = {number_value(count)};
  return new_bound_native(vm, canned_behaviour, RETURNS,
                          object_value(vm_new_array(vm, values, 1, PACKED_ELEMENTS)));
}

static Value make_mock_prototype(Runner *runner) {
  static const NativeMethod methods[] = {
      {"mockImplementation callsFake", set_behaviour, 0, RUNS},
      {"mockImplementationOnce", set_behaviour, 0, RUNS | ONLY_ONCE},
      {"mockReturnValue returns", set_behaviour, 0, RETURNS},
      {"mockReturnValueOnce", set_behaviour, 0, RETURNS | ONLY_ONCE},
      {"mockResolvedValue resolves", set_behaviour, 0, RESOLVES},
      {"mockResolvedValueOnce", set_behaviour, 0, RESOLVES | ONLY_ONCE},
      {"mockRejectedValue rejects", set_behaviour, 0, REJECTS},
      {"mockRejectedValueOnce", set_behaviour, 0, REJECTS | ONLY_ONCE},
      {"throws", set_behaviour, 0, THROWS},
      {"mockReturnThis returnsThis", set_behaviour, 0, RETURNS_THIS},
      {"yields", set_behaviour, 0, CALLS_BACK},
      {"mockClear resetCalls resetHistory", undo_mock, 0, CLEAR},
      {"mockReset reset", undo_mock, 0, RESET},
      {"mockRestore restore", undo_mock, 0, RESTORE},
      {"getCall", inquire, 0, NTH_RECORD},
      {"mockName withArgs onCall onFirstCall onSecondCall", native_self, 0, 0},
      {"getMockName calledWith calledWithExactly calledWithMatch calledOnceWith calledOn", native_self, 0, 0},
  };
  static const NativeMethod getters[] = {
      {"mock", inquire, 0, VIEW},           {"calls args", inquire, 0, ALL_CALLS},
      {"results", inquire, 0, ALL_RESULTS}, {"callCount", inquire, 0, CALL_COUNT},
      {"called", inquire, 0, WAS_CALLED},   {"lastCall", inquire, 0, LAST_CALL},
  };
  Value prototype = model_with(runner, methods, COUNT_OF(methods));
  model_add_getters(runner, prototype, getters, COUNT_OF(getters));
  return prototype;
}

static Value mock_prototype(Runner *runner) {
  return model_once(runner, MODEL_MOCK_PROTOTYPE, make_mock_prototype);
}

static Value mock_new(Runner *runner, int variant, Value original, Value behaviour) {
  Vm *vm = runner->vm;
  Value slots[MOCK_SLOTS] = {
      [BEHAVIOUR] = behaviour,   [ONCE] = empty_array(vm),    [ONCE_USED] = smi_value(0),
      [CALLS] = empty_array(vm), [RESULTS] = empty_array(vm), [ORIGINAL] = original};
  Value mock = model_new(vm, call_mock, variant, slots_new(vm, slots, MOCK_SLOTS), mock_prototype(runner));
  // Frameworks choose how to call a function by its number of parameters.
  if (code_of(behaviour)) closure_of(as_object(mock))->length = code_of(behaviour)->ir->length;
  return mock;
}

// With STUBS, the mock does not call what it replaces.
enum { STUBS = 2 };

// `fn(behaviour)`, or `spyOn(holder, key)` with a behaviour that may follow.
static Value make_mock(Vm *vm, const Call *call) {
  Runner *runner = payload_of(call->bound);
  Value holder = argument(call, 0), name = argument(call, 1), given = last_function(call);
  int variant = call->variant & ~STUBS;
  if (!is_string(name) && !is_symbol(name)) return mock_new(runner, variant, holder, given);
  Key key = vm_to_key(vm, name);
  Value original = vm_get(vm, holder, key);
  if (!is_undefined(model_state(original, call_mock))) return original;
  given = is_callable(argument(call, 2)) ? argument(call, 2) : call->variant & STUBS ? UNDEFINED : original;
  Value mock = mock_new(runner, variant, original, given), slots = slots_of(mock);
  // A spy on an accessor is not put in place.
  if (!is_object(holder) || !may_be_callable(original) || is_string(argument(call, 2))) return mock;
  slot_set(vm, slots, HOLDER, holder);
  slot_set(vm, slots, KEY, name);
  vm_set(vm, holder, key, mock, STEP_NAMED_STORE);
  SAVE(vm, runner);
  vec_push(vm->heap.arena, &runner->spies, slots);
  return mock;
}

void mocks_restore(Runner *runner, uint32_t first) {
  for (uint32_t i = runner->spies.count; i > first && vm_tick(runner->vm, 1); i--)
    restore(runner->vm, runner->spies.items[i - 1]);
}

static Value restore_all(Vm *vm, const Call *call) {
  (void)vm;
  mocks_restore(payload_of(call->bound), 0);
  return call->self;
}

static Value is_mock(Vm *vm, const Call *call) {
  (void)vm;
  return boolean_value(!is_undefined(model_state(argument(call, 0), call_mock)));
}

static Value stub_global(Vm *vm, const Call *call) {
  vm_set(vm, object_value(vm->intrinsics[INTRINSIC_GLOBAL]), vm_to_key(vm, argument(call, 0)),
         argument(call, 1), STEP_KEYED_STORE);
  return call->self;
}

static Value make_mocker(Runner *runner) {
  static const NativeMethod methods[] = {
      {"fn spy fake spyOn", make_mock, 0, LISTS_ARGUMENTS},
      {"stub", make_mock, 0, LISTS_ARGUMENTS | STUBS},
      {"restoreAllMocks restore", restore_all, 0, 0},
      {"isMockFunction", is_mock, 0, 0},
      {"stubGlobal", stub_global, 0, 0},
      {"mocked", native_first, 0, 0},
      {"hoisted waitFor waitUntil isolateModules isolateModulesAsync", native_call_now, 0, 0},
      {"mock doMock unmock doUnmock resetModules clearAllMocks resetAllMocks unstubAllGlobals stubEnv "
       "unstubAllEnvs setTimeout setConfig retryTimes createSandbox",
       native_self, 0, 0},
  };
  Value model = model_with(runner, methods, COUNT_OF(methods));
  add_fake_timers(runner, model);
  model_set(runner->vm, model, "assert match", model_ignored(runner));
  return model_leave_open(runner->vm, model);
}

Value mocker_model(Runner *runner) { return model_once(runner, MODEL_MOCKER, make_mocker); }

static Value make_node_mocker(Runner *runner) {
  static const NativeMethod methods[] = {{"fn method", make_mock, 0, LISTS_RECORDS},
                                         {"restoreAll reset", restore_all, 0, 0}};
  Value model = model_with(runner, methods, COUNT_OF(methods)), timers = model_with(runner, NULL, 0);
  add_fake_timers(runner, timers);
  model_set(runner->vm, model, "timers", timers);
  return model_answer_all(runner->vm, model, model_ignored(runner));
}

Value node_mocker_model(Runner *runner) { return model_once(runner, MODEL_NODE_MOCKER, make_node_mocker); }
