// Fake timers. The event loop's time is virtual already, so a test only needs ways to move it on.
#include "run/interp/jobs.h"
#include "run/testing/testing.h"

enum { MAX_TIMERS_RUN = 1000 };

typedef enum { BY_TIME, PENDING_TIMERS, NEXT_TIMER, ALL_TIMERS, ASYNC = 4 } Advance;

static Value ring(Vm *vm, const Call *call) {
  slot_set(vm, call->bound, 0, TRUE_VALUE);
  return UNDEFINED;
}

static double last_due(const Vm *vm) {
  double due = clock_now(vm);
  for (uint32_t i = 0; i < vm->event_loop.timers.count; i++)
    due = fmax(due, vm->event_loop.timers.items[i].due);
  return due;
}

static Value delay_of(Vm *vm, const Call *call) {
  Advance how = (Advance)(call->variant & ~ASYNC);
  if (how == BY_TIME) return argument(call, 0);
  bool is_next = how == NEXT_TIMER && vm->event_loop.timers.count > 0;
  return number_value(ceil((is_next ? vm->event_loop.timers.items[0].due : last_due(vm)) - clock_now(vm)));
}

// It ends with a timer of its own, which falls due after those that are due as early.
static Value advance(Vm *vm, const Call *call) {
  const Runner *runner = payload_of(call->bound);
  Value has_rung = slots_new(vm, &FALSE_VALUE, 1), arguments[] = {UNDEFINED, delay_of(vm, call)};
  if (call->variant & ASYNC) {
    Object *promise = promise_new(vm);
    arguments[0] = promise_callback(vm, promise);
    vm_call(vm, runner->set_timeout, UNDEFINED, arguments, 2);
    return object_value(promise);
  }
  arguments[0] = new_bound_native(vm, ring, 0, has_rung);
  if (call->variant != ALL_TIMERS) vm_call(vm, runner->set_timeout, UNDEFINED, arguments, 2);
  Job job;
  for (uint32_t i = 0; i < MAX_TIMERS_RUN && value_is(slot_get(has_rung, 0), FALSE_VALUE) && vm_tick(vm, 1) &&
                       timers_take(vm, &job);
       i++)
    job.run(vm, &job);
  return call->self;
}

static Value install_clock(Vm *vm, const Call *call) {
  (void)vm;
  Runner *runner = payload_of(call->bound);
  static const NativeMethod removal = {"restore uninstall", native_nothing, 0, 0};
  Value clock = model_with(runner, &removal, 1);
  add_fake_timers(runner, clock);
  return clock;
}

void add_fake_timers(Runner *runner, Value model) {
  static const NativeMethod methods[] = {
      {"advanceTimersByTime tick", advance, 0, BY_TIME},
      {"advanceTimersByTimeAsync tickAsync", advance, 0, BY_TIME | ASYNC},
      {"runOnlyPendingTimers runToLast", advance, 0, PENDING_TIMERS},
      {"runOnlyPendingTimersAsync runAllTimersAsync runAllAsync", advance, 0, PENDING_TIMERS | ASYNC},
      {"advanceTimersToNextTimer next", advance, 0, NEXT_TIMER},
      {"advanceTimersToNextTimerAsync nextAsync", advance, 0, NEXT_TIMER | ASYNC},
      {"runAllTimers runAll", advance, 0, ALL_TIMERS},
      {"useFakeTimers install", install_clock, 0, 0},
      {"useRealTimers setSystemTime setTime clearAllTimers runAllTicks enable reset", native_self, 0, 0},
  };
  model_add_methods(runner, model, methods, COUNT_OF(methods));
}
