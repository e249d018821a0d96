// The methods that change an array in place.
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"

static bool is_refused(const List *list, Integrity level) {
  return is_nullish(list->value) || (is_object(list->value) && as_object(list->value)->integrity >= level);
}

// Past the limit nothing is moved, so what the list held there is no longer certain.
static uint32_t within_limit(Vm *vm, const List *list, uint32_t count) {
  if (count > MAX_LIST_ELEMENTS) {
    if (is_object(list->value)) object_add_flags(&vm->heap, as_object(list->value), OBJECT_OPEN);
    count = MAX_LIST_ELEMENTS;
  }
  return list_charge(vm, count) ? count : 0;
}

static void move_elements(Vm *vm, const List *list, uint32_t from, uint32_t to, uint32_t count) {
  if (from == to) return;
  count = within_limit(vm, list, count);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t offset = to < from ? i : count - 1 - i;
    list_put(vm, list, to + offset, list_find(vm, list, from + offset));
  }
}

// Widens in one step for all the values, as V8 does before it stores any.
static void widen_for(Vm *vm, const List *list, const Value *values, uint32_t count) {
  if (!list_is_fast(list) || vm->unwinding) return;
  ElementsKind kind = list->array->elements_kind;
  for (uint32_t i = 0; i < count; i++)
    kind = elements_with_value(kind, element_representation(&vm->heap, resolved(values[i])));
  if (kind != list->array->elements_kind) object_set_elements_kind(&vm->heap, list->array, kind);
}

// Replaces `removed` elements at `start` with the arguments from `first` on. Returns the new length.
static Value replace_range(Vm *vm, const List *list, uint32_t start, uint32_t removed, const Call *call,
                           uint32_t first) {
  uint32_t added = rest_count(call, first);
  if (added > UINT32_MAX - 1 - (list->length - removed)) return range_error(vm);
  uint32_t length = list->length - removed + added;
  widen_for(vm, list, rest_arguments(call, first), added);
  if (list_is_fast(list) && added > removed) {
    // Grow by real stores, so that the backing store grows as V8's does and no hole is left.
    for (uint32_t i = list->length; i < length; i++) list_set(vm, list, i, argument(call, first));
  }
  move_elements(vm, list, start + removed, start + added, list->length - start - removed);
  for (uint32_t i = 0; i < added; i++) list_set(vm, list, start + i, argument(call, first + i));
  if (!list->array) {
    uint32_t stale = within_limit(vm, list, list->length > length ? list->length - length : 0);
    for (uint32_t i = 0; i < stale; i++) list_set(vm, list, length + i, HOLE);
  }
  list_set_length(vm, list, length);
  return number_value(length);
}

static Value array_push(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  if (is_refused(&list, INTEGRITY_NONEXTENSIBLE)) return type_error(vm);
  if (call->count > UINT32_MAX - 1 - list.length) return range_error(vm);
  if (call->count > 1) widen_for(vm, &list, call->arguments, call->count);
  for (uint32_t i = 0; i < call->count; i++) list_set(vm, &list, list.length + i, argument(call, i));
  list_set_length(vm, &list, list.length + call->count);
  return number_value(list.length + call->count);
}

static Value array_unshift(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  return is_refused(&list, INTEGRITY_NONEXTENSIBLE) ? type_error(vm)
                                                    : replace_range(vm, &list, 0, 0, call, 0);
}

enum { TAKE_LAST, TAKE_FIRST };

static Value array_take(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  if (is_refused(&list, INTEGRITY_SEALED)) return type_error(vm);
  if (list.length == 0) return UNDEFINED;
  uint32_t index = call->variant == TAKE_FIRST ? 0 : list.length - 1;
  Value element = list_get(vm, &list, index);
  bool is_locked = is_kind(call->self, OBJECT_ARRAY) && as_object(call->self)->length > 0 &&
                   as_object(call->self)->integrity == INTEGRITY_NONEXTENSIBLE;
  if (is_locked && call->variant != TAKE_FIRST && vm->traits->pop_keeps_locked_fast) {
    object_pop_locked(&vm->heap, as_object(call->self));
  } else {
    replace_range(vm, &list, index, 1, call, call->count);
  }
  return element;
}

static Value array_splice(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  if (is_refused(&list, INTEGRITY_SEALED)) return type_error(vm);
  uint32_t start = settle_position(vm, argument(call, 0), list.length, 0);
  uint32_t removed = call->count == 0 ? 0 : list.length - start;
  if (call->count > 1)
    removed = (uint32_t)fmin(fmax(settle_integer(vm, argument(call, 1), 0, removed), 0), removed);
  Values values = {0};
  list_collect(vm, &list, start, start + removed, &values);
  Value result = list_new_like(vm, &list, values, removed, list_copy_kind(&list));
  replace_range(vm, &list, start, removed, call, 2);
  return result;
}

static bool has_initial_map(Vm *vm, const List *list) {
  return list_is_fast(list) &&
         map_equal(list->array->map, map_root_array(vm->heap.maps, list->array->elements_kind));
}

static void repack(Vm *vm, Object *array, Value value) {
  ElementsKind kind = elements_with_value(PACKED_SMI_ELEMENTS, element_representation(&vm->heap, value));
  if (kind != array->elements_kind) object_set_elements_kind(&vm->heap, array, kind);
}

static Value array_fill(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  if (is_refused(&list, INTEGRITY_FROZEN)) return type_error(vm);
  Value value = argument(call, 0);
  uint32_t start = settle_position(vm, argument(call, 1), list.length, 0);
  uint32_t end = settle_position(vm, argument(call, 2), list.length, list.length);
  if (start >= end || vm->unwinding) return list.value;
  if (vm->traits->fill_repacks && has_initial_map(vm, &list) && end - start == list.array->length) {
    repack(vm, list.array, value);
  } else {
    widen_for(vm, &list, &value, 1);
  }
  value_publish(&vm->heap, value);
  uint32_t count = within_limit(vm, &list, end - start);
  for (uint32_t i = 0; i < count; i++) list_put(vm, &list, start + i, value);
  return list.value;
}

static Value array_reverse(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  if (is_refused(&list, INTEGRITY_FROZEN)) return type_error(vm);
  uint32_t pairs = within_limit(vm, &list, list.length / 2);
  for (uint32_t low = 0; low < pairs; low++) {
    uint32_t high = list.length - 1 - low;
    Value first = list_find(vm, &list, low);
    list_put(vm, &list, low, list_find(vm, &list, high));
    list_put(vm, &list, high, first);
  }
  return list.value;
}

static Value array_copy_within(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  if (is_refused(&list, INTEGRITY_FROZEN)) return type_error(vm);
  uint32_t to = settle_position(vm, argument(call, 0), list.length, 0);
  uint32_t from = settle_position(vm, argument(call, 1), list.length, 0);
  uint32_t end = settle_position(vm, argument(call, 2), list.length, list.length);
  if (from < end)
    move_elements(vm, &list, from, to, end - from < list.length - to ? end - from : list.length - to);
  return list.value;
}

void install_array_changes(Vm *vm, Object *prototype, bool resizable) {
  static const NativeMethod in_place[] = {
      {"copyWithin", array_copy_within, 2, 0},
      {"fill", array_fill, 1, 0},
      {"reverse", array_reverse, 0, 0},
  };
  static const NativeMethod resizing[] = {
      {"pop", array_take, 0, TAKE_LAST},    {"push", array_push, 1, 0},
      {"shift", array_take, 0, TAKE_FIRST}, {"splice", array_splice, 2, 0},
      {"unshift", array_unshift, 1, 0},
  };
  install_methods(vm, prototype, in_place, COUNT_OF(in_place));
  if (resizable) install_methods(vm, prototype, resizing, COUNT_OF(resizing));
}
