// The lazy helpers of Iterator.prototype. Each reads `source`, and keeps its argument in `extra`.
#include "run/builtins/objects.h"

enum { MAP, FILTER, FLAT_MAP, TAKE, DROP };
enum { SLOT_ARGUMENT, SLOT_INNER, SLOT_DEPTH };

// Each helper in a chain takes a frame of the C stack.
enum { MAX_CHAINED_HELPERS = 256 };

static Value apply_callback(Vm *vm, IteratorState *state, Value item) {
  Value arguments[] = {item, number_value(state->position++)};
  return vm_call_each(vm, slot_get(state->extra, SLOT_ARGUMENT), UNDEFINED, arguments, 2);
}

static bool step_flat_map(Vm *vm, IteratorState *state, Value *value) {
  for (;;) {
    Value inner = slot_get(state->extra, SLOT_INNER);
    if (!is_undefined(inner) && vm_next(vm, inner, value)) return true;
    if (!vm_next(vm, state->source, value)) return false;
    slot_set(vm, state->extra, SLOT_INNER, vm_iterate(vm, apply_callback(vm, state, *value)));
  }
}

static bool step_helper(Vm *vm, IteratorState *state, Value *value) {
  if (state->variant == FLAT_MAP) return step_flat_map(vm, state, value);
  Value limit = slot_get(state->extra, SLOT_ARGUMENT);
  if (state->variant == TAKE && state->position >= as_number(limit)) return false;
  while (vm_next(vm, state->source, value)) {
    switch (state->variant) {
      case MAP: *value = apply_callback(vm, state, *value); return true;
      case FILTER:
        if (vm_truthy(vm, apply_callback(vm, state, *value))) return true;
        break;
      case TAKE: state->position++; return true;
      default:
        if (state->position++ >= as_number(limit)) return true;
    }
  }
  return false;
}

static int32_t chain_depth(Value iterator) {
  if (!is_kind(iterator, OBJECT_ITERATOR)) return 0;
  const IteratorState *state = as_object(iterator)->data;
  return state->step == step_helper ? as_smi(slot_get(state->extra, SLOT_DEPTH)) : 0;
}

static Value new_helper(Vm *vm, const Call *call, Value source, int variant, Value parameter) {
  int32_t depth = chain_depth(source) + 1;
  if (depth > MAX_CHAINED_HELPERS) return vm_unknown_result(vm, call, TYPE_OBJECT);
  Value slots = slots_new(vm, (Value[]){parameter, UNDEFINED, smi_value(depth)}, 3);
  IteratorState state = {.step = step_helper, .source = source, .extra = slots, .variant = variant};
  return vm_new_iterator(vm, as_object(call->bound), state);
}

static Value iterator_helper(Vm *vm, const Call *call) {
  Value parameter = argument(call, 0);
  if (call->variant == TAKE || call->variant == DROP) {
    parameter = number_value(settle_integer(vm, parameter, 1, 3));
    if (as_number(parameter) < 0) return range_error(vm);
  }
  return new_helper(vm, call, vm_iterate(vm, call->self), call->variant, parameter);
}

// An iterator that is not iterable: `source` is the object with the `next` method.
static bool step_bare_iterator(Vm *vm, IteratorState *state, Value *value) {
  Value result = invoke_method(vm, state->source, "next", NULL, 0);
  if (!is_object(result) || vm_truthy(vm, vm_get(vm, result, name_key(NAME_DONE)))) return false;
  *value = vm_get(vm, result, name_key(NAME_VALUE));
  return true;
}

static Value iterator_from(Vm *vm, const Call *call) {
  Value source = argument(call, 0);
  if (is_kind(source, OBJECT_ITERATOR) || is_kind(source, OBJECT_GENERATOR)) return source;
  if (is_object(source) && is_nullish(vm_get(vm, source, name_key(SYMBOL_ITERATOR)))) {
    return vm_new_iterator(vm, as_object(call->bound),
                           (IteratorState){.step = step_bare_iterator, .source = source});
  }
  return new_helper(vm, call, vm_iterate(vm, source), DROP, smi_value(0));
}

void install_iterator_helpers(Vm *vm, Object *constructor) {
  static const NativeMethod methods[] = {
      {"drop", iterator_helper, 1, DROP},        {"filter", iterator_helper, 1, FILTER},
      {"flatMap", iterator_helper, 1, FLAT_MAP}, {"map", iterator_helper, 1, MAP},
      {"take", iterator_helper, 1, TAKE},
  };
  static const NativeMethod from = {"from", iterator_from, 1, 0};
  Object *prototype = vm->intrinsics[INTRINSIC_ITERATOR_PROTOTYPE];
  Value helper_prototype = object_value(install_tagged(vm, "Iterator Helper", prototype));
  install_bound_methods(vm, prototype, methods, COUNT_OF(methods), helper_prototype);
  install_bound_methods(vm, constructor, &from, 1, helper_prototype);
}
