// The names by which a client reaches the models: modules and globals.
#include "run/testing/modules.h"

#include "run/testing/testing.h"

static Value runner_model(Runner *runner, Style style) {
  static const NativeMethod inert = {"expectTypeOf assertType", native_ignored, 0, 0};
  Vm *vm = runner->vm;
  Value model = model_with(runner, &inert, 1);
  add_declarers(runner, model, style);
  model_set(vm, model, "expect", expect_model(runner));
  model_set(vm, model, "assert", assert_model(runner));
  model_set(vm, model, "chai", chai_model(runner));
  model_set(vm, model, "jest vi vitest", mocker_model(runner));
  model_set(vm, model, "bench", bench_function(runner));
  return model;
}

static Value mocha_model(Runner *runner) {
  return model_leave_open(runner->vm, runner_model(runner, STYLE_DONE));
}

static Value vitest_model(Runner *runner) {
  return model_leave_open(runner->vm, runner_model(runner, STYLE_CONTEXT));
}

static Value node_test_model(Runner *runner) {
  Value model = declarer_of_tests(runner, STYLE_NODE, NULL);
  model_set(runner->vm, model, "mock", node_mocker_model(runner));
  return model;
}

static Value tape_model(Runner *runner) { return declarer_of_tests(runner, STYLE_TAP, NULL); }

static Value tap_model(Runner *runner) {
  Value model = context_new(runner, NULL, STYLE_TAP);
  model_set(runner->vm, model, "t", model);
  return model;
}

static Value ava_model(Runner *runner) { return declarer_of_tests(runner, STYLE_CONTEXT, NULL); }

static Value uvu_suite(Vm *vm, const Call *call) {
  Runner *runner = payload_of(call->bound);
  Suite *suite = suite_new(runner, runner->suite, argument(call, 0));
  if (is_object(argument(call, 1)))
    vm_copy_properties(vm, as_object(suite->context), argument(call, 1), STEP_ASSIGN);
  return declarer_of_tests(runner, STYLE_UVU, suite);
}

static Value uvu_model(Runner *runner) {
  static const NativeMethod suite = {"suite", uvu_suite, 0, 0};
  Value model = model_with(runner, &suite, 1);
  model_set(runner->vm, model, "test", declarer_of_tests(runner, STYLE_UVU, NULL));
  return model;
}

static Value lab_script(Vm *vm, const Call *call) {
  (void)vm;
  return vitest_model(payload_of(call->bound));
}

static Value lab_model(Runner *runner) {
  static const NativeMethod script = {"script", lab_script, 0, 0};
  return model_answer_all(runner->vm, model_with(runner, &script, 1), model_ignored(runner));
}

static const struct {
  const char *specifier;
  Value (*make)(Runner *runner);
} modules[] = {
    {"node:test", node_test_model},
    {"mocha", mocha_model},
    {"@jest/globals", mocha_model},
    {"vitest", vitest_model},
    {"tap", tap_model},
    {"tape", tape_model},
    {"ava", ava_model},
    {"uvu", uvu_model},
    {"qunit", qunit_model},
    {"lab", lab_model},
    {"@hapi/lab", lab_model},

    {"assert", assert_model},
    {"assert/strict", assert_model},
    {"node:assert", assert_model},
    {"node:assert/strict", assert_model},
    {"uvu/assert", assert_model},
    {"power-assert", assert_model},
    {"expect", expect_model},
    {"expect.js", expect_model},
    {"chai", chai_model},
    {"chai/register-should", should_model},
    {"chai/register-should.js", should_model},
    {"should", should_model},
    {"code", hapi_code_model},
    {"@hapi/code", hapi_code_model},
    {"sinon", mocker_model},
    {"@sinonjs/fake-timers", mocker_model},

    {"benchmark", benchmark_js_model},
    {"tinybench", tinybench_model},
    {"mitata", mitata_model},
    {"benny", benny_model},
    {"nanobench", nanobench_model},
};

static uint32_t find_module(const char *specifier) {
  for (uint32_t i = 0; i < COUNT_OF(modules); i++) {
    if (strcmp(specifier, modules[i].specifier) == 0) return i;
  }
  return NONE;
}

bool testing_models_module(const char *specifier) { return find_module(specifier) != NONE; }

Value testing_module(void *runner, const char *specifier) {
  uint32_t index = find_module(specifier);
  return index == NONE ? HOLE : modules[index].make(runner);
}

static Value make_globals(Runner *runner) {
  Value globals = runner_model(runner, STYLE_DONE);
  model_set(runner->vm, globals, "QUnit", qunit_model(runner));
  return globals;
}

Value testing_global(void *runner, Key key) {
  const Property *global = object_find(as_object(model_once(runner, MODEL_GLOBALS, make_globals)), key.id);
  return global ? global->value : HOLE;
}
