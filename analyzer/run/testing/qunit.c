// QUnit. Its tests are given an `assert` that serves as other runners' `t` does.
#include "run/testing/testing.h"

static void add_hooks(Vm *vm, Suite *suite, Value hooks) {
  static const char *const names[HOOK_KINDS] = {"before", "beforeEach", "afterEach", "after"};
  for (HookKind kind = 0; kind < HOOK_KINDS; kind++)
    suite_add_hook(vm, suite, kind,
                   (Body){.function = known_member(vm, hooks, names[kind]), .style = STYLE_CONTEXT});
}

// A module holds the tests of its function, or without one, those up to the next module.
static Value declare_module(Vm *vm, const Call *call) {
  Runner *runner = payload_of(call->bound);
  Suite *outer = runner->suite;
  Suite *suite = suite_new(runner, outer->has_no_end ? outer->parent : outer, argument(call, 0));
  Value body = last_function(call), hooks = declarer_of_tests(runner, STYLE_CONTEXT, suite), error;
  if (is_kind(argument(call, 1), OBJECT_PLAIN)) add_hooks(vm, suite, argument(call, 1));
  SAVE(vm, runner);
  runner->suite = suite;
  suite->has_no_end = !is_callable(body);
  if (suite->has_no_end) return UNDEFINED;
  call_catching(vm, body, suite->context, &hooks, 1, &error);
  runner->suite = outer;
  return UNDEFINED;
}

static Value make_qunit(Runner *runner) {
  static const NativeMethod module = {"module", declare_module, 0, 0};
  Vm *vm = runner->vm;
  Value model = model_with(runner, &module, 1);
  model_set(vm, model, "test only", declarer_of_tests(runner, STYLE_CONTEXT, NULL));
  model_set(vm, model, "QUnit", model);
  return model_answer_all(vm, model, model_ignored(runner));
}

Value qunit_model(Runner *runner) { return model_once(runner, MODEL_QUNIT, make_qunit); }
