// The Array constructor, its static methods, and the iterators over arrays.
#include "run/builtins/arrays/list.h"
#include "run/builtins/builtins.h"
#include "run/builtins/objects.h"
#include "run/interp/proxy.h"

static bool is_subclass(Vm *vm, Value constructor) {
  if (!is_kind(constructor, OBJECT_FUNCTION)) return false;
  Value prototype = vm_get(vm, constructor, name_key(NAME_PROTOTYPE));
  return is_object(prototype) && as_object(prototype) != vm->intrinsics[INTRINSIC_ARRAY_PROTOTYPE];
}

// A subclass has one root, from which the other kinds descend.
static Object *new_subclass_array(Vm *vm, const Call *call, ElementsKind kind) {
  Object *array = new_instance(vm, call, OBJECT_ARRAY, PACKED_SMI_ELEMENTS);
  object_set_elements_kind(&vm->heap, array, kind);
  return array;
}

static Value new_presized(Vm *vm, const Call *call, uint32_t length) {
  Backing backing = backing_presized(length);
  Object *array;
  if (is_subclass(vm, call->new_target)) {
    array = new_subclass_array(vm, call, length ? backing.kind : PACKED_SMI_ELEMENTS);
  } else {
    array = vm_start_array(vm);
    object_finish_array(&vm->heap, array, backing.kind, STEP_PRESIZED);
  }
  array->length = length;
  array->backing_capacity = backing.capacity;
  return object_value(array);
}

static Value construct_array(Vm *vm, const Call *call) {
  Value first = argument(call, 0);
  bool is_length = call->count == 1 && (types_of(first) & TYPE_NUMBER);
  if (is_length) {
    double length = is_number(first) ? as_number(first) : settle_integer(vm, first, 1, MAX_GUESSED_LENGTH);
    if (!(length >= 0 && length <= UINT32_MAX && length == trunc(length))) return range_error(vm);
    return new_presized(vm, call, (uint32_t)length);
  }
  if (!is_subclass(vm, call->new_target)) {
    return object_value(vm_new_array(vm, call->arguments, call->count, PACKED_SMI_ELEMENTS));
  }
  ElementsKind kind = PACKED_SMI_ELEMENTS;
  for (uint32_t i = 0; i < call->count; i++)
    kind = elements_with_value(kind, element_representation(&vm->heap, argument(call, i)));
  Object *array = new_subclass_array(vm, call, kind);
  for (uint32_t i = 0; i < call->count; i++) object_set_element(&vm->heap, array, i, argument(call, i));
  return object_value(array);
}

static Value array_is_array(Vm *vm, const Call *call) {
  return boolean_value(vm_has_type(vm, proxy_unwrapped(argument(call, 0)), TYPE_ARRAY));
}

static Value array_of(Vm *vm, const Call *call) {
  Values values = {0};
  for (uint32_t i = 0; i < call->count; i++) vec_push(vm->heap.arena, &values, argument(call, i));
  if (is_subclass(vm, call->self)) return list_construct(vm, call->self, values, values.count);
  return list_new_array(vm, values, values.count, PACKED_SMI_ELEMENTS);
}

// With no callback, V8 copies arrays, strings, sets and the iterators of collections without looking at the
// values.
static ElementsKind unmapped_kind(Vm *vm, Value source) {
  if (is_string(source) || is_kind(source, OBJECT_SET)) return PACKED_ELEMENTS;
  if (is_kind(source, OBJECT_ITERATOR)) {
    Value collection = ((const IteratorState *)as_object(source)->data)->source;
    if (is_kind(collection, OBJECT_MAP) || is_kind(collection, OBJECT_SET)) return PACKED_ELEMENTS;
  }
  bool holds_floats = is_kind(source, OBJECT_TYPED_ARRAY) && as_object(source)->length > 0 &&
                      (as_object(source)->elements_kind == FLOAT32_ELEMENTS ||
                       as_object(source)->elements_kind == FLOAT64_ELEMENTS);
  if (!is_kind(source, OBJECT_ARRAY)) return holds_floats ? PACKED_DOUBLE_ELEMENTS : PACKED_SMI_ELEMENTS;
  List list = list_open(vm, source);
  bool has_holes = list.array->used < list.length && !(list.array->flags & OBJECT_OPEN);
  return list_is_fast(&list) && !has_holes ? list_copy_kind(&list) : PACKED_ELEMENTS;
}

static Value array_from(Vm *vm, const Call *call) {
  Value source = argument(call, 0);
  if (is_nullish(source)) return type_error(vm);
  uint32_t length;
  Values values = list_drain(vm, source, argument(call, 1), argument(call, 2), &length);
  if (is_subclass(vm, call->self)) {
    bool is_iterable = is_object(source) && !is_nullish(vm_get(vm, source, name_key(SYMBOL_ITERATOR)));
    return list_construct_from(vm, call->self, is_iterable ? 0 : length, values, length);
  }
  bool is_mapped = !is_undefined(argument(call, 1));
  return list_new_array(vm, values, length, is_mapped ? PACKED_SMI_ELEMENTS : unmapped_kind(vm, source));
}

static Value drain_awaiting(Vm *vm, const Call *call) {
  Value source = argument(call, 0);
  Value open = is_object(source) ? vm_get(vm, source, name_key(SYMBOL_ASYNC_ITERATOR)) : UNDEFINED;
  Values values = {0};
  if (is_kind(open, OBJECT_FUNCTION)) {
    Value iterator = vm_call(vm, open, source, NULL, 0);
    while (vm_tick(vm, 1)) {
      Value result = promise_await(vm, invoke_method(vm, iterator, "next", NULL, 0));
      if (!is_object(result) || vm_truthy(vm, vm_get(vm, result, name_key(NAME_DONE)))) break;
      Value item = vm_get(vm, result, name_key(NAME_VALUE));
      vec_push(vm->heap.arena, &values, item);
    }
  } else {
    uint32_t length;
    values = list_drain(vm, source, UNDEFINED, UNDEFINED, &length);
  }
  for (uint32_t i = 0; i < values.count && vm_tick(vm, 1); i++) {
    Value item = promise_await(vm, values.items[i]);
    if (!is_undefined(argument(call, 1))) {
      item = vm_call_each(vm, argument(call, 1), argument(call, 2), (Value[]){item, number_value(i)}, 2);
    }
    values.items[i] = promise_await(vm, item);
  }
  return list_new_array(vm, values, values.count, PACKED_SMI_ELEMENTS);
}

static Value array_from_async(Vm *vm, const Call *call) {
  vm_try(vm);
  Value result = drain_awaiting(vm, call);
  bool threw = vm_catch(vm, &result);
  return promise_settled(vm, result, threw);
}

static bool step_array(Vm *vm, IteratorState *state, Value *value) {
  if (state->position == NONE) return false;
  List list = list_open(vm, state->source);
  if (state->position >= list.reach) {
    state->position = NONE;
    return false;
  }
  Value index = number_value(state->position);
  *value = state->variant == ITERATE_KEYS ? index : list_get(vm, &list, state->position);
  if (state->variant == ITERATE_ENTRIES) *value = new_pair(vm, index, *value);
  state->position++;
  return true;
}

static Value array_iterate(Vm *vm, const Call *call) {
  if (is_nullish(call->self)) return type_error(vm);
  IteratorState state = {.step = step_array, .source = vm_as_array(vm, call->self), .variant = call->variant};
  return vm_new_iterator(vm, vm->intrinsics[INTRINSIC_ARRAY_ITERATOR_PROTOTYPE], state);
}

void install_array_iteration(Vm *vm, Object *prototype) {
  static const NativeMethod methods[] = {
      {"entries", array_iterate, 0, ITERATE_ENTRIES},
      {"keys", array_iterate, 0, ITERATE_KEYS},
      {"values", array_iterate, 0, ITERATE_VALUES},
  };
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  Value values = object_find(prototype, vm_key(vm, "values").id)->value;
  object_install(&vm->heap, prototype, SYMBOL_ITERATOR, values, ATTRIBUTE_DONT_ENUM);
}

void install_array(Vm *vm) {
  static const NativeMethod constructor = {"Array", construct_array, 1, 0};
  static const NativeMethod statics[] = {
      {"from", array_from, 1, 0},
      {"fromAsync", array_from_async, 1, 0},
      {"isArray", array_is_array, 1, 0},
      {"of", array_of, 0, 0},
  };
  Object *prototype = vm->intrinsics[INTRINSIC_ARRAY_PROTOTYPE];
  install_methods(vm, install_class(vm, &constructor, prototype), statics, COUNT_OF(statics));
  install_array_changes(vm, prototype, true);
  install_array_copies(vm, prototype, true);
  install_array_visits(vm, prototype);
  install_array_searches(vm, prototype);
  install_array_sorts(vm, prototype);
  install_array_iteration(vm, prototype);
  install_tag(vm, vm->intrinsics[INTRINSIC_ARRAY_ITERATOR_PROTOTYPE], "Array Iterator");
}
