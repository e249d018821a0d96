// Node's timers, `process.nextTick` and `queueMicrotask`.
#include "run/builtins/builtins.h"
#include "run/interp/jobs.h"
#include "run/interp/promise.h"
#include "run/platform/platform.h"

// In milliseconds. A delay that comes from outside is more often a timeout than a way to yield.
enum { UNKNOWN_DELAY = 1000 };

static const char TIMER_BRAND[] = "Timer";

typedef enum { TIMEOUT, INTERVAL, IMMEDIATE } TimerKind;

// The variant is the queue.
static Value enqueue_callback(Vm *vm, const Call *call) {
  if (!may_be_callable(argument(call, 0))) return type_error(vm);
  uint32_t count = call->variant == QUEUE_NEXT_TICK ? rest_count(call, 1) : 0;
  job_enqueue(vm, (QueueKind)call->variant,
              job_of_call(vm, argument(call, 0), rest_arguments(call, 1), count));
  return UNDEFINED;
}

static double delay_of(Vm *vm, Value given) {
  Value delay = vm_to_number(vm, given);
  if (!is_number(delay)) return UNKNOWN_DELAY;
  return as_number(delay) >= 1 && as_number(delay) <= INT32_MAX ? trunc(as_number(delay)) : 1;
}

static Object *timer_prototype(const Vm *vm, bool is_immediate) {
  return vm->intrinsics[is_immediate ? INTRINSIC_IMMEDIATE_PROTOTYPE : INTRINSIC_TIMEOUT_PROTOTYPE];
}

static bool is_timer(Value value) { return is_object(value) && branded_data(as_object(value), TIMER_BRAND); }

static Value timer_new(Vm *vm, Value callback, double delay, bool repeats, const Value *arguments,
                       uint32_t count) {
  Object *timer = vm_new_builtin(vm, OBJECT_HOST, timer_prototype(vm, delay == 0), UNDEFINED, HOLEY_ELEMENTS);
  // Node's own fields are left out.
  object_add_flags(&vm->heap, timer, OBJECT_OPEN | OBJECT_UNSURE);
  *(Timer *)object_add_data(&vm->heap, timer, sizeof(Timer)) =
      (Timer){.brand = TIMER_BRAND,
              .callback = callback,
              .arguments = arena_copy(vm->heap.arena, arguments, count * sizeof(Value)),
              .count = count,
              .delay = delay,
              .repeats = repeats};
  timer_start(vm, timer);
  return object_value(timer);
}

void timer_in_background(Vm *vm, Value callback, Value delay) {
  timer_of(as_object(timer_new(vm, callback, delay_of(vm, delay), false, NULL, 0)))->is_unreferenced = true;
}

static Value set_timer(Vm *vm, const Call *call) {
  if (!may_be_callable(argument(call, 0))) return type_error(vm);
  uint32_t first = call->variant == IMMEDIATE ? 1 : 2;
  return timer_new(vm, argument(call, 0), call->variant == IMMEDIATE ? 0 : delay_of(vm, argument(call, 1)),
                   call->variant == INTERVAL, rest_arguments(call, first), rest_count(call, first));
}

static Value clear_timer(Vm *vm, const Call *call) {
  Value given = argument(call, 0);
  if (is_string(given)) given = vm_to_number(vm, given);
  Object *timer = is_timer(given) ? as_object(given) : NULL;
  if (is_smi(given) && as_smi(given) > 0) timer = timer_find(vm, (uint32_t)as_smi(given));
  if (timer && (timer_of(timer)->delay == 0) == (call->variant == IMMEDIATE)) timer_clear(vm, timer);
  return UNDEFINED;
}

typedef enum { REF, UNREF, HAS_REF, REFRESH, CLOSE, TO_PRIMITIVE } TimerMethod;

static Value timer_method(Vm *vm, const Call *call) {
  if (!is_timer(call->self)) return wrong_receiver(vm, call, TYPE_ANY);
  Object *object = as_object(call->self);
  Timer *timer = timer_of(object);
  object_touch(&vm->heap, object);
  switch ((TimerMethod)call->variant) {
    case REF:
    case UNREF: timer->is_unreferenced = call->variant == UNREF; break;
    case HAS_REF: return boolean_value(!timer->is_unreferenced);
    case REFRESH: timer_start(vm, object); break;
    case CLOSE: timer_clear(vm, object); break;
    case TO_PRIMITIVE: timer->id = object_id(&vm->heap, object).index; return number_value(timer->id);
  }
  return call->self;
}

// `timers/promises`.

static Value fulfil(Vm *vm, const Call *call) {
  promise_resolve(vm, as_object(call->bound), argument(call, 0));
  return UNDEFINED;
}

// The slots are the promise and its timer.
static Value cancel(Vm *vm, const Call *call) {
  timer_clear(vm, as_object(slot_get(call->bound, 1)));
  promise_reject(vm, as_object(slot_get(call->bound, 0)), abort_error(vm, "AbortError"));
  return UNDEFINED;
}

static Value promise_after(Vm *vm, double delay, Value value, Value options) {
  Value promise = object_value(promise_new(vm));
  Value timer = timer_new(vm, new_bound_native(vm, fulfil, 0, promise), delay, false, &value, 1);
  if (!is_object(options)) return promise;
  timer_of(as_object(timer))->is_unreferenced = value_is(vm_get(vm, options, vm_key(vm, "ref")), FALSE_VALUE);
  signal_watch(vm, vm_get(vm, options, vm_key(vm, "signal")),
               new_bound_native(vm, cancel, 0, slots_new(vm, (Value[]){promise, timer}, 2)));
  return promise;
}

static Value promise_timer(Vm *vm, const Call *call) {
  if (call->variant == IMMEDIATE) return promise_after(vm, 0, argument(call, 0), argument(call, 1));
  return promise_after(vm, delay_of(vm, argument(call, 0)), argument(call, 1), argument(call, 2));
}

static Value scheduler_wait(Vm *vm, const Call *call) {
  return promise_after(vm, delay_of(vm, argument(call, 0)), UNDEFINED, argument(call, 1));
}

enum { SLOT_DELAY, SLOT_VALUE, SLOT_OPTIONS };

static Value next_interval(Vm *vm, const Call *call) {
  return promise_after(vm, as_number(slot_get(call->bound, SLOT_DELAY)),
                       new_iterator_result(vm, slot_get(call->bound, SLOT_VALUE), false),
                       slot_get(call->bound, SLOT_OPTIONS));
}

static Value promise_interval(Vm *vm, const Call *call) {
  Value slots[] = {number_value(delay_of(vm, argument(call, 0))), argument(call, 1), argument(call, 2)};
  return new_async_iterator(vm, next_interval, NULL, slots_new(vm, slots, COUNT_OF(slots)));
}

static void install_timer_prototypes(Vm *vm) {
  static const NativeMethod shared[] = {
      {"ref", timer_method, 0, REF}, {"unref", timer_method, 0, UNREF}, {"hasRef", timer_method, 0, HAS_REF}};
  static const NativeMethod of_timeouts[] = {{"refresh", timer_method, 0, REFRESH},
                                             {"close", timer_method, 0, CLOSE},
                                             {"Symbol(Symbol.toPrimitive)", timer_method, 0, TO_PRIMITIVE}};
  install_methods(vm, timer_prototype(vm, true), shared, COUNT_OF(shared));
  install_methods(vm, timer_prototype(vm, false), shared, COUNT_OF(shared));
  install_methods(vm, timer_prototype(vm, false), of_timeouts, COUNT_OF(of_timeouts));
}

static Object *install_timer_promises(Vm *vm) {
  static const NativeMethod methods[] = {{"setTimeout", promise_timer, 2, TIMEOUT},
                                         {"setImmediate", promise_timer, 1, IMMEDIATE},
                                         {"setInterval", promise_interval, 2, 0}};
  static const NativeMethod scheduler[] = {{"wait", scheduler_wait, 2, 0},
                                           {"yield", promise_timer, 0, IMMEDIATE}};
  Object *module = install_open_object(vm, vm->intrinsics[INTRINSIC_HOST_MODULES], "timers/promises");
  install_methods(vm, module, methods, COUNT_OF(methods));
  install_methods(vm, install_open_object(vm, module, "scheduler"), scheduler, COUNT_OF(scheduler));
  return module;
}

void install_timers(Vm *vm, Object *process) {
  static const NativeMethod timers[] = {
      {"setTimeout", set_timer, 2, TIMEOUT},     {"clearTimeout", clear_timer, 1, TIMEOUT},
      {"setInterval", set_timer, 2, INTERVAL},   {"clearInterval", clear_timer, 1, INTERVAL},
      {"setImmediate", set_timer, 1, IMMEDIATE}, {"clearImmediate", clear_timer, 1, IMMEDIATE},
  };
  static const NativeMethod microtask = {"queueMicrotask", enqueue_callback, 1, QUEUE_MICROTASK};
  static const NativeMethod next_tick = {"nextTick", enqueue_callback, 1, QUEUE_NEXT_TICK};
  Object *global = vm->intrinsics[INTRINSIC_GLOBAL], *promises = install_timer_promises(vm);
  Object *module = install_open_object(vm, vm->intrinsics[INTRINSIC_HOST_MODULES], "timers");
  install_timer_prototypes(vm);
  install_methods(vm, global, timers, COUNT_OF(timers));
  install_methods(vm, global, &microtask, 1);
  install_methods(vm, process, &next_tick, 1);
  install_value(vm, module, "promises", object_value(promises));
  for (size_t i = 0; i < COUNT_OF(timers); i++) {
    uint32_t key = vm_key(vm, timers[i].name).id;
    Value function = object_find(global, key)->value;
    install_value(vm, module, timers[i].name, function);
    if (timers[i].run == set_timer && timers[i].variant != INTERVAL)
      install_promisified(vm, as_object(function), object_find(promises, key)->value);
  }
}
