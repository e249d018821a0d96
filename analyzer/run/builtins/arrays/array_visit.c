// The methods that call a function for each element.
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"

enum { BACKWARDS = 1, GIVES_INDEX = 2 };

static Value visit(Vm *vm, const Call *call, const List *list, Value element, uint32_t index) {
  Value arguments[] = {element, number_value(index), list->value};
  access_visit(vm, list->array, element);
  return vm_call_each(vm, argument(call, 0), argument(call, 1), arguments, 3);
}

static uint32_t index_at(const Call *call, const List *list, uint32_t round) {
  return call->variant & BACKWARDS ? list->length - 1 - round : round;
}

static Value array_for_each(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  for (uint32_t i = 0; list_goes_on(vm, &list, i); i++) {
    Value element = list_find(vm, &list, i);
    if (!is_hole(element)) visit(vm, call, &list, element, i);
  }
  return UNDEFINED;
}

static Value array_map(Vm *vm, const Call *call) {
  List list = list_open_to_copy(vm, call);
  Values values = {0};
  for (uint32_t i = 0; list_goes_on(vm, &list, i); i++) {
    Value element = list_find(vm, &list, i);
    if (!is_hole(element)) element = visit(vm, call, &list, element, i);
    vec_push(vm->heap.arena, &values, element);
  }
  bool starts_packed = list.array && list.array->elements_kind != DICTIONARY_ELEMENTS;
  return list_new_like(vm, &list, values, list.length,
                       starts_packed ? PACKED_SMI_ELEMENTS : HOLEY_SMI_ELEMENTS);
}

static Value array_filter(Vm *vm, const Call *call) {
  List list = list_open_to_copy(vm, call);
  list.copy_grows = true;
  ElementsKind kind = list_copy_kind(&list);
  Values values = {0};
  for (uint32_t i = 0; list_goes_on(vm, &list, i); i++) {
    Value element = list_find(vm, &list, i);
    if (is_hole(element) || !vm_truthy(vm, visit(vm, call, &list, element, i))) continue;
    vec_push(vm->heap.arena, &values, element);
  }
  Value result = list_new_like(vm, &list, values, values.count, kind);
  if (is_plain_array(result))
    as_object(result)->backing_capacity = backing_capacity_after_pushes(0, values.count);
  return result;
}

// The variant is the answer that ends the search: true for `some`, false for `every`.
static Value array_test(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  bool decisive = call->variant;
  for (uint32_t i = 0; list_goes_on(vm, &list, i); i++) {
    Value element = list_find(vm, &list, i);
    if (is_hole(element)) continue;
    if (vm_truthy(vm, visit(vm, call, &list, element, i)) == decisive) return boolean_value(decisive);
  }
  return list_is_cut(&list) ? vm_unknown_result(vm, call, TYPE_BOOLEAN) : boolean_value(!decisive);
}

static Value array_find(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  bool gives_index = call->variant & GIVES_INDEX;
  for (uint32_t round = 0; list_goes_on(vm, &list, round); round++) {
    uint32_t index = index_at(call, &list, round);
    Value element = list_get(vm, &list, index);
    if (vm_truthy(vm, visit(vm, call, &list, element, index)))
      return gives_index ? number_value(index) : element;
  }
  if (list_is_cut(&list)) return vm_unknown_result(vm, call, gives_index ? TYPE_SMI : TYPE_ANY);
  return gives_index ? smi_value(-1) : UNDEFINED;
}

static Value array_reduce(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  Value total = call->count > 1 ? argument(call, 1) : HOLE;
  for (uint32_t round = 0; list_goes_on(vm, &list, round); round++) {
    uint32_t index = index_at(call, &list, round);
    Value element = list_find(vm, &list, index);
    if (is_hole(element)) continue;
    Value arguments[] = {total, element, number_value(index), list.value};
    access_visit(vm, list.array, element);
    total = is_hole(total) ? element : vm_call_each(vm, argument(call, 0), UNDEFINED, arguments, 4);
  }
  if (is_hole(total)) return type_error(vm);
  return list_is_cut(&list) && !is_object(total) ? vm_unknown_result(vm, call, types_of(total)) : total;
}

void install_array_visits(Vm *vm, Object *prototype) {
  static const NativeMethod methods[] = {
      {"every", array_test, 1, false},
      {"filter", array_filter, 1, 0},
      {"find", array_find, 1, 0},
      {"findIndex", array_find, 1, GIVES_INDEX},
      {"findLast", array_find, 1, BACKWARDS},
      {"findLastIndex", array_find, 1, BACKWARDS | GIVES_INDEX},
      {"forEach", array_for_each, 1, 0},
      {"map", array_map, 1, 0},
      {"reduce", array_reduce, 1, 0},
      {"reduceRight", array_reduce, 1, BACKWARDS},
      {"some", array_test, 1, true},
  };
  install_methods(vm, prototype, methods, COUNT_OF(methods));
}
