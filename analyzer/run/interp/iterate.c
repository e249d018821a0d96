// The iteration protocol, with short cuts for arrays, generators and the builtins' own iterators.
#include "run/interp/machine.h"
#include "run/interp/operations.h"
#include "run/interp/reliance.h"

Value vm_new_iterator(Vm *vm, Object *prototype, IteratorState state) {
  Heap *heap = &vm->heap;
  // The keys, values and entries of a collection have a map each.
  bool is_set = is_kind(state.source, OBJECT_SET);
  int part = is_kind(state.source, OBJECT_MAP) ? state.variant : is_set && state.variant == ITERATE_ENTRIES;
  ObjectId id = object_use_as_prototype(heap, object_value(prototype));
  uint64_t label = hash_mix(hash_mix(OP_ITERATE, heap_label(heap, id)), (uint64_t)part);
  MapId root = shared_root(vm, label, id, HOLEY_ELEMENTS, facts_root_name(heap->facts, prototype->map));
  Object *iterator = object_new(heap, OBJECT_ITERATOR, object_value(prototype), root, STEP_BUILTIN);
  vm->ticks++;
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
  access_visit(vm, as_object(state->source), *value);
  return true;
}

// `position` is the site that reads `done`, or 0 in a builtin's iteration.
static Value read_result(Vm *vm, const IteratorState *state, Value result, uint32_t name) {
  if (!state->position) return vm_get(vm, result, name_key(name));
  return access_get(vm, state->position + (name == NAME_VALUE), result, name_key(name), HOLE);
}

// `extra` is the iterator's `next` method, and `variant` is set once it is done. Only `yield*` sends a value,
// and only it reads the last one.
static bool call_next(Vm *vm, IteratorState *state, const Value *sent, Value *value) {
  if (state->variant) return false;
  Value result = vm_call_each(vm, state->extra, state->source, sent, sent != NULL);
  if (is_kind(result, OBJECT_PROMISE)) result = promise_await(vm, result);
  bool is_result = types_of(result) & TYPE_REFERENCE;
  state->variant = !is_result || vm_truthy(vm, read_result(vm, state, result, NAME_DONE));
  if (!state->variant || (sent && is_result)) *value = read_result(vm, state, result, NAME_VALUE);
  return !state->variant;
}

static bool next_by_protocol(Vm *vm, IteratorState *state, Value *value) {
  return call_next(vm, state, NULL, value);
}

static bool is_own_iterator(Value value) {
  return is_kind(value, OBJECT_ITERATOR) || is_kind(value, OBJECT_GENERATOR);
}

bool is_plain_array(Value value) {
  if (!is_kind(value, OBJECT_ARRAY)) return false;
  Value prototype = as_object(value)->prototype;
  return is_object(prototype) && as_object(prototype)->id == ARRAY_PROTOTYPE_ID;
}

Value vm_iterate(Vm *vm, Value iterable) {
  iterable = resolved(iterable);
  Value given = iterable; // Kept as `extra`: what an unknown iterator returns is unknown too.
  if (is_unknown(iterable) && types_of(iterable) != TYPE_STRING) iterable = vm_as_array(vm, iterable);
  if (is_own_iterator(iterable)) return iterable;
  if (is_plain_array(iterable)) return hidden_iterator(vm, next_element, iterable, given);
  Value method = vm_get(vm, iterable, name_key(SYMBOL_ITERATOR));
  if (is_nullish(method)) method = vm_get(vm, iterable, name_key(SYMBOL_ASYNC_ITERATOR));
  Value iterator = vm_call(vm, method, iterable, NULL, 0);
  if (is_own_iterator(iterator)) return iterator;
  if (!is_object(iterator)) return hidden_iterator(vm, next_element, vm_as_array(vm, iterator), iterator);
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

// The state of an iterator that a program wrote; NULL for any other.
static IteratorState *protocol_state(Vm *vm, Value iterator) {
  if (!is_kind(iterator, OBJECT_ITERATOR)) return NULL;
  Object *object = as_object(iterator);
  if (((const IteratorState *)object->data)->step != next_by_protocol) return NULL;
  object_touch(&vm->heap, object);
  return object->data;
}

Value iterate_at_site(Vm *vm, uint32_t site, Value iterable) {
  Value iterator = vm_iterate(vm, iterable);
  IteratorState *state = protocol_state(vm, iterator);
  if (state) state->position = site + 1;
  return iterator;
}

bool iterate_delegated(Vm *vm, Value iterator, Value *value) {
  Value sent = *value;
  *value = UNDEFINED;
  if (is_kind(iterator, OBJECT_GENERATOR))
    return vm_resume(vm, as_object(iterator), RESUME_NEXT, sent, value);
  IteratorState *state = protocol_state(vm, iterator);
  if (state) return vm_tick(vm, 1) && call_next(vm, state, &sent, value);
  if (vm_next(vm, iterator, value)) return true;
  state = is_kind(iterator, OBJECT_ITERATOR) ? as_object(iterator)->data : NULL;
  bool was_unknown = state && state->step == next_element && is_unknown(state->extra);
  *value = was_unknown ? unknown_new(&vm->heap, TYPE_ANY, vm_fresh_seed(vm, SALT_YIELD)) : UNDEFINED;
  return false;
}

void vm_close(Vm *vm, Value iterator) {
  Value ignored;
  if (is_kind(iterator, OBJECT_GENERATOR))
    vm_resume(vm, as_object(iterator), RESUME_RETURN, UNDEFINED, &ignored);
  IteratorState *state = protocol_state(vm, iterator);
  if (!state || state->variant) return;
  state->variant = true;
  Value method = vm_get(vm, state->source, name_key(NAME_RETURN));
  if (is_object(method)) vm_call(vm, method, state->source, NULL, 0);
}

void iterate_unwind(Vm *vm, const Frame *frame, const IrHandler *handler) {
  const IrFunction *ir = frame->code->ir;
  for (uint32_t i = 0; i < ir->iterations.count && !vm->is_stopped; i++) {
    IrIteration loop = ir->iterations.items[i];
    bool stays_inside = handler && loop.start <= handler->target && handler->target < loop.end;
    if (frame->pc < loop.start || frame->pc >= loop.end || stays_inside) continue;
    // The first exception stands, whatever closing throws.
    Value exception = vm->exception;
    vm->unwinding = false;
    vm_close(vm, frame->registers[loop.iterator]);
    vm->unwinding = true;
    vm->exception = exception;
  }
}

static bool is_shadowed(const Object *target, const Object *holder, Key key) {
  for (const Object *link = target; link != holder; link = as_object(link->prototype)) {
    if (key.kind == KEY_NAME && object_find(link, key.id)) return true;
  }
  return false;
}

static bool still_has(const Object *object, Key key) {
  if (object->is_proxy || object->kind == OBJECT_TYPED_ARRAY) return true;
  for (Value link = object_value(object); is_object(link); link = as_object(link)->prototype) {
    bool has = key.kind == KEY_NAME ? object_find(as_object(link), key.id) != NULL
                                    : !is_hole(object_get_element(as_object(link), key.id));
    if (has) return true;
  }
  return false;
}

// `extra` is the object. A key that was deleted in the meantime is passed over.
static bool next_key(Vm *vm, IteratorState *state, Value *value) {
  note_next_key(vm, state->extra);
  while (next_element(vm, state, value)) {
    if (!is_object(state->extra) ||
        still_has(as_object(state->extra), key_from_string(&vm->heap, as_string(*value))))
      return true;
  }
  return false;
}

Value iterate_keys(Vm *vm, Value target) {
  target = vm_as_object(vm, target);
  if (is_object(target)) object_note_enumeration(&vm->heap, as_object(target));
  Object *names = vm_start_array(vm);
  uint32_t depth = 0;
  for (Value link = target; is_object(link) && as_object(link)->id != OBJECT_PROTOTYPE_ID;
       link = as_object(link)->prototype, depth++) {
    rely_on_keys(vm, link, RELIES_ON_KEYS);
    KeyVec keys = vm_own_keys(vm, as_object(link), 0);
    if (depth > 1 && !vm_tick(vm, 1 + (uint32_t)fmin(UINT32_MAX - 1.0, (double)depth * keys.count / 8)))
      break;
    for (uint32_t i = 0; i < keys.count; i++) {
      if (is_shadowed(as_object(target), as_object(link), keys.items[i])) continue;
      object_put_element(&vm->heap, names, names->length,
                         key_to_value_from(&vm->heap, keys.items[i], STRING_LISTED));
    }
  }
  for (uint32_t i = 0; is_string(target) && i < as_string(target)->length && vm_tick(vm, 1); i++)
    object_put_element(&vm->heap, names, i, key_to_value(&vm->heap, index_key(i)));
  note_enumeration(vm, OPERATION_FOR_IN, target, names->length);
  return hidden_iterator(vm, next_key, object_value(names), target);
}
