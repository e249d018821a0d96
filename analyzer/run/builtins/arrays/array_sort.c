// `sort` and `toSorted`: a stable merge sort.
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"

typedef struct {
  Value value;
  Value key; // What is compared: the value, or its text where there is no comparator.
} Item;

typedef struct {
  Value comparator;
  List rounds;
  uint32_t comparisons;
} Sort;

// An order that is unknown, or out of budget, is left as it is.
static bool comes_before(Vm *vm, Sort *sort, Value later, Value earlier) {
  Value comparator = sort->comparator;
  if (!is_undefined(comparator)) {
    if (!list_goes_on(vm, &sort->rounds, sort->comparisons++)) return false;
    Value order = vm_to_number(vm, vm_call_each(vm, comparator, UNDEFINED, (Value[]){later, earlier}, 2));
    return is_number(order) && as_number(order) < 0;
  }
  if (is_string(later) && is_string(earlier)) return string_compare(as_string(later), as_string(earlier)) < 0;
  if (!is_number(later) || !is_number(earlier)) return false;
  return as_number(later) < as_number(earlier) || (isnan(as_number(earlier)) && !isnan(as_number(later)));
}

static void merge_sort(Vm *vm, Sort *sort, Item *items, Item *spare, uint32_t count) {
  if (count < 2 || !list_charge(vm, count)) return;
  uint32_t half = count / 2;
  merge_sort(vm, sort, items, spare, half);
  merge_sort(vm, sort, items + half, spare, count - half);
  memcpy(spare, items, half * sizeof *items);
  uint32_t left = 0;
  uint32_t right = half;
  for (uint32_t out = 0; left < half; out++) {
    bool takes_right = right < count && comes_before(vm, sort, items[right].key, spare[left].key);
    items[out] = takes_right ? items[right++] : spare[left++];
  }
}

// The elements in order, then each undefined, then each hole.
static Values sorted_elements(Vm *vm, const List *list, Value comparator) {
  Values values = {0};
  list_collect(vm, list, 0, list->length, &values);
  bool by_text = is_undefined(comparator) && !is_kind(list->value, OBJECT_TYPED_ARRAY);
  Item *items = ARENA_ARRAY(vm->heap.arena, Item, values.count + values.count / 2);
  uint32_t count = 0;
  uint32_t present = 0;
  for (uint32_t i = 0; i < values.count; i++) {
    Value value = values.items[i];
    present += !is_hole(value);
    if (is_hole(value) || is_undefined(value)) continue;
    items[count++] = (Item){value, by_text ? vm_to_string(vm, value) : value};
  }
  merge_sort(vm, &(Sort){comparator, {.reach = UINT32_MAX}, 0}, items, items + values.count, count);
  for (uint32_t i = 0; i < values.count; i++) {
    values.items[i] = i < count ? items[i].value : i < present ? UNDEFINED : HOLE;
  }
  return values;
}

static Value array_sort(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  if (list.array && list.array->integrity == INTEGRITY_FROZEN && list.length > 1) return type_error(vm);
  Values values = sorted_elements(vm, &list, argument(call, 0));
  for (uint32_t i = 0; i < values.count; i++) list_set(vm, &list, i, values.items[i]);
  return list.value;
}

static Value array_to_sorted(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  Values values = sorted_elements(vm, &list, argument(call, 0));
  if (is_kind(list.value, OBJECT_TYPED_ARRAY))
    return list_new_like(vm, &list, values, list.length, HOLEY_ELEMENTS);
  // V8 sorts in boxed storage, and keeps it unless every value is a Smi.
  ElementsKind kind = PACKED_SMI_ELEMENTS;
  for (uint32_t i = 0; i < values.count; i++) {
    if (is_hole(values.items[i])) values.items[i] = UNDEFINED;
    if (!(types_of(values.items[i]) & TYPE_SMI)) kind = PACKED_ELEMENTS;
  }
  return list_new_array(vm, values, list.length, kind);
}

void install_array_sorts(Vm *vm, Object *prototype) {
  static const NativeMethod methods[] = {{"sort", array_sort, 1, 0}, {"toSorted", array_to_sorted, 1, 0}};
  install_methods(vm, prototype, methods, COUNT_OF(methods));
}
