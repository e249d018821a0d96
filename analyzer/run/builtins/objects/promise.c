// The class Promise.
#include "run/interp/promise.h"
#include "run/builtins/builtins.h"
#include "run/builtins/objects.h"

static Value construct_promise(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target) || !may_be_callable(argument(call, 0))) return type_error(vm);
  Object *promise = promise_start(vm, new_instance(vm, call, OBJECT_PROMISE, HOLEY_ELEMENTS));
  promise_run_executor(vm, promise, argument(call, 0), UNDEFINED);
  return object_value(promise);
}

static Value chain(Vm *vm, Value source, Value on_fulfilled, Value on_rejected) {
  Object *derived = promise_new(vm);
  promise_react(vm, source, on_fulfilled, on_rejected, derived);
  return object_value(derived);
}

static Value promise_then(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_PROMISE)) return wrong_receiver(vm, call, TYPE_OBJECT);
  return chain(vm, call->self, argument(call, 0), argument(call, 1));
}

static Value promise_catch(Vm *vm, const Call *call) {
  return invoke_method(vm, call->self, "then", (Value[]){UNDEFINED, argument(call, 0)}, 2);
}

static Value pass_outcome_on(Vm *vm, const Call *call) {
  if (call->variant == REJECTED) vm_throw(vm, call->bound);
  return resolved(call->bound);
}

static Value run_finally(Vm *vm, const Call *call) {
  Value result = vm_call(vm, call->bound, UNDEFINED, NULL, 0);
  return chain(vm, result, new_bound_native(vm, pass_outcome_on, call->variant, argument(call, 0)),
               UNDEFINED);
}

static Value promise_finally(Vm *vm, const Call *call) {
  Value handlers[] = {UNDEFINED, UNDEFINED};
  if (may_be_callable(argument(call, 0))) {
    handlers[0] = new_bound_native(vm, run_finally, FULFILLED, argument(call, 0));
    handlers[1] = new_bound_native(vm, run_finally, REJECTED, argument(call, 0));
  }
  return invoke_method(vm, call->self, "then", handlers, 2);
}

static Value promise_of(Vm *vm, const Call *call) {
  return promise_settled(vm, argument(call, 0), call->variant == REJECTED);
}

static Value promise_try(Vm *vm, const Call *call) {
  Value result;
  bool returned =
      call_catching(vm, argument(call, 0), UNDEFINED, rest_arguments(call, 1), rest_count(call, 1), &result);
  return promise_settled(vm, result, !returned);
}

static Value promise_with_resolvers(Vm *vm, const Call *call) {
  (void)call;
  Object *promise = promise_new(vm);
  Value resolvers[2];
  promise_make_resolvers(vm, promise, resolvers);
  Object *result = vm_new_object(vm, 3, STEP_BUILTIN);
  define_named(vm, result, "promise", object_value(promise));
  define_named(vm, result, "resolve", resolvers[0]);
  define_named(vm, result, "reject", resolvers[1]);
  return object_value(result);
}

void install_promise(Vm *vm) {
  static const NativeMethod constructor = {"Promise", construct_promise, 1, 0};
  static const NativeMethod methods[] = {
      {"then", promise_then, 2, 0},
      {"catch", promise_catch, 1, 0},
      {"finally", promise_finally, 1, 0},
  };
  static const NativeMethod statics[] = {
      {"reject", promise_of, 1, REJECTED},
      {"resolve", promise_of, 1, FULFILLED},
      {"try", promise_try, 1, 0},
      {"withResolvers", promise_with_resolvers, 0, 0},
  };
  Object *prototype = vm->intrinsics[INTRINSIC_PROMISE_PROTOTYPE];
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_tag(vm, prototype, "Promise");
  Object *promise = install_class(vm, &constructor, prototype);
  install_methods(vm, promise, statics, COUNT_OF(statics));
  install_promise_combinators(vm, promise);
}
