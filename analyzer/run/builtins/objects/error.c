// Error and its subclasses.
#include "base/hash.h"
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"

enum { STACK_TRACE_LIMIT = 10 };

// A program that sets `Error.prepareStackTrace` mostly does so to get the list of call sites.
static Value unknown_stack(Vm *vm, const Call *call) {
  const Property *class = object_find(vm->intrinsics[INTRINSIC_ERROR_PROTOTYPE], NAME_CONSTRUCTOR);
  const Property *hook = class && is_object(class->value)
                             ? object_find(as_object(class->value), vm_key(vm, "prepareStackTrace").id)
                             : NULL;
  if (!hook || !code_of(hook->value)) return vm_unknown_result(vm, call, TYPE_STRING);
  Value sites[STACK_TRACE_LIMIT];
  for (uint32_t i = 0; i < STACK_TRACE_LIMIT; i++)
    sites[i] = unknown_new(&vm->heap, TYPE_OBJECT, hash_mix(vm_call_seed(vm, call), i));
  return object_value(vm_new_array(vm, sites, STACK_TRACE_LIMIT, PACKED_ELEMENTS));
}

// Code that sets `Error.prepareStackTrace` around a capture does so to get at the frames.
static Value captured_stack(Vm *vm, const Call *call) {
  const Property *class = object_find(vm->intrinsics[INTRINSIC_ERROR_PROTOTYPE], NAME_CONSTRUCTOR);
  const Property *hook = class && is_object(class->value)
                             ? object_find(as_object(class->value), vm_key(vm, "prepareStackTrace").id)
                             : NULL;
  return vm_unknown_result(vm, call, hook && code_of(hook->value) ? TYPE_OBJECT : TYPE_STRING);
}

static void define_hidden(Vm *vm, Object *error, const char *name, Value value) {
  object_define(&vm->heap, error, vm_key(vm, name).id, value, ATTRIBUTE_DONT_ENUM, STEP_DEFINE);
}

// The variant is the position of the message: AggregateError takes its errors first.
static Value construct_error(Vm *vm, const Call *call) {
  uint32_t first = (uint32_t)call->variant;
  Object *error = new_instance(vm, call, OBJECT_ERROR, HOLEY_ELEMENTS);
  object_install(&vm->heap, error, vm_key(vm, "stack").id, unknown_stack(vm, call), ATTRIBUTE_DONT_ENUM);
  Value message = argument(call, first);
  if (!is_undefined(message)) define_hidden(vm, error, "message", vm_to_string(vm, message));
  Value options = argument(call, first + 1);
  if (is_object(options) && vm_has(vm, options, vm_key(vm, "cause"))) {
    define_hidden(vm, error, "cause", vm_get(vm, options, vm_key(vm, "cause")));
  }
  if (first > 0) {
    uint32_t length;
    Values errors = list_drain(vm, argument(call, 0), UNDEFINED, UNDEFINED, &length);
    define_hidden(vm, error, "errors", list_new_array(vm, errors, length, PACKED_SMI_ELEMENTS));
  }
  return object_value(error);
}

static Value capture_stack_trace(Vm *vm, const Call *call) {
  Value target = argument(call, 0);
  if (!is_object(target)) return is_unknown(target) ? UNDEFINED : type_error(vm);
  const Property *stack = object_find(as_object(target), vm_key(vm, "stack").id);
  if (stack || !vm->traits->stack_is_accessor_pair) {
    object_normalise(&vm->heap, as_object(target), STEP_RECONFIGURE, vm_key(vm, "stack").id);
    stack = object_find(as_object(target), vm_key(vm, "stack").id);
  }
  if (stack && !stack->is_accessor) {
    object_overwrite(&vm->heap, as_object(target), stack, captured_stack(vm, call));
  } else if (!stack && as_object(target)->integrity == INTEGRITY_OPEN) {
    define_hidden(vm, as_object(target), "stack", captured_stack(vm, call));
  }
  return UNDEFINED;
}

static Value text_or(Vm *vm, Value value, const char *fallback) {
  return is_undefined(value) ? vm_string(vm, text_of(fallback)) : vm_to_string(vm, value);
}

static bool is_empty_text(Value text) { return is_string(text) && as_string(text)->length == 0; }

static Value error_to_string(Vm *vm, const Call *call) {
  if (!is_object(call->self)) return wrong_receiver(vm, call, TYPE_STRING);
  Value name = text_or(vm, vm_get(vm, call->self, name_key(NAME_NAME)), "Error");
  Value message = text_or(vm, vm_get(vm, call->self, name_key(NAME_MESSAGE)), "");
  if (is_empty_text(name)) return message;
  if (is_empty_text(message)) return name;
  return vm_concat(vm, vm_concat(vm, name, vm_string(vm, text_of(": "))), message);
}

static Object *install_error(Vm *vm, const char *name, Object *prototype, int message_position) {
  install_value(vm, prototype, "name", string_value(string_from_text(&vm->heap, text_of(name))));
  install_value(vm, prototype, "message", key_to_value(&vm->heap, name_key(NAME_EMPTY)));
  NativeMethod constructor = {name, construct_error, (uint8_t)(message_position + 1), message_position};
  return install_class(vm, &constructor, prototype);
}

void install_errors(Vm *vm) {
  static const NativeMethod to_string = {"toString", error_to_string, 0, 0};
  static const NativeMethod capture = {"captureStackTrace", capture_stack_trace, 2, 0};
  Object *base = vm->intrinsics[INTRINSIC_ERROR_PROTOTYPE];
  Object *error = install_error(vm, "Error", base, 0);
  install_methods(vm, base, &to_string, 1);
  install_methods(vm, error, &capture, 1);
  install_value(vm, error, "stackTraceLimit", smi_value(STACK_TRACE_LIMIT));

  Object *subclasses[] = {
      install_error(vm, "TypeError", vm->intrinsics[INTRINSIC_TYPE_ERROR_PROTOTYPE], 0),
      install_error(vm, "RangeError", vm->intrinsics[INTRINSIC_RANGE_ERROR_PROTOTYPE], 0),
      install_error(vm, "SyntaxError", vm->intrinsics[INTRINSIC_SYNTAX_ERROR_PROTOTYPE], 0),
      install_error(vm, "ReferenceError", install_object(vm, "ReferenceError", base), 0),
      install_error(vm, "EvalError", install_object(vm, "EvalError", base), 0),
      install_error(vm, "URIError", install_object(vm, "URIError", base), 0),
      install_error(vm, "AggregateError", install_object(vm, "AggregateError", base), 1),
  };
  for (size_t i = 0; i < COUNT_OF(subclasses); i++) subclasses[i]->prototype = object_value(error);
}
