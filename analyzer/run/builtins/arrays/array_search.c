// Finding an element by value or by position.
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"

enum { INDEX_OF, LAST_INDEX_OF, INCLUDES };

// How many elements lie between where the search starts and the end that it runs to.
static uint32_t search_span(Vm *vm, const Call *call, const List *list) {
  if (call->variant != LAST_INDEX_OF)
    return list->length - settle_position(vm, argument(call, 1), list->length, 0);
  if (call->count < 2) return list->length;
  double last = settle_integer(vm, argument(call, 1), 0, list->length);
  return (uint32_t)fmin(fmax((last < 0 ? last + list->length : last) + 1, 0), list->length);
}

static Value array_search(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  uint32_t span = search_span(vm, call, &list);
  Value wanted = argument(call, 0);
  bool includes = call->variant == INCLUDES;
  if (!includes && is_double(wanted) && isnan(as_number(wanted))) return smi_value(-1);

  Candidates candidates = {.wanted = wanted};
  uint32_t found = NONE;
  uint32_t round = 0;
  for (; found == NONE && round < span && round < MAX_LIST_ELEMENTS; round++) {
    uint32_t index = call->variant == LAST_INDEX_OF ? span - 1 - round : list.length - span + round;
    Value element = includes ? list_get(vm, &list, index) : list_find(vm, &list, index);
    if (is_hole(element)) continue;
    if (surely_same(element, wanted)) found = index;
    candidates_offer(vm, &candidates, element, index);
  }
  list_charge(vm, round);
  if (found == NONE) found = candidates_settle(vm, &candidates);
  if (found == NONE && round < span) return vm_unknown_result(vm, call, includes ? TYPE_BOOLEAN : TYPE_SMI);
  if (includes) return boolean_value(found != NONE);
  return found == NONE ? smi_value(-1) : number_value(found);
}

static Value array_at(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  double index = settle_integer(vm, argument(call, 0), 0, list.length ? list.length - 1 : 0);
  if (index < 0) index += list.length;
  return index >= 0 && index < list.length ? list_get(vm, &list, (uint32_t)index) : UNDEFINED;
}

void install_array_searches(Vm *vm, Object *prototype) {
  static const NativeMethod methods[] = {
      {"at", array_at, 1, 0},
      {"includes", array_search, 1, INCLUDES},
      {"indexOf", array_search, 1, INDEX_OF},
      {"lastIndexOf", array_search, 1, LAST_INDEX_OF},
  };
  install_methods(vm, prototype, methods, COUNT_OF(methods));
}
