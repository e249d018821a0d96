// `assert`, `expect` and `should`. An assertion looks at nothing and never fails, since a test is wanted for
// the calls that it makes. Those that run code, such as `throws`, run it.
#include "base/hash.h"
#include "run/interp/reliance.h"
#include "run/testing/testing.h"

// An assertion on two different objects compares their keys, whatever its name is, and a fix must keep them.
void note_comparison(Vm *vm, Value actual, Value expected) {
  actual = resolved(actual);
  expected = resolved(expected);
  if (!is_object(actual) || !is_object(expected) || is_callable(expected) || value_is(actual, expected))
    return;
  rely_on_comparison(vm, actual);
  rely_on_comparison(vm, expected);
}

static Value assert_anything(Vm *vm, const Call *call) {
  note_comparison(vm, argument(call, 0), argument(call, 1));
  return UNDEFINED;
}

static Value unknown_error(Vm *vm) {
  return unknown_new(&vm->heap, TYPE_OBJECT, vm_fresh_seed(vm, hash_string("error")));
}

// What the function throws, or an unknown if it does not.
static Value error_from(Vm *vm, Value function) {
  Value error;
  bool has_returned = !is_callable(function) || call_catching(vm, function, UNDEFINED, NULL, 0, &error);
  return has_returned ? unknown_error(vm) : error;
}

// A promise that is fulfilled with the value or the error of a promise, or of a function that gives one.
static Value outcome_of(Vm *vm, Value subject) {
  if (is_callable(subject) && !is_callable(known_member(vm, subject, "then")))
    call_catching(vm, subject, UNDEFINED, NULL, 0, &subject);
  Object *outcome = promise_new(vm);
  Value identity = new_bound_native(vm, native_first, 0, UNDEFINED);
  promise_react(vm, subject, identity, identity, outcome);
  return object_value(outcome);
}

// `assert`.

static Value assert_throws(Vm *vm, const Call *call) {
  context_count_assertion(call->self);
  return error_from(vm, argument(call, 0));
}

static Value assert_settles(Vm *vm, const Call *call) {
  context_count_assertion(call->self);
  return outcome_of(vm, argument(call, 0));
}

void add_calling_assertions(Runner *runner, Value model) {
  static const NativeMethod methods[] = {
      {"throws throw Throw doesNotThrow notThrows changes doesNotChange increases decreases", assert_throws,
       0, 0},
      {"rejects doesNotReject throwsAsync notThrowsAsync resolves resolveMatch isRejected isFulfilled "
       "becomes",
       assert_settles, 0, 0},
  };
  model_add_methods(runner, model, methods, COUNT_OF(methods));
}

static Value error_class(Vm *vm) {
  return known_member(vm, object_value(vm->intrinsics[INTRINSIC_ERROR_PROTOTYPE]), "constructor");
}

static Value make_assert(Runner *runner) {
  Value model = model_new(runner->vm, assert_anything, 0, UNDEFINED, UNDEFINED);
  add_calling_assertions(runner, model);
  model_set(runner->vm, model, "AssertionError", error_class(runner->vm));
  return model_answer_all(runner->vm, model, model);
}

Value assert_model(Runner *runner) { return model_once(runner, MODEL_ASSERT, make_assert); }

// `expect`. A chain is each of its own words, and their result.

enum { SUBJECT, OUTCOME, CHAIN_SLOTS };
// A chain's variant.
enum { RETURNS_CHAIN, RETURNS_ERROR };

static Value continue_chain(Vm *vm, const Call *call) {
  note_comparison(vm, slot_get(call->bound, SUBJECT), argument(call, 0));
  return object_value(call->callee);
}

static Value subject_of(Value chain) {
  Value slots = model_state(chain, continue_chain);
  return is_undefined(slots) ? UNDEFINED : slot_get(slots, SUBJECT);
}

static Value chain_throws(Vm *vm, const Call *call) {
  Value slots = model_state(call->self, continue_chain);
  if (is_undefined(slots) || !is_undefined(slot_get(slots, OUTCOME))) return call->self;
  Value error = error_from(vm, slot_get(slots, SUBJECT));
  slot_set(vm, slots, SUBJECT, UNDEFINED);
  return closure_of(as_object(call->self))->variant == RETURNS_ERROR ? error : call->self;
}

static Value chain_prints(Vm *vm, const Call *call) {
  rely_on_comparison(vm, subject_of(call->self));
  return call->self;
}

static Value chain_satisfies(Vm *vm, const Call *call) {
  Value subject = subject_of(call->self), ignored;
  if (is_callable(argument(call, 0))) call_catching(vm, argument(call, 0), UNDEFINED, &subject, 1, &ignored);
  return call->self;
}

// From here on the chain can be awaited.
static Value chain_waits(Vm *vm, const Call *call) {
  Value slots = model_state(call->self, continue_chain);
  if (is_undefined(slots) || !is_undefined(slot_get(slots, OUTCOME))) return call->self;
  Value outcome = outcome_of(vm, slot_get(slots, SUBJECT));
  slot_set(vm, slots, OUTCOME, outcome);
  return call->self;
}

static Value forward_then(Vm *vm, const Call *call) {
  return invoke_method(vm, call->bound, "then", call->arguments, call->count);
}

static Value chain_then(Vm *vm, const Call *call) {
  Value slots = model_state(call->self, continue_chain);
  if (is_undefined(slots) || is_undefined(slot_get(slots, OUTCOME))) return UNDEFINED;
  return new_bound_native(vm, forward_then, 0, slot_get(slots, OUTCOME));
}

static Value chain_notifies(Vm *vm, const Call *call) {
  Value then = chain_then(vm, call);
  return is_callable(then) ? vm_call(vm, then, UNDEFINED, call->arguments, call->count) : call->self;
}

static Value make_chain_prototype(Runner *runner) {
  static const NativeMethod methods[] = {
      {"throw throws Throw throwError throwException toThrow toThrowError toThrowErrorMatchingSnapshot "
       "toThrowErrorMatchingInlineSnapshot toThrowMatching change changes increase increases decrease "
       "decreases",
       chain_throws, 0, 0},
      {"toMatchSnapshot toMatchInlineSnapshot", chain_prints, 0, 0},
      {"satisfy satisfies toSatisfy", chain_satisfies, 0, 0},
      {"notify", chain_notifies, 0, 0},
  };
  static const NativeMethod getters[] = {
      {"resolves rejects reject rejected rejectedWith fulfilled eventually become", chain_waits, 0, 0},
      {"then", chain_then, 0, 0},
  };
  Value prototype = model_with(runner, methods, COUNT_OF(methods));
  model_add_getters(runner, prototype, getters, COUNT_OF(getters));
  return prototype;
}

static Value chain_new(Runner *runner, Value subject, int variant) {
  Vm *vm = runner->vm;
  Value chain =
      model_new(vm, continue_chain, variant, slots_new(vm, (Value[]){subject, UNDEFINED}, CHAIN_SLOTS),
                model_once(runner, MODEL_CHAIN_PROTOTYPE, make_chain_prototype));
  object_install(&vm->heap, as_object(chain), NAME_LENGTH, chain, 0);
  return model_answer_all(vm, chain, chain);
}

static Value expect(Vm *vm, const Call *call) {
  (void)vm;
  return chain_new(payload_of(call->bound), argument(call, 0), call->variant);
}

static Value expect_poll(Vm *vm, const Call *call) {
  Call polled = *call;
  polled.self = expect(vm, call);
  return chain_waits(vm, &polled);
}

static Value make_expect(Runner *runner) {
  static const NativeMethod poll = {"poll", expect_poll, 0, RETURNS_CHAIN};
  Value model = model_new(runner->vm, expect, RETURNS_CHAIN, pointer_value(runner), UNDEFINED);
  model_add_methods(runner, model, &poll, 1);
  model_set(runner->vm, model, "soft expect", model);
  return model_answer_all(runner->vm, model, model_ignored(runner));
}

Value expect_model(Runner *runner) { return model_once(runner, MODEL_EXPECT, make_expect); }

Value hapi_code_model(Runner *runner) {
  static const NativeMethod method = {"expect", expect, 0, RETURNS_ERROR};
  return model_answer_all(runner->vm, model_with(runner, &method, 1), model_ignored(runner));
}

// `should`.

static Value get_should(Vm *vm, const Call *call) {
  (void)vm;
  return chain_new(payload_of(call->bound), call->self, RETURNS_CHAIN);
}

static Value set_should(Vm *vm, const Call *call) {
  if (is_object(call->self))
    vm_define(vm, as_object(call->self), vm_key(vm, "should"), argument(call, 0), STEP_NAMED_STORE);
  return UNDEFINED;
}

Value should_model(Runner *runner) {
  Vm *vm = runner->vm;
  Value self = pointer_value(runner);
  Accessor accessor = {model_new(vm, get_should, 0, self, UNDEFINED),
                       model_new(vm, set_should, 0, self, UNDEFINED)};
  object_install_accessor(&vm->heap, vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE], vm_key(vm, "should").id,
                          accessor);
  Value model = model_new(vm, expect, RETURNS_CHAIN, self, assert_model(runner));
  return model_answer_all(vm, model, assert_model(runner));
}

static Value chai_should(Vm *vm, const Call *call) {
  (void)vm;
  return should_model(payload_of(call->bound));
}

static Value chai_use(Vm *vm, const Call *call) {
  (void)vm;
  return chai_model(payload_of(call->bound));
}

// A plugin only adds words, which a chain has anyway.
static Value make_chai(Runner *runner) {
  static const NativeMethod methods[] = {{"should Should", chai_should, 0, 0}, {"use", chai_use, 0, 0}};
  Vm *vm = runner->vm;
  Value model = model_with(runner, methods, COUNT_OF(methods));
  model_set(vm, model, "expect Assertion", expect_model(runner));
  model_set(vm, model, "assert", assert_model(runner));
  model_set(vm, model, "AssertionError", error_class(vm));
  return model_answer_all(vm, model, model_ignored(runner));
}

Value chai_model(Runner *runner) { return model_once(runner, MODEL_CHAI, make_chai); }
