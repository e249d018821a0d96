#include "run/builtins/arrays/list.h"

#include "run/builtins/arrays/array_buffer.h"

static uint32_t length_of(Vm *vm, Value value) {
  if (is_kind(value, OBJECT_ARRAY) || is_kind(value, OBJECT_TYPED_ARRAY)) return as_object(value)->length;
  if (is_nullish(value)) {
    type_error(vm);
    return 0;
  }
  double length = settle_integer(vm, vm_get(vm, value, name_key(NAME_LENGTH)), 1, MAX_GUESSED_LENGTH);
  return (uint32_t)fmin(fmax(length, 0), UINT32_MAX - 1);
}

List list_open(Vm *vm, Value value) {
  value = vm_as_array(vm, value);
  uint32_t length = length_of(vm, value);
  return (List){.value = value,
                .array = is_kind(value, OBJECT_ARRAY) ? as_object(value) : NULL,
                .length = length,
                .reach = length < MAX_LIST_ELEMENTS ? length : MAX_LIST_ELEMENTS};
}

List list_open_to_copy(Vm *vm, const Call *call) {
  List list = list_open(vm, call->self);
  if (!is_kind(list.value, OBJECT_TYPED_ARRAY)) return list;
  const Property *method =
      object_find(vm->intrinsics[INTRINSIC_ARRAY_PROTOTYPE], closure_of(call->callee)->name);
  list.is_borrowed = method && value_is(method->value, object_value(call->callee));
  return list;
}

bool list_goes_on(Vm *vm, List *list, uint32_t round) {
  if (round == 0) list->loop = loop_start(vm, true);
  if (round < list->reach && (vm->hooks.budgets.ends_loop(vm, &list->loop) || vm->unwinding))
    list->reach = round;
  return round < list->reach;
}

Value list_find(Vm *vm, const List *list, uint32_t index) {
  if (list->array) {
    Value element = object_get_element(list->array, index);
    if (!is_hole(element)) return resolved(element);
    if (!(list->array->flags & OBJECT_OPEN) || index >= list->array->length) return HOLE;
  } else if (is_nullish(list->value)) {
    return HOLE;
  } else if (is_object(list->value) && !is_kind(list->value, OBJECT_TYPED_ARRAY)) {
    if (!vm_has(vm, list->value, index_key(index))) return HOLE;
  }
  return vm_get(vm, list->value, index_key(index));
}

Value list_get(Vm *vm, const List *list, uint32_t index) {
  Value element = list_find(vm, list, index);
  return is_hole(element) ? UNDEFINED : element;
}

void list_set(Vm *vm, const List *list, uint32_t index, Value value) {
  if (is_nullish(list->value) || index == NONE) return;
  if (is_hole(value)) {
    if (!vm_delete(vm, list->value, index_key(index))) property_refuse(vm, STEP_ASSIGN);
  } else {
    vm_set(vm, list->value, index_key(index), value, STEP_ASSIGN);
  }
}

void list_put(Vm *vm, const List *list, uint32_t index, Value value) {
  if (list_is_fast(list) && !vm->unwinding) {
    object_put_element(&vm->heap, list->array, index, value);
  } else {
    list_set(vm, list, index, value);
  }
}

void list_set_length(Vm *vm, const List *list, uint32_t length) {
  if (is_nullish(list->value) || (list->array && list->array->length == length)) return;
  vm_set(vm, list->value, name_key(NAME_LENGTH), number_value(length), STEP_NAMED_STORE);
}

void list_collect(Vm *vm, const List *list, uint32_t start, uint32_t end, Values *values) {
  if (start >= end || values->count >= MAX_LIST_ELEMENTS) return;
  uint32_t room = MAX_LIST_ELEMENTS - values->count;
  uint32_t count = end - start < room ? end - start : room;
  if (!list_charge(vm, count)) return;
  vec_reserve(vm->heap.arena, values, values->count + count);
  for (uint32_t i = 0; i < count; i++) values->items[values->count++] = list_find(vm, list, start + i);
}

static Values dense_elements(Vm *vm, const List *list) {
  Values values = {0};
  list_collect(vm, list, 0, list->length, &values);
  for (uint32_t i = 0; i < values.count; i++) {
    if (is_hole(values.items[i])) values.items[i] = UNDEFINED;
  }
  return values;
}

Values list_as_arguments(Vm *vm, Value value) {
  List list = list_open(vm, value);
  return dense_elements(vm, &list);
}

static void add_mapped(Vm *vm, Values *values, Value item, Value map, Value self) {
  if (!is_undefined(map)) item = vm_call_each(vm, map, self, (Value[]){item, number_value(values->count)}, 2);
  vec_push(vm->heap.arena, values, item);
}

Values list_drain(Vm *vm, Value source, Value map, Value self, uint32_t *length) {
  Values values = {0};
  bool is_indexed = is_kind(source, OBJECT_ARRAY) || is_kind(source, OBJECT_TYPED_ARRAY);
  if (!is_indexed && (is_unknown(source) || !is_nullish(vm_get(vm, source, name_key(SYMBOL_ITERATOR))))) {
    Value iterator = vm_iterate(vm, source);
    for (Value item; vm_next(vm, iterator, &item);) add_mapped(vm, &values, item, map, self);
    *length = values.count;
    return values;
  }
  List list = list_open(vm, source);
  *length = list.length;
  if (is_undefined(map)) return dense_elements(vm, &list);
  for (uint32_t i = 0; list_goes_on(vm, &list, i); i++)
    add_mapped(vm, &values, list_get(vm, &list, i), map, self);
  return values;
}

Value list_new_array(Vm *vm, Values values, uint32_t length, ElementsKind at_least) {
  Object *array = vm_new_array(vm, values.items, values.count, at_least);
  if (length > values.count) {
    object_add_flags(&vm->heap, array, OBJECT_OPEN);
    array->length = array->backing_capacity = length;
  }
  return object_value(array);
}

Value list_construct(Vm *vm, Value constructor, Values values, uint32_t length) {
  return list_construct_from(vm, constructor, length, values, length);
}

Value list_construct_from(Vm *vm, Value constructor, uint32_t initial, Values values, uint32_t length) {
  Value result = vm_construct(vm, constructor, constructor, (Value[]){number_value(initial)}, 1);
  if (!is_object(result)) return result;
  for (uint32_t i = 0; i < values.count && !vm->unwinding; i++) {
    if (!is_hole(values.items[i])) vm_set(vm, result, index_key(i), values.items[i], STEP_KEYED_STORE);
  }
  if (is_kind(result, OBJECT_TYPED_ARRAY)) {
    typed_array_forget(vm, as_object(result), values.count);
  } else if (length > values.count) {
    object_add_flags(&vm->heap, as_object(result), OBJECT_OPEN);
  }
  return result;
}

// The constructor for a list's copies, or undefined for Array itself.
static Value species_of(Vm *vm, const List *list) {
  Value plain = object_value(vm->intrinsics[INTRINSIC_ARRAY_PROTOTYPE]);
  if (list->array ? value_is(list->array->prototype, plain)
                  : !is_kind(list->value, OBJECT_TYPED_ARRAY) || list->is_borrowed) {
    return UNDEFINED;
  }
  Value constructor = vm_get(vm, list->value, name_key(NAME_CONSTRUCTOR));
  if (!is_object(constructor)) return UNDEFINED;
  Value symbols = vm_get(vm, object_value(vm->intrinsics[INTRINSIC_GLOBAL]), vm_key(vm, "Symbol"));
  Value symbol = is_object(symbols) ? vm_get(vm, symbols, vm_key(vm, "species")) : UNDEFINED;
  Value species = is_symbol(symbol) ? vm_get(vm, constructor, name_key(as_symbol(symbol))) : UNDEFINED;
  if (!is_undefined(species)) constructor = species;
  if (!is_kind(constructor, OBJECT_FUNCTION)) return UNDEFINED;
  return value_is(vm_get(vm, constructor, name_key(NAME_PROTOTYPE)), plain) ? UNDEFINED : constructor;
}

Value list_new_like(Vm *vm, const List *source, Values values, uint32_t length, ElementsKind at_least) {
  Value species = species_of(vm, source);
  if (is_undefined(species)) return list_new_array(vm, values, length, at_least);
  return list_construct_from(vm, species, source->array && source->copy_grows ? 0 : length, values, length);
}

ElementsKind list_copy_kind(const List *list) {
  return list_is_fast(list) ? (ElementsKind)list->array->elements_kind : HOLEY_SMI_ELEMENTS;
}
