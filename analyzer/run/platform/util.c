// Node's `util`: the parts that link prototypes or carry functions.
#include "run/builtins/builtins.h"
#include "run/builtins/objects/descriptor.h"
#include "run/interp/jobs.h"
#include "run/interp/promise.h"
#include "run/platform/platform.h"

static Value util_inherits(Vm *vm, const Call *call) {
  Value derived = argument(call, 0), base = argument(call, 1);
  Value prototype = vm_get(vm, derived, name_key(NAME_PROTOTYPE)),
        parent = vm_get(vm, base, name_key(NAME_PROTOTYPE));
  if (!is_object(derived) || !is_object(prototype)) return UNDEFINED;
  if (!is_object(parent) && !is_unknown(parent)) return type_error(vm);
  object_define(&vm->heap, as_object(derived), vm_key(vm, "super_").id, base, ATTRIBUTE_DONT_ENUM,
                STEP_DEFINE);
  return change_prototype(vm, prototype, parent) ? UNDEFINED : type_error(vm);
}

static Value util_deprecate(Vm *vm, const Call *call) {
  (void)vm;
  return argument(call, 0);
}

// If the callback goes to code that the analysis cannot see, the promise gets an unknown in the end.
static Value call_promisified(Vm *vm, const Call *call) {
  Object *promise = promise_new(vm);
  Value callback = promise_callback(vm, promise), exception;
  Value *arguments = ARENA_ARRAY(vm->heap.arena, Value, call->count + 1);
  for (uint32_t i = 0; i < call->count; i++) arguments[i] = call->arguments[i];
  arguments[call->count] = callback;
  if (!call_catching(vm, call->bound, call->self, arguments, call->count + 1, &exception))
    promise_reject(vm, promise, exception);
  Value outcome[] = {UNDEFINED, vm_unknown_result(vm, call, TYPE_ANY)};
  job_enqueue(vm, QUEUE_IDLE, job_of_call(vm, callback, outcome, 2));
  return object_value(promise);
}

static Value util_promisify(Vm *vm, const Call *call) {
  Value original = argument(call, 0);
  if (!is_object(original)) return vm_unknown_result(vm, call, TYPE_FUNCTION);
  Value custom = vm_get(vm, original, name_key(as_symbol(call->bound)));
  return is_object(custom) ? custom : new_bound_native(vm, call_promisified, 0, original);
}

static Value util_debuglog(Vm *vm, const Call *call) {
  (void)call;
  return new_bound_native(vm, native_unknown, 0, UNDEFINED);
}

static Value custom_symbol(Vm *vm, const char *name) {
  const char *key = arena_format(vm->heap.arena, "nodejs.util.%s.custom", name);
  return registered_symbol(vm, string_value(string_from_text(&vm->heap, text_of(key))));
}

void install_promisified(Vm *vm, Object *function, Value promisified) {
  object_install(&vm->heap, function, as_symbol(custom_symbol(vm, "promisify")), promisified,
                 ATTRIBUTE_DONT_ENUM);
}

// A function with a `custom` symbol, which it is also bound to.
static void install_customisable(Vm *vm, Object *util, const NativeMethod *method) {
  Value symbol = custom_symbol(vm, method->name);
  Object *function = vm_new_native(vm, method, symbol);
  object_add_flags(&vm->heap, function, OBJECT_OPEN);
  install_value(vm, function, "custom", symbol);
  install_value(vm, util, method->name, object_value(function));
}

void install_util_module(Vm *vm) {
  static const NativeMethod inspect = {"inspect", native_unknown, 2, TYPE_STRING};
  static const NativeMethod promisify = {"promisify", util_promisify, 1, 0};
  static const NativeMethod methods[] = {
      {"inherits", util_inherits, 2, 0},           {"deprecate", util_deprecate, 3, 0},
      {"debuglog", util_debuglog, 2, 0},           {"format", native_unknown, 0, TYPE_STRING},
      {"isDeepStrictEqual", decided_result, 2, 0},
  };
  Object *util = install_open_object(vm, vm->intrinsics[INTRINSIC_HOST_MODULES], "util");
  install_methods(vm, util, methods, COUNT_OF(methods));
  install_util_types(vm, util);
  install_customisable(vm, util, &inspect);
  install_customisable(vm, util, &promisify);
}
