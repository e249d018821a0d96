// The list of tests, and running one with its hooks.
#include "run/interp/jobs.h"
#include "run/interp/machine.h"
#include "run/testing/testing.h"

enum { MAX_TABLE_ARGUMENTS = 16, MAX_SUBTEST_DEPTH = 32, MAX_EXPORTED_DEPTH = 4 };

static const char *name_of(Vm *vm, Value name) {
  if (is_callable(name)) name = vm_get(vm, name, name_key(NAME_NAME));
  return is_string(name) ? string_to_text(&vm->heap, as_string(name)).bytes : "";
}

Suite *suite_new(Runner *runner, Suite *parent, Value name) {
  Vm *vm = runner->vm;
  const char *own = name_of(vm, name), *outer = parent ? parent->name : "";
  Suite *suite = ARENA_NEW(vm->heap.arena, Suite);
  suite->parent = parent;
  suite->name = *own ? arena_format(vm->heap.arena, "%s%s%s", outer, *outer ? " > " : "", own) : outer;
  Object *context = vm_new_object(vm, 0, STEP_BUILTIN);
  context->prototype = parent ? parent->context : context_of_suites(runner);
  suite->context = object_value(context);
  suite->last_test = NONE;
  return suite;
}

void suite_add_hook(Vm *vm, Suite *suite, HookKind kind, Body body) {
  if (!is_callable(body.function)) return;
  SAVE(vm, suite);
  vec_push(vm->heap.arena, &suite->hooks[kind], body);
}

Runner *runner_open(Vm *vm) {
  Runner *runner = ARENA_NEW(vm->heap.arena, Runner);
  runner->vm = vm;
  runner->set_timeout = known_member(vm, object_value(vm->intrinsics[INTRINSIC_GLOBAL]), "setTimeout");
  runner->root = runner->suite = suite_new(runner, NULL, UNDEFINED);
  return runner;
}

void runner_admit(Runner *runner, uint32_t unit) {
  runner->vm->modules[unit].models = (Models){runner, testing_global, testing_module};
}

void runner_begin_file(Runner *runner) {
  SAVE(runner->vm, runner);
  runner->suite = suite_new(runner, runner->root, UNDEFINED);
}

void runner_take_hooks(Runner *runner, Value exports) {
  static const char *const names[HOOK_KINDS] = {"beforeAll", "beforeEach", "afterEach", "afterAll"};
  Vm *vm = runner->vm;
  Value hooks = known_member(vm, exports, "mochaHooks");
  if (is_callable(hooks)) hooks = promise_await(vm, vm_call(vm, hooks, UNDEFINED, NULL, 0));
  suite_add_hook(vm, runner->root, BEFORE_ALL,
                 (Body){.function = known_member(vm, exports, "mochaGlobalSetup")});
  for (HookKind kind = 0; kind < HOOK_KINDS; kind++) {
    Value given = known_member(vm, hooks, names[kind]);
    suite_add_hook(vm, runner->root, kind, (Body){.function = given});
    for (uint32_t i = 0; is_kind(given, OBJECT_ARRAY) && i < as_object(given)->length && vm_tick(vm, 1); i++)
      suite_add_hook(vm, runner->root, kind, (Body){.function = vm_get(vm, given, index_key(i))});
  }
  vm_recover(vm);
}

// The others are helpers.
static bool names_test(const char *name) { return starts_with(name, "test") || strchr(name, ' '); }

static void declare_exports(Runner *runner, Suite *suite, Value exports, uint32_t depth) {
  static const struct {
    const char *name;
    HookKind kind;
  } hooks[] = {{"before", BEFORE_ALL},    {"beforeEach", BEFORE_EACH}, {"setUp", BEFORE_EACH},
               {"afterEach", AFTER_EACH}, {"tearDown", AFTER_EACH},    {"after", AFTER_ALL}};
  Vm *vm = runner->vm;
  if (!is_kind(exports, OBJECT_PLAIN) || depth == MAX_EXPORTED_DEPTH) return;
  KeyVec keys = vm_own_keys(vm, as_object(exports), 0);
  for (uint32_t i = 0; i < keys.count && vm_tick(vm, 1); i++) {
    Value name = key_to_value(&vm->heap, keys.items[i]), member = vm_get(vm, exports, keys.items[i]);
    Body body = {.function = member, .style = STYLE_CONTEXT};
    if (!is_callable(member)) {
      declare_exports(runner, suite_new(runner, suite, name), member, depth + 1);
    } else if (names_test(name_of(vm, name))) {
      runner_declare(runner, suite, name, body);
    }
    for (size_t j = 0; j < COUNT_OF(hooks); j++)
      if (strcmp(name_of(vm, name), hooks[j].name) == 0) suite_add_hook(vm, suite, hooks[j].kind, body);
  }
}

void runner_take_tests(Runner *runner, Value exports) {
  declare_exports(runner, runner->suite, exports, 0);
  vm_recover(runner->vm);
}

Value runner_declare(Runner *runner, Suite *suite, Value name, Body body) {
  Vm *vm = runner->vm;
  const Frame *frame = vm->frame;
  TestCase test = {name_of(vm, name), suite->name,
                   frame ? program_locate(vm, frame->code->first_instruction + frame->pc).place : NOWHERE,
                   body.style >= STYLE_LOOP ? DECLARED_BENCHMARK : DECLARED_TEST};
  Declaration declared = {test, suite, body, NULL};
  if (runner->running && test.kind == DECLARED_TEST) {
    declared.promise = promise_new(vm);
    vec_push(vm->heap.arena, &runner->running->subtests, declared);
    return object_value(declared.promise);
  }
  for (; suite; suite = suite->parent) {
    SAVE(vm, suite);
    suite->last_test = runner->cases.count;
  }
  SAVE(vm, runner);
  vec_push(vm->heap.arena, &runner->cases, declared);
  return body.style == STYLE_DONE ? model_ignored(runner) : promise_settled(vm, UNDEFINED, false);
}

uint32_t runner_count(const Runner *runner) { return runner->cases.count; }

const TestCase *runner_test(const Runner *runner, uint32_t index) { return &runner->cases.items[index].test; }

// Calling a body.

static uint32_t arity_of(Value function) {
  const Code *code = code_of(function);
  return code ? code->ir->length : closure_of(as_object(function))->length;
}

static uint32_t add_own_arguments(Activity *activity, const Body *body, Value *arguments, uint32_t count) {
  uint32_t arity = arity_of(body->function);
  if (body->style == STYLE_UVU) {
    arguments[count++] = activity->suite->parent->context;
  } else if (body->style != STYLE_DONE && (count == 0 || arity > count)) {
    arguments[count++] = context_new(activity->runner, activity, body->style);
  }
  bool takes_done = (body->style == STYLE_DONE || body->style == STYLE_NODE) && arity > count;
  if (takes_done) arguments[count++] = context_end_function(activity);
  activity->awaits_end =
      takes_done || body->style == STYLE_TAP || body->style == STYLE_DEFER || body->style == STYLE_TIMED;
  return count;
}

// The variant says whether the promise was rejected.
static Value note_settled(Vm *vm, const Call *call) {
  (void)vm;
  Activity *activity = payload_of(call->bound);
  activity->awaits_promise = false;
  activity->has_thrown |= call->variant;
  return UNDEFINED;
}

static bool is_thenable(Vm *vm, Value value) {
  return is_object(value) && is_callable(known_member(vm, value, "then"));
}

static void start_body(Activity *activity, const Body *body, Value self) {
  Vm *vm = activity->runner->vm;
  Value arguments[MAX_TABLE_ARGUMENTS + 2], result;
  // A row of a table comes first, except for the `t` of AVA's macros, which is left as a hole.
  uint32_t count = body->count < MAX_TABLE_ARGUMENTS ? body->count : MAX_TABLE_ARGUMENTS;
  for (uint32_t i = 0; i < count; i++) arguments[i] = body->arguments[i];
  if (count > 0 && is_hole(arguments[0])) {
    add_own_arguments(activity, body, arguments, 0);
  } else {
    count = add_own_arguments(activity, body, arguments, count);
  }
  activity->has_thrown = !call_catching(vm, body->function, self, arguments, count, &result);
  if (activity->has_thrown || !is_thenable(vm, result)) return;
  activity->awaits_promise = true;
  activity->awaits_end &= body->style == STYLE_DEFER;
  promise_react(vm, result, new_bound_native(vm, note_settled, false, pointer_value(activity)),
                new_bound_native(vm, note_settled, true, pointer_value(activity)), NULL);
}

static bool has_subtest(const Activity *activity) {
  return activity->subtests_run < activity->subtests.count;
}

static bool has_ended(const Activity *activity) {
  if (activity->has_thrown) return true;
  bool ends_itself = activity->assertions + activity->subtests_run >= activity->planned;
  return !activity->awaits_promise && (!activity->awaits_end || ends_itself);
}

static bool needs_attention(const void *activity) { return has_subtest(activity) || has_ended(activity); }

static TestOutcome run_case(Runner *runner, const Declaration *test, uint32_t rounds, uint32_t depth);

static TestOutcome worse(TestOutcome left, TestOutcome right) { return left > right ? left : right; }

static TestOutcome finish_body(Activity *activity, uint32_t depth) {
  Vm *vm = activity->runner->vm;
  TestOutcome outcome = TEST_FINISHED;
  while (jobs_run_until(vm, needs_attention, activity) && has_subtest(activity) && !vm->unwinding) {
    Declaration subtest = activity->subtests.items[activity->subtests_run++];
    TestOutcome result =
        depth < MAX_SUBTEST_DEPTH ? run_case(activity->runner, &subtest, 1, depth + 1) : TEST_STOPPED;
    if (result != TEST_SKIPPED) outcome = worse(outcome, result);
    promise_resolve(vm, subtest.promise, UNDEFINED);
  }
  if (vm->unwinding) return TEST_STOPPED;
  if (activity->is_skipped) return TEST_SKIPPED;
  if (activity->has_thrown) return TEST_THREW;
  // tape ends a test that has subtests and no plan.
  bool ends_with_subtests = activity->subtests_run > 0 && activity->planned == NONE;
  return has_ended(activity) || ends_with_subtests ? outcome : TEST_STALLED;
}

static Activity *activity_new(Runner *runner, Suite *suite) {
  Activity *activity = ARENA_NEW(runner->vm->heap.arena, Activity);
  *activity = (Activity){.runner = runner, .suite = suite, .planned = NONE};
  return activity;
}

static TestOutcome run_activity(Activity *activity, const Body *body, Value self, uint32_t depth) {
  Runner *runner = activity->runner;
  Activity *outer = runner->innermost;
  runner->innermost = activity;
  start_body(activity, body, self);
  TestOutcome outcome = finish_body(activity, depth);
  runner->innermost = outer;
  return outcome;
}

// Hooks.

// A hook that fails does not keep its tests from running: the fault is as likely to be the model's.
static TestOutcome run_hooks(Runner *runner, Suite *suite, HookKind kind, Suite *own) {
  TestOutcome outcome = TEST_FINISHED;
  for (uint32_t i = 0; i < suite->hooks[kind].count && !runner->vm->unwinding; i++) {
    Body body = suite->hooks[kind].items[i];
    if (run_activity(activity_new(runner, own), &body, suite->context, 0) == TEST_SKIPPED)
      outcome = TEST_SKIPPED;
  }
  return outcome;
}

static bool enter_suites(Runner *runner, Suite *suite) {
  if (!suite) return true;
  if (!enter_suites(runner, suite->parent)) return false;
  if (!suite->is_entered && !runner->vm->unwinding) {
    SAVE(runner->vm, suite);
    suite->is_entered = true;
    Suite *own = suite->hooks[BEFORE_ALL].count ? suite_new(runner, suite, UNDEFINED) : NULL;
    suite->is_skipped = run_hooks(runner, suite, BEFORE_ALL, own) == TEST_SKIPPED;
  }
  return !suite->is_skipped;
}

static bool run_before_each(Runner *runner, Suite *suite, Suite *own) {
  return !suite || (run_before_each(runner, suite->parent, own) &&
                    run_hooks(runner, suite, BEFORE_EACH, own) != TEST_SKIPPED);
}

// Benchmarks.

static bool is_out_of_time(Vm *vm) { return vm->hooks.budgets.ends_job(vm, NULL); }

// One call of a benchmark's function, which may give the function that is really measured.
static Value call_round(Vm *vm, const Body *body, Value function, Value self) {
  Value result = vm_call_each(vm, function, self, body->arguments, body->count);
  return is_kind(result, OBJECT_PROMISE) ? promise_await(vm, result) : result;
}

static void loop_body(Vm *vm, const Body *body, Value self, uint32_t rounds) {
  Value function = body->function, result = call_round(vm, body, function, self);
  Object *generator = is_kind(result, OBJECT_GENERATOR) ? as_object(result) : NULL;
  if (generator && vm_resume(vm, generator, RESUME_NEXT, UNDEFINED, &result)) {
    function = is_callable(result) ? result : known_member(vm, result, "bench");
  } else if (body->style == STYLE_PREPARE && is_callable(result)) {
    function = result;
  } else {
    rounds--;
  }
  for (uint32_t i = 0; i < rounds && !is_out_of_time(vm) && !vm->unwinding; i++)
    call_round(vm, body, function, self);
}

static TestOutcome run_loop(Vm *vm, const Body *body, Value self, uint32_t rounds) {
  Value exception;
  vm_try(vm);
  loop_body(vm, body, self, rounds);
  if (vm_catch(vm, &exception)) return TEST_THREW;
  return vm->unwinding ? TEST_STOPPED : TEST_FINISHED;
}

// Tests.

static TestOutcome run_body(Runner *runner, const Declaration *test, Suite *own, uint32_t depth) {
  Activity *outer = runner->running;
  Suite *suite = runner->suite;
  Activity *activity = runner->running = activity_new(runner, own);
  runner->suite = own;
  TestOutcome outcome = run_activity(activity, &test->body, test->suite->context, depth);
  runner->running = outer;
  runner->suite = suite;
  return outcome;
}

static TestOutcome run_rounds(Runner *runner, const Declaration *test, Suite *own, uint32_t rounds,
                              uint32_t depth) {
  Vm *vm = runner->vm;
  Style style = test->body.style;
  if (style == STYLE_LOOP || style == STYLE_PREPARE)
    return run_loop(vm, &test->body, test->suite->context, rounds);
  bool repeated = vm->heap.cursor.repeated;
  vm->heap.cursor.repeated |= style == STYLE_DEFER;
  TestOutcome outcome = run_body(runner, test, own, depth);
  for (uint32_t i = 1; style == STYLE_DEFER && i < rounds && outcome == TEST_FINISHED && !is_out_of_time(vm);
       i++)
    outcome = run_body(runner, test, own, depth);
  vm->heap.cursor.repeated = repeated;
  return outcome;
}

static TestOutcome run_case(Runner *runner, const Declaration *test, uint32_t rounds, uint32_t depth) {
  if (!enter_suites(runner, test->suite)) return TEST_SKIPPED;
  Suite *own = suite_new(runner, test->suite, UNDEFINED);
  uint32_t spies = runner->spies.count;
  TestOutcome outcome =
      run_before_each(runner, test->suite, own) ? run_rounds(runner, test, own, rounds, depth) : TEST_SKIPPED;
  run_hooks(runner, own, AFTER_ALL, own);
  for (Suite *suite = test->suite; suite; suite = suite->parent) run_hooks(runner, suite, AFTER_EACH, own);
  if (test->body.style == STYLE_NODE) mocks_restore(runner, spies);
  return outcome;
}

TestOutcome runner_run(Runner *runner, uint32_t index, uint32_t rounds) {
  Vm *vm = runner->vm;
  SAVE(vm, runner);
  Declaration test = runner->cases.items[index];
  TestOutcome outcome = run_case(runner, &test, rounds ? rounds : 1, 0);
  for (Suite *suite = test.suite; suite && suite->last_test == index; suite = suite->parent) {
    if (suite->hooks[AFTER_ALL].count)
      run_hooks(runner, suite, AFTER_ALL, suite_new(runner, suite, UNDEFINED));
    SAVE(vm, suite);
    suite->is_entered = false;
  }
  vm_recover(vm);
  return outcome;
}
