// `describe`, `it` and the hooks, with their modifiers. One that is not named here, such as `only` or
// `concurrent`, changes nothing: every test that could run is wanted.
#include "run/testing/testing.h"

// The slots of a declarer.
enum { RUNNER, STYLE, SUITE, TABLE, SLOT_COUNT };
// Its variant is one of these, or a HookKind.
enum { DECLARES_TEST = HOOK_KINDS, DECLARES_SUITE, SPREADS_ROWS = 8 };

static Value declare(Vm *vm, const Call *call);
static Value declarer_prototype(Runner *runner);

static Value declarer_new(Runner *runner, int variant, Style style, Suite *suite, Value table) {
  Vm *vm = runner->vm;
  Value slots[SLOT_COUNT] = {pointer_value(runner), smi_value((int32_t)style), pointer_value(suite), table};
  Value declarer =
      model_new(vm, declare, variant, slots_new(vm, slots, SLOT_COUNT), declarer_prototype(runner));
  return model_answer_all(vm, declarer, declarer);
}

Value declarer_of_tests(Runner *runner, Style style, Suite *suite) {
  return declarer_new(runner, DECLARES_TEST, style, suite, UNDEFINED);
}

Value declarer_of_suites(Runner *runner) {
  return declarer_new(runner, DECLARES_SUITE, STYLE_DONE, NULL, UNDEFINED);
}

Value last_function(const Call *call) {
  for (uint32_t i = call->count; i-- > 0;) {
    if (is_callable(argument(call, i))) return argument(call, i);
  }
  return UNDEFINED;
}

static bool is_skipped_by_options(Vm *vm, const Call *call) {
  for (uint32_t i = 0; i < call->count; i++) {
    Value options = argument(call, i);
    if (!is_kind(options, OBJECT_PLAIN)) continue;
    Value skip = known_member(vm, options, "skip");
    if (!is_unknown(skip) && vm_truthy(vm, skip)) return true;
  }
  return false;
}

static void declare_suite(Runner *runner, Suite *parent, Value name, Body body) {
  Vm *vm = runner->vm;
  Suite *outer = runner->suite, *suite = suite_new(runner, parent, name);
  SAVE(vm, runner);
  runner->suite = suite;
  // What a suite throws costs only the tests that it had yet to declare.
  Value result, context = body.count ? UNDEFINED : context_new(runner, NULL, STYLE_NODE);
  vm_try(vm);
  result = vm_call(vm, body.function, suite->context, body.count ? body.arguments : &context,
                   body.count ? body.count : 1);
  if (is_kind(result, OBJECT_PROMISE)) promise_await(vm, result);
  vm_catch(vm, &result);
  runner->suite = outer;
}

static Value declare_one(Runner *runner, int what, Suite *suite, Value name, Body body) {
  if (what == DECLARES_TEST) return runner_declare(runner, suite, name, body);
  if (what == DECLARES_SUITE) {
    declare_suite(runner, suite, name, body);
  } else {
    // tap's hooks need no `t.end()`.
    if (body.style == STYLE_TAP) body.style = STYLE_CONTEXT;
    suite_add_hook(runner->vm, suite, (HookKind)what, body);
  }
  return model_ignored(runner);
}

static Body with_row(Vm *vm, Body body, Value row, bool spreads) {
  Values values = {0};
  if (spreads && is_kind(row, OBJECT_ARRAY)) {
    for (uint32_t i = 0; i < as_object(row)->length && vm_tick(vm, 1); i++) {
      Value value = vm_get(vm, row, index_key(i));
      vec_push(vm->heap.arena, &values, value);
    }
  } else {
    vec_push(vm->heap.arena, &values, row);
  }
  body.arguments = values.items;
  body.count = values.count;
  return body;
}

// AVA passes what follows the function on to it, after `t`.
static Body with_macro_arguments(Vm *vm, Body body, const Call *call, uint32_t first) {
  Value *arguments =
      arena_copy(vm->heap.arena, call->arguments + first, (call->count - first) * sizeof(Value));
  arguments[0] = HOLE;
  body.arguments = arguments;
  body.count = call->count - first;
  return body;
}

static Value declare(Vm *vm, const Call *call) {
  Runner *runner = payload_of(slot_get(call->bound, RUNNER));
  Suite *suite = payload_of(slot_get(call->bound, SUITE));
  if (!suite) suite = runner->suite;
  int what = call->variant & ~SPREADS_ROWS;
  // The name may be a function too.
  uint32_t at = is_callable(argument(call, 1)) ? 1 : 0;
  while (at < call->count && !is_callable(argument(call, at))) at++;
  if (at == call->count || is_skipped_by_options(vm, call)) return model_ignored(runner);
  Body body = {.function = argument(call, at), .style = (Style)as_smi(slot_get(call->bound, STYLE))};
  Value name = argument(call, 0), table = slot_get(call->bound, TABLE), row;
  if (is_undefined(table)) {
    if (what == DECLARES_TEST && body.style == STYLE_CONTEXT && at + 1 < call->count)
      body = with_macro_arguments(vm, body, call, at);
    return declare_one(runner, what, suite, name, body);
  }
  for (Value rows = vm_iterate(vm, table); vm_next(vm, rows, &row);)
    declare_one(runner, what, suite, name, with_row(vm, body, row, call->variant & SPREADS_ROWS));
  return model_ignored(runner);
}

// Modifiers.

// The receiver, with another variant and table.
static Value derive(const Call *call, int variant, Value table) {
  Value slots = model_state(call->self, declare);
  if (is_undefined(slots)) return declarer_new(payload_of(call->bound), variant, STYLE_DONE, NULL, table);
  return declarer_new(payload_of(call->bound), variant, (Style)as_smi(slot_get(slots, STYLE)),
                      payload_of(slot_get(slots, SUITE)), table);
}

static int what_is_declared(Value declarer) {
  if (is_undefined(model_state(declarer, declare))) return DECLARES_TEST;
  return closure_of(as_object(declarer))->variant & ~SPREADS_ROWS;
}

// each`a | b \n ${1} | ${2}` gives each row as an object.
static Value template_rows(Vm *vm, const Call *call) {
  Value heading = vm_get(vm, argument(call, 0), index_key(0));
  const char *text = is_string(heading) ? string_to_text(&vm->heap, as_string(heading)).bytes : "";
  static const char separators[] = "| \t\r\n";
  KeyVec columns = {0};
  while (*(text += strspn(text, separators))) {
    Text name = {text, (uint32_t)strcspn(text, separators)};
    vec_push(vm->heap.arena, &columns, key_from_text(&vm->heap, name));
    text += name.length;
  }
  Values rows = {0};
  for (uint32_t at = 1; columns.count && at + columns.count <= call->count; at += columns.count) {
    Object *row = vm_new_object(vm, columns.count, STEP_BUILTIN);
    for (uint32_t i = 0; i < columns.count; i++)
      vm_define(vm, row, columns.items[i], argument(call, at + i), STEP_LITERAL_KEY);
    vec_push(vm->heap.arena, &rows, object_value(row));
  }
  return object_value(vm_new_array(vm, rows.items, rows.count, PACKED_ELEMENTS));
}

// The variant is SPREADS_ROWS for `each`, and 0 for `for`.
static Value over_table(Vm *vm, const Call *call) {
  int what = what_is_declared(call->self);
  // uvu's `test.before.each(hook)`.
  if (what < HOOK_KINDS) {
    Value hook = derive(call, what == BEFORE_ALL ? BEFORE_EACH : AFTER_EACH, UNDEFINED);
    return vm_call(vm, hook, UNDEFINED, call->arguments, call->count);
  }
  return derive(call, what | call->variant, call->count > 1 ? template_rows(vm, call) : argument(call, 0));
}

// The variant is the truth that skips. A condition that is unknown skips nothing.
static Value unless(Vm *vm, const Call *call) {
  Value condition = argument(call, 0);
  bool skips = !is_unknown(condition) && vm_truthy(vm, condition) == call->variant;
  return skips ? native_ignored(vm, call) : call->self;
}

static Value macro(Vm *vm, const Call *call) {
  return is_callable(argument(call, 0)) ? argument(call, 0) : known_member(vm, argument(call, 0), "exec");
}

static Value sibling(Vm *vm, const Call *call) {
  (void)vm;
  return derive(call, call->variant, UNDEFINED);
}

static const NativeMethod siblings[] = {
    {"before beforeAll suiteSetup", sibling, 0, BEFORE_ALL},
    {"beforeEach setup", sibling, 0, BEFORE_EACH},
    {"afterEach teardown", sibling, 0, AFTER_EACH},
    {"after afterAll suiteTeardown onFinish onTestFinished", sibling, 0, AFTER_ALL},
    {"it test specify fit", sibling, 0, DECLARES_TEST},
    {"describe suite context experiment fdescribe", sibling, 0, DECLARES_SUITE},
};

static Value make_declarer_prototype(Runner *runner) {
  static const NativeMethod methods[] = {
      {"each", over_table, 0, SPREADS_ROWS}, {"for", over_table, 0, 0},     {"skipIf", unless, 0, true},
      {"runIf if", unless, 0, false},        {"extend", native_self, 0, 0}, {"macro", macro, 0, 0},
  };
  Value prototype = model_with(runner, methods, COUNT_OF(methods));
  model_add_getters(runner, prototype, siblings, COUNT_OF(siblings));
  model_set(runner->vm, prototype, "skip todo onFailure", model_ignored(runner));
  return prototype;
}

static Value declarer_prototype(Runner *runner) {
  return model_once(runner, MODEL_DECLARER_PROTOTYPE, make_declarer_prototype);
}

void add_declarers(Runner *runner, Value model, Style style) {
  for (size_t i = 0; i < COUNT_OF(siblings); i++)
    model_set(runner->vm, model, siblings[i].name,
              declarer_new(runner, siblings[i].variant, style, NULL, UNDEFINED));
  model_set(runner->vm, model, "xit xtest xspecify xdescribe xcontext onTestFailed", model_ignored(runner));
}
