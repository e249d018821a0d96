#include "run/builtins/operations.h"

#include "base/hash.h"
#include "run/builtins/install.h"

static bool fails_brand_test(Vm *vm, const Call *call) {
  if (!vm_is_testing_brand(vm)) return false;
  uint64_t seed = hash_mix(as_unknown(call->self)->seed, seed_of(&vm->heap, object_value(call->callee)));
  return !(types_of(call->self) & TYPE_OBJECT) || !vm_decide(vm, QUESTION_HAS_BRAND, seed);
}

Value wrong_receiver(Vm *vm, const Call *call, Types result) {
  if (!is_unknown(call->self) || fails_brand_test(vm, call)) return vm_fail_brand(vm);
  for (uint32_t i = 0; i < call->count; i++) vm_escape(vm, argument(call, i));
  return vm_unknown_result(vm, call, result);
}

Value invoke_method(Vm *vm, Value target, const char *name, const Value *arguments, uint32_t count) {
  return vm_call(vm, vm_get(vm, target, vm_key(vm, name)), target, arguments, count);
}

void install_bound_methods(Vm *vm, Object *holder, const NativeMethod *methods, size_t count, Value bound) {
  for (size_t i = 0; i < count; i++) {
    Object *function = vm_new_native(vm, &methods[i], bound);
    object_add_flags(&vm->heap, function, OBJECT_BUILTIN);
    install_value(vm, holder, methods[i].name, object_value(function));
  }
}

void install_tag(Vm *vm, Object *holder, const char *name) {
  Value tag = string_value(string_from_text(&vm->heap, text_of(name)));
  object_install(&vm->heap, holder, SYMBOL_TO_STRING_TAG, tag, ATTRIBUTE_READ_ONLY | ATTRIBUTE_DONT_ENUM);
}

Object *install_tagged(Vm *vm, const char *name, Object *prototype) {
  Object *object = install_object(vm, name, prototype);
  install_tag(vm, object, name);
  return object;
}

Object *new_instance(Vm *vm, const Call *call, ObjectKind kind, ElementsKind elements) {
  const Property *link = object_find(call->callee, NAME_PROTOTYPE);
  bool is_linked = link && !link->is_accessor && is_object(link->value);
  Object *prototype = is_linked ? as_object(link->value) : vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE];
  bool is_subclass = !value_is(call->new_target, object_value(call->callee));
  return vm_new_builtin(vm, kind, prototype, is_subclass ? call->new_target : UNDEFINED, elements);
}

void *branded_data(const Object *object, const void *brand) {
  bool has_data =
      (object->kind == OBJECT_PLAIN || object->kind == OBJECT_HOST) && object->data_size >= sizeof brand;
  return has_data && memcmp(object->data, (const void *)&brand, sizeof brand) == 0 ? object->data : NULL;
}

Value new_pair(Vm *vm, Value first, Value second) {
  return object_value(vm_new_array(vm, (Value[]){first, second}, 2, PACKED_ELEMENTS));
}

Value new_iterator_result(Vm *vm, Value value, bool done) {
  Object *result = vm_new_object(vm, 2, STEP_BUILTIN);
  vm_define(vm, result, name_key(NAME_VALUE), value, STEP_LITERAL_KEY);
  vm_define(vm, result, name_key(NAME_DONE), boolean_value(done), STEP_LITERAL_KEY);
  return object_value(result);
}

void define_named(Vm *vm, Object *object, const char *name, Value value) {
  vm_define(vm, object, vm_key(vm, name), value, STEP_LITERAL_KEY);
}

static double settle_unknown_integer(Vm *vm, Value value, uint32_t low, uint32_t high) {
  Unknown *unknown = as_unknown(value);
  double first = fmax(low, ceil(unknown->low));
  double last = fmin(high, floor(unknown->high));
  if (unknown->truth > 0 && first == 0) first = 1;
  if (unknown->truth < 0) return 0;
  if (first > last) return first > high ? first : fmin(last, low);
  double chosen = first + vm_choose(vm, hash_mix(unknown->seed, 'i'), (uint32_t)fmin(last - first + 1, 1e9));
  if (unknown->types & TYPE_SMI) unknown_resolve(&vm->heap, unknown, number_value(chosen));
  return chosen;
}

double settle_integer(Vm *vm, Value value, uint32_t low, uint32_t high) {
  value = resolved(value);
  if (!is_unknown(value) && !is_number(value)) value = vm_to_number(vm, value);
  if (is_unknown(value)) return settle_unknown_integer(vm, value, low, high);
  return is_number(value) && !isnan(as_number(value)) ? trunc(as_number(value)) : 0;
}

uint32_t settle_position(Vm *vm, Value value, uint32_t length, uint32_t fallback) {
  if (is_undefined(value)) return fallback;
  double position = settle_integer(vm, value, 0, length);
  return (uint32_t)(position < 0 ? fmax(length + position, 0) : fmin(position, length));
}

bool surely_same(Value left, Value right) {
  if (value_is(left, right)) return true;
  if (is_string(left) && is_string(right)) return string_equal(as_string(left), as_string(right));
  return is_number(left) && is_number(right) && as_number(left) == as_number(right);
}

static bool could_become(Vm *vm, const Unknown *unknown, Value value) {
  if (is_unknown(value)) return true;
  if (is_number(value) && (as_number(value) < unknown->low || as_number(value) > unknown->high)) return false;
  return unknown->truth == 0 || (unknown->truth > 0) == vm_truthy(vm, value);
}

void candidates_offer(Vm *vm, Candidates *candidates, Value value, uint32_t position) {
  Value wanted = candidates->wanted;
  if (!is_unknown(wanted) && !is_unknown(value)) return;
  if (candidates->count == MAX_CANDIDATES || !(types_of(wanted) & types_of(value))) return;
  // An object that the program holds is seldom one that came from outside as well.
  if (is_object(wanted)) return;
  if (is_unknown(wanted) ? !could_become(vm, as_unknown(wanted), value)
                         : !could_become(vm, as_unknown(value), wanted)) {
    return;
  }
  candidates->values[candidates->count] = value;
  candidates->positions[candidates->count++] = position;
}

uint32_t candidates_settle(Vm *vm, const Candidates *candidates) {
  if (candidates->count == 0) return NONE;
  // The seed leaves out the method and the call, so that `has` and `get` agree.
  Value wanted = candidates->wanted;
  uint64_t seed = hash_mix(seed_of(&vm->heap, wanted), seed_of(&vm->heap, candidates->values[0]));
  if (!vm_decide(vm, QUESTION_IS_FOUND, seed)) return NONE;
  uint32_t chosen = vm_choose(vm, hash_mix(seed, 1), candidates->count);
  Value match = candidates->values[chosen];
  if (!is_unknown(match)) unknown_resolve(&vm->heap, as_unknown(wanted), match);
  if (!is_unknown(wanted)) unknown_resolve(&vm->heap, as_unknown(match), wanted);
  return candidates->positions[chosen];
}

Dict *group_items(Vm *vm, const Call *call, bool by_property_key) {
  Heap *heap = &vm->heap;
  Dict *groups = dict_new(heap);
  Value iterator = vm_iterate(vm, argument(call, 0));
  Value item;
  for (uint32_t i = 0; vm_next(vm, iterator, &item); i++) {
    Value key = vm_call_each(vm, argument(call, 1), UNDEFINED, (Value[]){item, number_value(i)}, 2);
    if (by_property_key && !is_symbol(key)) key = vm_to_string(vm, key);
    Value group = dict_get(groups, key);
    if (is_hole(group)) {
      dict_set(heap, groups, key, object_value(vm_new_array(vm, &item, 1, PACKED_ELEMENTS)));
    } else {
      object_set_element(heap, as_object(group), as_object(group)->length, item);
    }
  }
  return groups;
}

static Value return_this(Vm *vm, const Call *call) {
  (void)vm;
  return call->self;
}

Value new_async_iterator(Vm *vm, Native *next, Native *close, Value bound) {
  Object *iterator = vm_new_object(vm, 0, STEP_BUILTIN);
  object_add_flags(&vm->heap, iterator, OBJECT_UNSURE);
  install_value(vm, iterator, "next", new_bound_native(vm, next, 0, bound));
  if (close) install_value(vm, iterator, "return", new_bound_native(vm, close, 0, bound));
  object_install(&vm->heap, iterator, SYMBOL_ASYNC_ITERATOR, new_bound_native(vm, return_this, 0, UNDEFINED),
                 ATTRIBUTE_DONT_ENUM);
  return object_value(iterator);
}
