// The iteration protocol, with short cuts for arrays, generators and the builtins' own iterators.
#include "interp/builtins/builtins.h"
#include "interp/machine.h"

Value vm_new_iterator(Vm *vm, Object *prototype, IteratorState state) {
  Object *iterator = vm_new_builtin(vm, OBJECT_ITERATOR, prototype, UNDEFINED, HOLEY_ELEMENTS);
  *(IteratorState *)object_add_data(&vm->heap, iterator, sizeof state) = state;
  return object_value(iterator);
}

// For the interpreter's own use. No program sees one, so it needs no history.
static Value hidden_iterator(Vm *vm, IteratorStep *step, Value source, Value extra) {
  Value prototype = object_value(vm->intrinsics[INTRINSIC_ITERATOR_PROTOTYPE]);
  Object *iterator = object_new_at(&vm->heap, OBJECT_ITERATOR, prototype, vm->empty_array_step);
  *(IteratorState *)object_add_data(&vm->heap, iterator, sizeof(IteratorState)) =
      (IteratorState){step, source, extra, 0, 0};
  return object_value(iterator);
}

static bool next_element(Vm *vm, IteratorState *state, Value *value) {
  if (!is_object(state->source) || state->position >= as_object(state->source)->length) return false;
  *value = object_get_element(as_object(state->source), state->position);
  if (is_hole(*value)) *value = vm_get(vm, state->source, index_key(state->position));
  state->position++;
  return true;
}

// `extra` is the iterator's `next` method, and `variant` is set once it is done.
static bool next_by_protocol(Vm *vm, IteratorState *state, Value *value) {
  if (state->variant) return false;
  Value result = vm_call_each(vm, state->extra, state->source, NULL, 0);
  if (is_kind(result, OBJECT_PROMISE)) result = promise_await(vm, result);
  state->variant =
      !(types_of(result) & TYPE_REFERENCE) || vm_truthy(vm, vm_get(vm, result, name_key(NAME_DONE)));
  if (!state->variant) *value = vm_get(vm, result, name_key(NAME_VALUE));
  return !state->variant;
}

static bool is_own_iterator(Value value) {
  return is_kind(value, OBJECT_ITERATOR) || is_kind(value, OBJECT_GENERATOR);
}

static bool is_plain_array(Value value) {
  if (!is_kind(value, OBJECT_ARRAY)) return false;
  Value prototype = as_object(value)->prototype;
  return is_object(prototype) && as_object(prototype)->id == ARRAY_PROTOTYPE_ID;
}

Value vm_iterate(Vm *vm, Value iterable) {
  iterable = resolved(iterable);
  if (is_unknown(iterable) && types_of(iterable) != TYPE_STRING) iterable = vm_as_array(vm, iterable);
  if (is_own_iterator(iterable)) return iterable;
  if (is_plain_array(iterable)) return hidden_iterator(vm, next_element, iterable, UNDEFINED);
  Value method = vm_get(vm, iterable, name_key(SYMBOL_ITERATOR));
  if (is_nullish(method)) method = vm_get(vm, iterable, name_key(SYMBOL_ASYNC_ITERATOR));
  Value iterator = vm_call(vm, method, iterable, NULL, 0);
  if (is_own_iterator(iterator)) return iterator;
  if (!is_object(iterator)) return hidden_iterator(vm, next_element, vm_as_array(vm, iterator), UNDEFINED);
  return hidden_iterator(vm, next_by_protocol, iterator, vm_get(vm, iterator, name_key(NAME_NEXT)));
}

bool vm_next(Vm *vm, Value iterator, Value *value) {
  if (!is_own_iterator(iterator) || !vm_tick(vm, 1)) return false;
  Object *object = as_object(iterator);
  if (object->kind == OBJECT_GENERATOR) return vm_resume(vm, object, RESUME_NEXT, UNDEFINED, value);
  // Iterators can wrap each other to any depth.
  if (vm->native_depth >= 2 * MAX_CALL_DEPTH) return false;
  object_touch(&vm->heap, object);
  IteratorState *state = object->data;
  vm->native_depth++;
  bool has_value = state->step(vm, state, value) && !vm->unwinding;
  vm->native_depth--;
  if (has_value) *value = resolved(*value);
  return has_value;
}

static bool is_shadowed(const Object *target, const Object *holder, Key key) {
  for (const Object *link = target; link != holder; link = as_object(link->prototype)) {
    if (key.kind == KEY_NAME && object_find(link, key.id)) return true;
  }
  return false;
}

Value iterate_keys(Vm *vm, Value target) {
  target = vm_as_object(vm, target);
  Object *names = vm_start_array(vm);
  for (Value link = target; is_object(link) && as_object(link)->id != OBJECT_PROTOTYPE_ID;
       link = as_object(link)->prototype) {
    KeyVec keys = vm_own_keys(vm, as_object(link), 0);
    for (uint32_t i = 0; i < keys.count; i++) {
      if (is_shadowed(as_object(target), as_object(link), keys.items[i])) continue;
      object_put_element(&vm->heap, names, names->length, key_to_value(&vm->heap, keys.items[i]));
    }
  }
  return hidden_iterator(vm, next_element, object_value(names), UNDEFINED);
}
