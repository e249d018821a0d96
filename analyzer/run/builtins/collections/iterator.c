// Iterator, and the methods of its prototype that consume an iterator.
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"

static Value construct_iterator(Vm *vm, const Call *call) {
  if (is_undefined(call->new_target) || value_is(call->new_target, object_value(call->callee))) {
    return type_error(vm);
  }
  return object_value(new_instance(vm, call, OBJECT_PLAIN, HOLEY_ELEMENTS));
}

static Value iterator_itself(Vm *vm, const Call *call) {
  (void)vm;
  return call->self;
}

static Value iterator_next(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_ITERATOR)) return wrong_receiver(vm, call, TYPE_OBJECT);
  Value value;
  bool has_value = vm_next(vm, call->self, &value);
  return new_iterator_result(vm, has_value ? value : UNDEFINED, !has_value);
}

static Value iterator_to_array(Vm *vm, const Call *call) {
  uint32_t length;
  Values values = list_drain(vm, call->self, UNDEFINED, UNDEFINED, &length);
  return list_new_array(vm, values, length, PACKED_ELEMENTS);
}

enum { FOR_EACH, SOME, EVERY, FIND };

static Value iterator_visit(Vm *vm, const Call *call) {
  Value iterator = vm_iterate(vm, call->self);
  Value item;
  for (uint32_t i = 0; vm_next(vm, iterator, &item); i++) {
    Value answer = vm_call_each(vm, argument(call, 0), UNDEFINED, (Value[]){item, number_value(i)}, 2);
    if (call->variant == FOR_EACH || vm_truthy(vm, answer) == (call->variant == EVERY)) continue;
    return call->variant == FIND ? item : boolean_value(call->variant == SOME);
  }
  return call->variant == SOME || call->variant == EVERY ? boolean_value(call->variant == EVERY) : UNDEFINED;
}

static Value iterator_reduce(Vm *vm, const Call *call) {
  Value iterator = vm_iterate(vm, call->self);
  Value total = call->count > 1 ? argument(call, 1) : HOLE;
  Value item;
  for (uint32_t i = 0; vm_next(vm, iterator, &item); i++) {
    Value arguments[] = {total, item, number_value(i)};
    total = is_hole(total) ? item : vm_call_each(vm, argument(call, 0), UNDEFINED, arguments, 3);
  }
  return is_hole(total) ? type_error(vm) : total;
}

void install_iterators(Vm *vm) {
  static const NativeMethod constructor = {"Iterator", construct_iterator, 0, 0};
  static const NativeMethod methods[] = {
      {"Symbol(Symbol.iterator)", iterator_itself, 0, 0},
      {"every", iterator_visit, 1, EVERY},
      {"find", iterator_visit, 1, FIND},
      {"forEach", iterator_visit, 1, FOR_EACH},
      {"next", iterator_next, 0, 0},
      {"reduce", iterator_reduce, 1, 0},
      {"some", iterator_visit, 1, SOME},
      {"toArray", iterator_to_array, 0, 0},
  };
  static const NativeMethod async_itself = {"Symbol(Symbol.asyncIterator)", iterator_itself, 0, 0};
  Object *prototype = vm->intrinsics[INTRINSIC_ITERATOR_PROTOTYPE];
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_methods(vm, vm->intrinsics[INTRINSIC_ASYNC_GENERATOR_PROTOTYPE], &async_itself, 1);
  install_iterator_helpers(vm, install_class(vm, &constructor, prototype));
}
