// Throwing and catching.
#include "run/interp/machine.h"

static bool covers(const IrHandler *handler, uint32_t pc) {
  return handler->start <= pc && pc < handler->end;
}

const IrHandler *handler_at(const Frame *frame, Value exception) {
  const IrFunction *ir = frame->code->ir;
  for (uint32_t i = 0; i < ir->handlers.count; i++) {
    const IrHandler *handler = &ir->handlers.items[i];
    if (covers(handler, frame->pc) && (handler->is_finally || !is_hole(exception))) return handler;
  }
  return NULL;
}

static bool catches(const Frame *frame) {
  const IrFunction *ir = frame->code->ir;
  for (uint32_t i = 0; i < ir->handlers.count; i++) {
    if (!ir->handlers.items[i].is_finally && covers(&ir->handlers.items[i], frame->pc)) return true;
  }
  return false;
}

bool error_would_be_caught(const Vm *vm, bool by_promise) {
  if (by_promise && vm->native_catchers > 0) return true;
  for (const Frame *frame = vm->frame; frame; frame = frame->caller) {
    if (catches(frame)) return true;
  }
  return false;
}

void vm_throw(Vm *vm, Value exception) {
  if (vm->unwinding) return;
  vm->unwinding = true;
  vm->exception = exception;
}

void vm_try(Vm *vm) { vm->native_catchers++; }

bool vm_catch(Vm *vm, Value *exception) {
  vm->native_catchers--;
  if (!vm->unwinding || vm->is_stopped) return false;
  vm->unwinding = false;
  *exception = vm->exception;
  return true;
}

static uint64_t salt_of(Intrinsic error_prototype) {
  return SALT_FIRST_ERROR + (error_prototype - INTRINSIC_ERROR_PROTOTYPE);
}

static Value throw_error(Vm *vm, Intrinsic error_prototype) {
  Object *error =
      vm_new_builtin(vm, OBJECT_ERROR, vm->intrinsics[error_prototype], UNDEFINED, HOLEY_ELEMENTS);
  Value message = unknown_new(&vm->heap, TYPE_STRING, salt_of(error_prototype));
  object_install(&vm->heap, error, NAME_MESSAGE, message, ATTRIBUTE_DONT_ENUM);
  vm_throw(vm, object_value(error));
  return UNDEFINED;
}

Value vm_fail(Vm *vm, Intrinsic error_prototype) {
  if (vm->unwinding) return UNDEFINED;
  if (vm->hooks.forcing.passes_error(vm, ERROR_FAILED))
    return unknown_new(&vm->heap, TYPE_ANY, vm_fresh_seed(vm, salt_of(error_prototype)));
  return throw_error(vm, error_prototype);
}

bool vm_is_testing_brand(const Vm *vm) { return vm->frame && catches(vm->frame); }

Value vm_fail_brand(Vm *vm) {
  bool is_test = !vm->unwinding && vm_is_testing_brand(vm);
  return (is_test ? throw_error : vm_fail)(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE);
}

bool vm_recover(Vm *vm) {
  bool was_unwinding = vm->unwinding;
  vm->unwinding = vm->is_stopped = false;
  return was_unwinding;
}
