// The Object constructor and its static methods.
#include "run/builtins/objects.h"
#include "run/builtins/objects/descriptor.h"
#include "run/interp/operations.h"
#include "run/interp/proxy.h"
#include "run/interp/reliance.h"

static Value wrap_primitive(Vm *vm, Value primitive) {
  if (is_symbol(primitive)) {
    Object *prototype = vm->intrinsics[INTRINSIC_SYMBOL_PROTOTYPE];
    Object *wrapper = vm_new_builtin(vm, OBJECT_WRAPPER, prototype, UNDEFINED, HOLEY_ELEMENTS);
    *(Value *)object_add_data(&vm->heap, wrapper, sizeof(Value)) = primitive;
    return object_value(wrapper);
  }
  Value constructor = vm_get(vm, primitive, name_key(NAME_CONSTRUCTOR));
  return vm_construct(vm, constructor, constructor, &primitive, 1);
}

static Value construct_object(Vm *vm, const Call *call) {
  if (!is_undefined(call->new_target) && !value_is(call->new_target, object_value(call->callee))) {
    return object_value(new_instance(vm, call, OBJECT_PLAIN, HOLEY_ELEMENTS));
  }
  Value value = argument(call, 0);
  if (is_nullish(value)) return object_value(vm_new_object(vm, 0, STEP_LITERAL));
  if (is_object(value) || (types_of(value) & TYPE_REFERENCE)) return value;
  return is_unknown(value) ? vm_unknown_result(vm, call, TYPE_OBJECT) : wrap_primitive(vm, value);
}

static Value object_assign(Vm *vm, const Call *call) {
  Value target = argument(call, 0);
  if (is_nullish(target)) return type_error(vm);
  for (uint32_t i = 1; i < call->count; i++) {
    Value source = argument(call, i);
    if (is_object(target)) {
      if (i == 1) note_copy(vm, OPERATION_ASSIGN, as_object(target), source);
      vm_copy_properties(vm, as_object(target), source, STEP_ASSIGN);
    } else if (is_object(source)) {
      rely_on_keys(vm, source, RELIES_ON_KEYS);
      KeyVec keys = vm_own_keys(vm, as_object(source), KEYS_SYMBOLS);
      for (uint32_t k = 0; k < keys.count && vm_tick(vm, 1); k++) {
        vm_set(vm, target, keys.items[k], vm_get(vm, source, keys.items[k]), STEP_ASSIGN);
      }
    }
  }
  return target;
}

static Value define_all(Vm *vm, Value target, Value descriptions) {
  if (is_unknown(descriptions)) {
    if (is_object(target)) object_add_flags(&vm->heap, as_object(target), OBJECT_OPEN | OBJECT_UNSURE);
    return target;
  }
  rely_on_keys(vm, descriptions, RELIES_ON_KEYS);
  KeyVec keys = keys_of_value(vm, &descriptions, KEYS_SYMBOLS);
  for (uint32_t i = 0; i < keys.count && vm_tick(vm, 1); i++) {
    Key key = keys.items[i];
    if (!descriptor_define_from(vm, target, key, vm_get(vm, descriptions, key))) type_error(vm);
  }
  return target;
}

static Value object_create(Vm *vm, const Call *call) {
  Value prototype = argument(call, 0);
  if (!(types_of(prototype) & (TYPE_REFERENCE | TYPE_NULL))) return type_error(vm);
  Value object = object_value(vm_object_create(vm, prototype));
  return is_undefined(argument(call, 1)) ? object : define_all(vm, object, argument(call, 1));
}

static Value object_define_properties(Vm *vm, const Call *call) {
  return define_all(vm, argument(call, 0), argument(call, 1));
}

static Value object_define_property(Vm *vm, const Call *call) {
  Key key = vm_to_key(vm, argument(call, 1));
  if (!descriptor_define_from(vm, argument(call, 0), key, argument(call, 2))) type_error(vm);
  return argument(call, 0);
}

static Value object_descriptor(Vm *vm, const Call *call) {
  Value target = argument(call, 0);
  if (is_nullish(target)) return type_error(vm);
  if (is_unknown(target)) return vm_unknown_result(vm, call, TYPE_OBJECT | TYPE_UNDEFINED);
  return descriptor_describe(vm, target, vm_to_key(vm, argument(call, 1)));
}

static Value object_descriptors(Vm *vm, const Call *call) {
  Value target = argument(call, 0);
  if (is_unknown(target)) return vm_unknown_result(vm, call, TYPE_OBJECT);
  rely_on_keys(vm, target, RELIES_ON_KEYS);
  KeyVec keys = keys_of_value(vm, &target, KEYS_HIDDEN | KEYS_SYMBOLS);
  Object *result = vm_new_object(vm, 0, STEP_BUILTIN);
  for (uint32_t i = 0; i < keys.count && vm_tick(vm, 1); i++) {
    vm_define(vm, result, keys.items[i], descriptor_describe(vm, target, keys.items[i]), STEP_DEFINE);
  }
  return object_value(result);
}

static Value object_keys(Vm *vm, const Call *call) {
  ElementsKind kind = call->variant & KEYS_SYMBOLS ? HOLEY_ELEMENTS : PACKED_ELEMENTS;
  if (is_object(argument(call, 0)) && kind == PACKED_ELEMENTS)
    object_note_enumeration(&vm->heap, as_object(argument(call, 0)));
  Value keys = keys_as_array(vm, argument(call, 0), (uint32_t)call->variant, kind);
  if (call->variant == 0 && is_object(keys))
    note_enumeration(vm, OPERATION_KEYS, argument(call, 0), as_object(keys)->length);
  // An object that has keys is not empty with more, either.
  bool stays_same =
      is_object(keys) && as_object(keys)->length > 0 && is_tested_for_emptiness(vm, call->callee);
  if (!(call->variant & KEYS_NO_STRINGS) && !stays_same) rely_on_keys(vm, argument(call, 0), RELIES_ON_KEYS);
  return keys;
}

// V8 has a quick way for fields whose keys were listed before. The other way gives a holey array.
static ElementsKind values_kind(Vm *vm, Value target) {
  if (!is_kind(target, OBJECT_PLAIN)) return HOLEY_ELEMENTS;
  const Object *object = as_object(target);
  if (object->length > 0 || object->elements_kind == DICTIONARY_ELEMENTS ||
      !map_has_key_list(vm->heap.maps, object->map))
    return HOLEY_ELEMENTS;
  for (uint32_t i = 0; i < object->property_count; i++) {
    const Property *property = &object->properties[i];
    if (property->is_accessor && !(property->attributes & ATTRIBUTE_DONT_ENUM)) return HOLEY_ELEMENTS;
  }
  return PACKED_ELEMENTS;
}

static Value object_values(Vm *vm, const Call *call) {
  Value target = argument(call, 0);
  rely_on_keys(vm, target, RELIES_ON_KEYS);
  KeyVec keys = keys_of_value(vm, &target, 0);
  note_enumeration(vm, OPERATION_KEYS, target, keys.count);
  Values items = {0};
  for (uint32_t i = 0; i < keys.count && vm_tick(vm, 1); i++) {
    Value item = vm_get(vm, target, keys.items[i]);
    if (call->variant == ITERATE_ENTRIES) item = new_pair(vm, key_as_value(vm, keys.items[i]), item);
    vec_push(vm->heap.arena, &items, item);
  }
  return object_value(vm_new_array(vm, items.items, items.count, values_kind(vm, target)));
}

static Value object_from_entries(Vm *vm, const Call *call) {
  Object *result = vm_new_object(vm, 0, STEP_BUILTIN);
  Value iterator = vm_iterate(vm, argument(call, 0));
  for (Value entry; vm_next(vm, iterator, &entry);) {
    Key key = vm_to_key(vm, vm_get(vm, entry, index_key(0)));
    vm_define(vm, result, key, vm_get(vm, entry, index_key(1)), STEP_DEFINE);
  }
  return object_value(result);
}

static Value object_group_by(Vm *vm, const Call *call) {
  const Dict *groups = group_items(vm, call, true);
  Object *result = vm_object_create(vm, NULL_VALUE);
  for (uint32_t i = 0; i < groups->count; i++) {
    vm_define(vm, result, vm_to_key(vm, groups->entries[i].key), groups->entries[i].value, STEP_DEFINE);
  }
  return object_value(result);
}

static Value object_restrict(Vm *vm, const Call *call) {
  Value target = proxy_unwrapped(argument(call, 0));
  if (is_object(target) && as_object(target)->integrity < call->variant) {
    object_set_integrity(&vm->heap, as_object(target), (Integrity)call->variant);
  }
  return argument(call, 0);
}

static bool has_integrity(Vm *vm, Value target, Integrity level) {
  if (!is_object(target) || as_object(target)->integrity >= level) return true;
  if (as_object(target)->integrity == INTEGRITY_OPEN) return false;
  KeyVec keys = vm_own_keys(vm, as_object(target), KEYS_HIDDEN | KEYS_SYMBOLS);
  for (uint32_t i = 0; i < keys.count && vm_tick(vm, 1); i++) {
    Descriptor descriptor;
    if (!descriptor_of_property(vm, target, keys.items[i], &descriptor)) continue;
    bool is_writable = !is_hole(descriptor.value) && !(descriptor.attributes & ATTRIBUTE_READ_ONLY);
    if (!(descriptor.attributes & ATTRIBUTE_DONT_DELETE)) return false;
    if (level == INTEGRITY_FROZEN && is_writable) return false;
  }
  return true;
}

static Value object_is_restricted(Vm *vm, const Call *call) {
  if (is_unknown(argument(call, 0))) return vm_unknown_result(vm, call, TYPE_BOOLEAN);
  bool restricted = has_integrity(vm, proxy_unwrapped(argument(call, 0)), (Integrity)call->variant);
  return boolean_value(call->variant == INTEGRITY_NONEXTENSIBLE ? !restricted : restricted);
}

static Value object_get_prototype_of(Vm *vm, const Call *call) {
  return is_nullish(argument(call, 0)) ? type_error(vm) : vm_prototype_of(vm, argument(call, 0));
}

static Value object_set_prototype_of(Vm *vm, const Call *call) {
  if (!change_prototype(vm, argument(call, 0), argument(call, 1))) type_error(vm);
  return argument(call, 0);
}

static Value object_has_own(Vm *vm, const Call *call) {
  if (is_nullish(argument(call, 0))) return type_error(vm);
  return boolean_value(keyed_has(vm, OPERATION_HAS_OWN, argument(call, 0), argument(call, 1)));
}

static Value object_is(Vm *vm, const Call *call) {
  Value left = argument(call, 0);
  Value right = argument(call, 1);
  if (is_number(left) && is_number(right)) return boolean_value(value_is(left, right));
  return boolean_value(vm_same(vm, left, right));
}

void install_object_class(Vm *vm) {
  static const NativeMethod constructor = {"Object", construct_object, 1, 0};
  static const NativeMethod statics[] = {
      {"assign", object_assign, 2, 0},
      {"create", object_create, 2, 0},
      {"defineProperties", object_define_properties, 2, 0},
      {"defineProperty", object_define_property, 3, 0},
      {"entries", object_values, 1, ITERATE_ENTRIES},
      {"freeze", object_restrict, 1, INTEGRITY_FROZEN},
      {"fromEntries", object_from_entries, 1, 0},
      {"getOwnPropertyDescriptor", object_descriptor, 2, 0},
      {"getOwnPropertyDescriptors", object_descriptors, 1, 0},
      {"getOwnPropertyNames", object_keys, 1, KEYS_HIDDEN},
      {"getOwnPropertySymbols", object_keys, 1, KEYS_HIDDEN | KEYS_SYMBOLS | KEYS_NO_STRINGS},
      {"getPrototypeOf", object_get_prototype_of, 1, 0},
      {"groupBy", object_group_by, 2, 0},
      {"hasOwn", object_has_own, 2, 0},
      {"is", object_is, 2, 0},
      {"isExtensible", object_is_restricted, 1, INTEGRITY_NONEXTENSIBLE},
      {"isFrozen", object_is_restricted, 1, INTEGRITY_FROZEN},
      {"isSealed", object_is_restricted, 1, INTEGRITY_SEALED},
      {"keys", object_keys, 1, 0},
      {"preventExtensions", object_restrict, 1, INTEGRITY_NONEXTENSIBLE},
      {"seal", object_restrict, 1, INTEGRITY_SEALED},
      {"setPrototypeOf", object_set_prototype_of, 2, 0},
      {"values", object_values, 1, ITERATE_VALUES},
  };
  Object *object = install_class(vm, &constructor, vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE]);
  install_methods(vm, object, statics, COUNT_OF(statics));
}
