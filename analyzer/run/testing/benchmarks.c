// Benchmark libraries. Adding a benchmark declares it; running a suite and printing its results do nothing.
#include "run/testing/testing.h"

static void add_option_hooks(Vm *vm, Suite *suite, Value options) {
  static const struct {
    const char *name;
    HookKind kind;
  } hooks[] = {{"onStart", BEFORE_ALL},     {"setup", BEFORE_ALL},   {"beforeAll", BEFORE_ALL},
               {"beforeEach", BEFORE_EACH}, {"teardown", AFTER_ALL}, {"afterAll", AFTER_ALL}};
  for (size_t i = 0; i < COUNT_OF(hooks); i++) {
    Body body = {.function = known_member(vm, options, hooks[i].name), .style = STYLE_CONTEXT};
    suite_add_hook(vm, suite, hooks[i].kind, body);
  }
}

// A name, a function and options, in any order; the options may hold the other two.
static void declare_benchmark(Runner *runner, Suite *parent, const Call *call, Body body) {
  Vm *vm = runner->vm;
  Suite *suite = suite_new(runner, parent, UNDEFINED);
  Value name = argument(call, 0);
  body.function = last_function(call);
  for (uint32_t i = 0; i < call->count; i++) {
    Value options = argument(call, i);
    if (!is_kind(options, OBJECT_PLAIN)) continue;
    if (!is_callable(body.function)) body.function = known_member(vm, options, "fn");
    if (i == 0) name = known_member(vm, options, "name");
    if (value_is(known_member(vm, options, "defer"), TRUE_VALUE)) body.style = STYLE_DEFER;
    add_option_hooks(vm, suite, options);
  }
  if (is_callable(body.function)) runner_declare(runner, suite, name, body);
}

// The variant is the Style.
static Value add_benchmark(Vm *vm, const Call *call) {
  Runner *runner = payload_of(call->bound);
  declare_benchmark(runner, runner->suite, call, (Body){.style = (Style)call->variant});
  return native_ignored(vm, call);
}

static Value adder(Runner *runner, Style style) {
  Value model = model_new(runner->vm, add_benchmark, (int)style, pointer_value(runner), UNDEFINED);
  model_set(runner->vm, model, "skip todo", model_ignored(runner));
  return model_answer_all(runner->vm, model, model);
}

Value bench_function(Runner *runner) { return adder(runner, STYLE_LOOP); }

Value nanobench_model(Runner *runner) { return adder(runner, STYLE_TIMED); }

// Benchmark.js and tinybench.

enum { RUNNER, SUITE, SUITE_SLOTS };

static Value add_to_suite(Vm *vm, const Call *call) {
  (void)vm;
  declare_benchmark(payload_of(slot_get(call->bound, RUNNER)), payload_of(slot_get(call->bound, SUITE)), call,
                    (Body){.style = STYLE_LOOP});
  return call->self;
}

static Value new_suite(Vm *vm, const Call *call) {
  Runner *runner = payload_of(call->bound);
  Value name = is_object(argument(call, 0)) ? known_member(vm, argument(call, 0), "name") : argument(call, 0);
  Value slots[SUITE_SLOTS] = {call->bound, pointer_value(suite_new(runner, runner->suite, name))};
  Value suite = model_with(runner, NULL, 0), none = object_value(vm_new_array(vm, NULL, 0, PACKED_ELEMENTS));
  model_set(vm, suite, "add", new_bound_native(vm, add_to_suite, 0, slots_new(vm, slots, SUITE_SLOTS)));
  model_set(vm, suite, "tasks results", none);
  return model_answer_all(vm, suite, new_bound_native(vm, native_self, 0, UNDEFINED));
}

Value benchmark_js_model(Runner *runner) {
  static const NativeMethod suite = {"Suite", new_suite, 0, 0};
  Value model = adder(runner, STYLE_LOOP);
  model_add_methods(runner, model, &suite, 1);
  model_set(runner->vm, model, "Benchmark", model);
  return model_answer_all(runner->vm, model, model_ignored(runner));
}

Value tinybench_model(Runner *runner) {
  static const NativeMethod bench = {"Bench", new_suite, 0, 0};
  return model_answer_all(runner->vm, model_with(runner, &bench, 1), model_ignored(runner));
}

Value benny_model(Runner *runner) {
  Value model = model_with(runner, NULL, 0);
  model_set(runner->vm, model, "add", adder(runner, STYLE_PREPARE));
  return model_answer_all(runner->vm, model, model_ignored(runner));
}

// mitata. A benchmark's `state` holds the first value of each of its parameters.

static Value state_get(Vm *vm, const Call *call) {
  return vm_get(vm, call->bound, vm_to_key(vm, argument(call, 0)));
}

// `args(name, values)`, `args({ name: values })` or `range(name, from, to)`.
static Value set_parameter(Vm *vm, const Call *call) {
  Value given = argument(call, 0);
  if (is_string(given)) {
    Value values = argument(call, 1);
    vm_set(vm, call->bound, vm_to_key(vm, given),
           is_object(values) ? vm_get(vm, values, index_key(0)) : values, STEP_KEYED_STORE);
  } else if (is_object(given)) {
    KeyVec keys = vm_own_keys(vm, as_object(given), 0);
    for (uint32_t i = 0; i < keys.count; i++) {
      Value values = vm_get(vm, given, keys.items[i]);
      vm_set(vm, call->bound, keys.items[i], is_object(values) ? vm_get(vm, values, index_key(0)) : values,
             STEP_KEYED_STORE);
    }
  }
  return call->self;
}

static Value mitata_bench(Vm *vm, const Call *call) {
  Runner *runner = payload_of(call->bound);
  Value parameters = object_value(vm_new_object(vm, 0, STEP_BUILTIN)), state = model_with(runner, NULL, 0);
  model_set(vm, state, "get", new_bound_native(vm, state_get, 0, parameters));
  model_set(vm, state, "args range dense_range", new_bound_native(vm, set_parameter, 0, parameters));
  Body body = {
      .style = STYLE_LOOP, .arguments = arena_copy(vm->heap.arena, &state, sizeof state), .count = 1};
  declare_benchmark(runner, runner->suite, call, body);
  return model_answer_all(vm, state, new_bound_native(vm, native_self, 0, UNDEFINED));
}

Value mitata_model(Runner *runner) {
  static const NativeMethod methods[] = {{"bench baseline measure", mitata_bench, 0, 0},
                                         {"do_not_optimize", native_nothing, 0, 0}};
  Value model = model_with(runner, methods, COUNT_OF(methods));
  model_set(runner->vm, model, "group summary compact boxplot barplot lineplot", declarer_of_suites(runner));
  return model_answer_all(runner->vm, model, model_ignored(runner));
}
