// What a test is given: `t`, `done` and `this`. Any method of `t` that is not named here is an assertion.
#include "run/testing/testing.h"

// Calling a context ends its activity. The variant is the Style.
static Value end_activity(Vm *vm, const Call *call) {
  (void)vm;
  Activity *activity = payload_of(call->bound);
  if (activity) activity->awaits_end = false;
  return UNDEFINED;
}

static Activity *activity_of(Value context) { return payload_of(model_state(context, end_activity)); }

// A method that was taken off its context, as by `const { plan } = t`, serves the running test.
static Activity *receiver_of(const Call *call) {
  Runner *runner = payload_of(call->bound);
  return activity_of(call->self) ? activity_of(call->self) : runner->running;
}

void context_count_assertion(Value context) {
  Activity *activity = activity_of(context);
  if (activity) activity->assertions++;
}

static Value count_assertion(Vm *vm, const Call *call) {
  note_comparison(vm, argument(call, 0), argument(call, 1));
  Activity *activity = receiver_of(call);
  if (activity) activity->assertions++;
  return TRUE_VALUE;
}

static Value plan(Vm *vm, const Call *call) {
  (void)vm;
  Activity *activity = receiver_of(call);
  Value count = argument(call, 0);
  if (activity && is_smi(count) && as_smi(count) >= 0) activity->planned = (uint32_t)as_smi(count);
  return UNDEFINED;
}

// QUnit's `assert.async()`.
static Value await_end(Vm *vm, const Call *call) {
  Activity *activity = receiver_of(call);
  if (activity) activity->awaits_end = true;
  return model_new(vm, end_activity, STYLE_DONE, pointer_value(activity), UNDEFINED);
}

// Mocha's leaves the test at once.
static Value skip_now(Vm *vm, const Call *call) {
  Runner *runner = payload_of(call->bound);
  if (runner->innermost) runner->innermost->is_skipped = true;
  vm_throw(vm, UNDEFINED);
  return UNDEFINED;
}

static Style style_of(Value context) {
  return is_undefined(model_state(context, end_activity)) ? STYLE_TAP
                                                          : (Style)closure_of(as_object(context))->variant;
}

static Suite *suite_of(const Call *call) {
  Runner *runner = payload_of(call->bound);
  return activity_of(call->self) ? activity_of(call->self)->suite : runner->suite;
}

static Value add_hook(Vm *vm, const Call *call) {
  Style style = style_of(call->self) == STYLE_NODE ? STYLE_NODE : STYLE_CONTEXT;
  suite_add_hook(vm, suite_of(call), (HookKind)call->variant,
                 (Body){.function = argument(call, 0), .style = style});
  return UNDEFINED;
}

typedef enum { SUBTEST, SHARED_STATE, EXPECT, MOCK } Member;

static Value member(Vm *vm, const Call *call) {
  (void)vm;
  Runner *runner = payload_of(call->bound);
  const Suite *suite = suite_of(call);
  switch ((Member)call->variant) {
    case SUBTEST: return declarer_of_tests(runner, style_of(call->self), NULL);
    case SHARED_STATE: return activity_of(call->self) ? suite->parent->context : suite->context;
    case EXPECT: return expect_model(runner);
    case MOCK: return node_mocker_model(runner);
  }
  return UNDEFINED;
}

// AVA lets a hook replace it.
static Value set_shared_state(Vm *vm, const Call *call) {
  Value state = member(vm, call);
  if (is_object(argument(call, 0))) vm_copy_properties(vm, as_object(state), argument(call, 0), STEP_ASSIGN);
  return UNDEFINED;
}

static Value make_prototype(Runner *runner) {
  static const NativeMethod methods[] = {
      {"plan", plan, 0, 0},
      {"async", await_end, 0, 0},
      {"before", add_hook, 0, BEFORE_ALL},
      {"beforeEach", add_hook, 0, BEFORE_EACH},
      {"afterEach", add_hook, 0, AFTER_EACH},
      {"after teardown tearDown onTestFinished", add_hook, 0, AFTER_ALL},
      {"waitFor", native_call_now, 0, 0},
      {"mustCall", native_first, 0, 0},
      {"comment diagnostic log note todo runOnly timeout timeoutAfter setTimeout start on", native_nothing, 0,
       0},
  };
  static const NativeMethod getters[] = {
      {"test only", member, 0, SUBTEST}, {"expect", member, 0, EXPECT}, {"mock", member, 0, MOCK}};
  Vm *vm = runner->vm;
  Value prototype = model_with(runner, methods, COUNT_OF(methods)), self = pointer_value(runner);
  model_add_getters(runner, prototype, getters, COUNT_OF(getters));
  add_calling_assertions(runner, prototype);
  Accessor state = {model_new(vm, member, SHARED_STATE, self, UNDEFINED),
                    model_new(vm, set_shared_state, SHARED_STATE, self, UNDEFINED)};
  object_install_accessor(&vm->heap, as_object(prototype), vm_key(vm, "context").id, state);
  model_set(vm, prototype, "signal", UNDEFINED);
  Value assertion = model_new(vm, count_assertion, 0, self, assert_model(runner));
  return model_answer_all(vm, prototype, model_answer_all(vm, assertion, assertion));
}

Value context_new(Runner *runner, Activity *activity, Style style) {
  Value prototype = model_once(runner, MODEL_CONTEXT_PROTOTYPE, make_prototype);
  Value context = model_new(runner->vm, end_activity, (int)style, pointer_value(activity), prototype);
  model_set(runner->vm, context, style == STYLE_DEFER ? "resolve" : "end", context);
  return context;
}

// With globals alone Vitest cannot be told from Jest. A test that takes `expect` from its argument is
// Vitest's.
static Value expect_instead(Vm *vm, const Call *call) {
  end_activity(vm, call);
  return expect_model(((Activity *)payload_of(call->bound))->runner);
}

Value context_end_function(Activity *activity) {
  Vm *vm = activity->runner->vm;
  Value done = model_new(vm, end_activity, STYLE_DONE, pointer_value(activity), UNDEFINED);
  Accessor expect = {model_new(vm, expect_instead, 0, pointer_value(activity), UNDEFINED), UNDEFINED};
  object_install_accessor(&vm->heap, as_object(done), vm_key(vm, "expect").id, expect);
  model_set(vm, done, "fail", done);
  return done;
}

Value context_of_suites(Runner *runner) {
  static const NativeMethod methods[] = {{"timeout slow retries bail", native_self, 0, 0},
                                         {"skip", skip_now, 0, 0}};
  Value context = object_value(vm_new_object(runner->vm, 0, STEP_BUILTIN));
  model_add_methods(runner, context, methods, COUNT_OF(methods));
  model_set(runner->vm, context, "test currentTest", model_ignored(runner));
  return context;
}
