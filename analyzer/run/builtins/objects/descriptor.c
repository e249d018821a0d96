#include "run/builtins/objects/descriptor.h"

#include "base/hash.h"
#include "run/builtins/operations.h"
#include "run/interp/operations.h"
#include "run/interp/proxy.h"
#include "run/interp/reliance.h"

enum { ALL_ATTRIBUTES = ATTRIBUTE_READ_ONLY | ATTRIBUTE_DONT_ENUM | ATTRIBUTE_DONT_DELETE };

static bool describes_accessor(const Descriptor *descriptor) {
  return !is_hole(descriptor->getter) || !is_hole(descriptor->setter);
}

static bool is_name(Key key, uint32_t id) { return key.kind == KEY_NAME && key.id == id; }

static Attributes integrity_attributes(const Object *object) {
  if (object->integrity == INTEGRITY_FROZEN) return ATTRIBUTE_READ_ONLY | ATTRIBUTE_DONT_DELETE;
  return object->integrity == INTEGRITY_SEALED ? ATTRIBUTE_DONT_DELETE : 0;
}

// Of a property that the interpreter answers for, and the object does not store.
static Attributes implied_attributes(Value target, Key key) {
  if (is_string(target)) {
    return key.kind == KEY_INDEX ? ATTRIBUTE_READ_ONLY | ATTRIBUTE_DONT_DELETE : ALL_ATTRIBUTES;
  }
  if (is_kind(target, OBJECT_FUNCTION) && (is_name(key, NAME_NAME) || is_name(key, NAME_LENGTH))) {
    return ATTRIBUTE_READ_ONLY | ATTRIBUTE_DONT_ENUM;
  }
  if (is_kind(target, OBJECT_ARGUMENTS) && is_name(key, NAME_LENGTH)) return ATTRIBUTE_DONT_ENUM;
  bool is_fixed = is_kind(target, OBJECT_ARRAY)
                      ? is_name(key, NAME_LENGTH)
                      : is_kind(target, OBJECT_FUNCTION) && is_name(key, NAME_PROTOTYPE);
  return is_fixed ? ATTRIBUTE_DONT_ENUM | ATTRIBUTE_DONT_DELETE : 0;
}

static const Property *stored_property(Value target, Key key) {
  return is_object(target) && key.kind == KEY_NAME ? object_find(as_object(target), key.id) : NULL;
}

static Descriptor read_descriptor(Vm *vm, Value description);

bool descriptor_of_property(Vm *vm, Value target, Key key, Descriptor *descriptor) {
  for (; is_proxy(target); target = proxy_target(target)) {
    Value found = proxy_key_trap(vm, target, "getOwnPropertyDescriptor", key, NULL, 0);
    if (is_hole(found)) continue;
    if (!is_object(found)) return false;
    *descriptor = read_descriptor(vm, found);
    descriptor->attributes |= ALL_ATTRIBUTES & ~descriptor->given;
    bool is_accessor = describes_accessor(descriptor);
    if (is_accessor && is_hole(descriptor->getter)) descriptor->getter = UNDEFINED;
    if (is_accessor && is_hole(descriptor->setter)) descriptor->setter = UNDEFINED;
    if (!is_accessor && is_hole(descriptor->value)) descriptor->value = UNDEFINED;
    return true;
  }
  const Property *property = stored_property(target, key);
  if (!property && !vm_has_own(vm, target, key)) return false;
  Attributes attributes = property ? property->attributes : implied_attributes(target, key);
  if (is_object(target)) attributes |= integrity_attributes(as_object(target));
  *descriptor = (Descriptor){HOLE, HOLE, HOLE, attributes, ALL_ATTRIBUTES, false};
  if (property && property->is_accessor) {
    descriptor->getter = property_accessor(property)->getter;
    descriptor->setter = property_accessor(property)->setter;
  } else {
    descriptor->value = vm_get(vm, target, key);
  }
  return true;
}

Value descriptor_describe(Vm *vm, Value target, Key key) {
  rely_on_key(vm, target, key, RELIES_ON_TEST | RELIES_ON_VALUE);
  Descriptor descriptor;
  if (!descriptor_of_property(vm, target, key, &descriptor)) return UNDEFINED;
  // Descriptors have a map of their own, which no literal shares.
  Object *prototype = vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE];
  Object *result = vm_new_builtin(vm, OBJECT_PLAIN, prototype, UNDEFINED, HOLEY_ELEMENTS);
  if (describes_accessor(&descriptor)) {
    define_named(vm, result, "get", descriptor.getter);
    define_named(vm, result, "set", descriptor.setter);
  } else {
    define_named(vm, result, "value", descriptor.value);
    define_named(vm, result, "writable", boolean_value(!(descriptor.attributes & ATTRIBUTE_READ_ONLY)));
  }
  define_named(vm, result, "enumerable", boolean_value(!(descriptor.attributes & ATTRIBUTE_DONT_ENUM)));
  define_named(vm, result, "configurable", boolean_value(!(descriptor.attributes & ATTRIBUTE_DONT_DELETE)));
  return object_value(result);
}

// Where the key, the target or the storage cannot hold an accessor, reading it gives an unknown.
static Value stand_in_value(Vm *vm, Key key, const Descriptor *descriptor) {
  if (!describes_accessor(descriptor)) return descriptor->value;
  if (!is_hole(descriptor->getter)) vm_escape(vm, descriptor->getter);
  if (!is_hole(descriptor->setter)) vm_escape(vm, descriptor->setter);
  return unknown_new(&vm->heap, TYPE_ANY, vm_fresh_seed(vm, key.kind));
}

static bool define_unnamed(Vm *vm, Object *object, Key key, const Descriptor *descriptor) {
  bool exists = key.kind == KEY_INDEX && !is_hole(object_get_element(object, key.id));
  if (object->integrity >= (exists ? INTEGRITY_FROZEN : INTEGRITY_NONEXTENSIBLE)) return false;
  Value value = stand_in_value(vm, key, descriptor);
  if (!is_hole(value) || !exists) vm_define(vm, object, key, is_hole(value) ? UNDEFINED : value, STEP_DEFINE);
  bool has_attributes = descriptor->attributes || (!exists && descriptor->given != ALL_ATTRIBUTES);
  if (key.kind == KEY_INDEX && has_attributes) object_keep_sparse(&vm->heap, object);
  return true;
}

static bool differs(Value wanted, Value present) {
  return !is_hole(wanted) && !is_unknown(wanted) && !is_unknown(present) && !surely_same(wanted, present);
}

static bool may_redefine(const Descriptor *present, const Descriptor *wanted) {
  if (!(present->attributes & ATTRIBUTE_DONT_DELETE)) return true;
  Attributes changed = (present->attributes ^ wanted->attributes) & wanted->given;
  if (changed & (ATTRIBUTE_DONT_ENUM | ATTRIBUTE_DONT_DELETE)) return false;
  if (differs(wanted->getter, present->getter) || differs(wanted->setter, present->setter)) return false;
  if (describes_accessor(present)) return is_hole(wanted->value);
  return !(present->attributes & ATTRIBUTE_READ_ONLY) ||
         (!changed && !differs(wanted->value, present->value));
}

static bool keeps_accessor(const Descriptor *present, const Descriptor *wanted) {
  return describes_accessor(present) && is_hole(wanted->value) && !(wanted->given & ATTRIBUTE_READ_ONLY) &&
         (is_hole(wanted->getter) || value_is(wanted->getter, present->getter)) &&
         (is_hole(wanted->setter) || value_is(wanted->setter, present->setter));
}

// A function's `name`, `length` and `prototype` and an array's `length` belong to the root map.
static void redefine_implied(Vm *vm, Object *object, Key key, Value value, Attributes attributes) {
  const Property *property = object_find(object, key.id);
  if (object->kind != OBJECT_FUNCTION || key.id == NAME_PROTOTYPE) {
    vm_set(vm, object_value(object), key, value, STEP_NAMED_STORE);
  } else if (!property) {
    object_install(&vm->heap, object, key.id, value, attributes);
  } else if (!property->is_accessor) {
    object_overwrite(&vm->heap, object, property, value);
  }
}

bool descriptor_define(Vm *vm, Value target, Key key, Descriptor descriptor) {
  if (vm->unwinding) return true;
  if (!is_hole(descriptor.value) && !descriptor.is_passed_on) note_definition(vm, target, key);
  target = proxy_unwrapped(target);
  if (is_unknown(target)) {
    Value value = stand_in_value(vm, key, &descriptor);
    if (!is_hole(value)) vm_set(vm, target, key, value, STEP_KEYED_STORE);
    return true;
  }
  if (!is_object(target) || is_kind(target, OBJECT_NAMESPACE)) return false;
  Object *object = as_object(target);
  // A new property gets other attributes than one that is redefined.
  rely_on_key(vm, target, key, RELIES_ON_TEST);
  if (key.kind != KEY_NAME) return define_unnamed(vm, object, key, &descriptor);

  bool is_implied = implied_attributes(target, key) != 0;
  Descriptor present = {UNDEFINED, HOLE, HOLE, ALL_ATTRIBUTES, ALL_ATTRIBUTES, false};
  bool exists =
      (is_implied || object_find(object, key.id)) && descriptor_of_property(vm, target, key, &present);
  if (exists ? !may_redefine(&present, &descriptor) : object->integrity != INTEGRITY_OPEN) return false;

  Attributes attributes =
      (descriptor.attributes & descriptor.given) | (present.attributes & ~descriptor.given);
  if (attributes == present.attributes && keeps_accessor(&present, &descriptor)) return true;
  bool describes_data = !is_hole(descriptor.value) || (descriptor.given & ATTRIBUTE_READ_ONLY);
  if (describes_accessor(&descriptor) || (describes_accessor(&present) && !describes_data)) {
    Accessor accessor = {descriptor.getter, descriptor.setter};
    object_define_accessor(&vm->heap, object, key.id, accessor, attributes & ~ATTRIBUTE_READ_ONLY);
    return true;
  }
  if (describes_accessor(&present) && !(descriptor.given & ATTRIBUTE_READ_ONLY)) {
    attributes |= ATTRIBUTE_READ_ONLY;
  }
  Value value = is_hole(descriptor.value) ? present.value : descriptor.value;
  if (is_hole(value)) value = UNDEFINED;
  if (exists && is_implied) {
    if (!is_hole(descriptor.value)) redefine_implied(vm, object, key, value, attributes);
  } else {
    object_define(&vm->heap, object, key.id, value, attributes, STEP_DEFINE);
  }
  return true;
}

static Value read_part(Vm *vm, Value description, const char *name) {
  Key key = vm_key(vm, name);
  return vm_has(vm, description, key) ? vm_get(vm, description, key) : HOLE;
}

static void read_attribute(Vm *vm, Value description, const char *name, Attributes bit,
                           Descriptor *descriptor) {
  Value allowed = read_part(vm, description, name);
  if (is_hole(allowed)) return;
  descriptor->given |= bit;
  if (!vm_truthy(vm, allowed)) descriptor->attributes |= bit;
}

static Descriptor read_descriptor(Vm *vm, Value description) {
  Descriptor descriptor = {.value = HOLE, .getter = HOLE, .setter = HOLE};
  read_attribute(vm, description, "enumerable", ATTRIBUTE_DONT_ENUM, &descriptor);
  read_attribute(vm, description, "configurable", ATTRIBUTE_DONT_DELETE, &descriptor);
  descriptor.value = read_part(vm, description, "value");
  read_attribute(vm, description, "writable", ATTRIBUTE_READ_ONLY, &descriptor);
  if (is_hole(descriptor.value)) {
    descriptor.getter = read_part(vm, description, "get");
    descriptor.setter = read_part(vm, description, "set");
  }
  return descriptor;
}

bool descriptor_define_from(Vm *vm, Value target, Key key, Value description) {
  for (; is_proxy(target); target = proxy_target(target)) {
    Value result = proxy_key_trap(vm, target, "defineProperty", key, &description, 1);
    if (!is_hole(result)) return vm_truthy(vm, result);
  }
  Descriptor descriptor = {.value = HOLE, .getter = HOLE, .setter = HOLE};
  if (is_unknown(description)) {
    if (is_object(target)) object_add_flags(&vm->heap, as_object(target), OBJECT_UNSURE);
    descriptor.value = vm_get(vm, description, name_key(NAME_VALUE));
    descriptor.given = ALL_ATTRIBUTES;
    descriptor.is_passed_on = true;
    return descriptor_define(vm, target, key, descriptor);
  }
  if (!is_object(description)) return false;
  descriptor = read_descriptor(vm, description);
  const Step *steps = vm->heap.facts->steps.items;
  descriptor.is_passed_on = steps[steps[as_object(description)->step].creation].kind == STEP_BUILTIN;
  vm->heap.is_storing_box = is_smi(descriptor.value) &&
                            object_has_double_field(&vm->heap, as_object(description), name_key(NAME_VALUE));
  bool is_defined = descriptor_define(vm, target, key, descriptor);
  vm->heap.is_storing_box = false;
  return is_defined;
}

bool change_prototype(Vm *vm, Value target, Value prototype) {
  if (!is_object(prototype) && !is_unknown(prototype) && !value_is(prototype, NULL_VALUE)) return false;
  for (; is_proxy(target); target = proxy_target(target)) {
    Value result = proxy_trap(vm, target, "setPrototypeOf", &prototype, 1);
    if (!is_hole(result)) return vm_truthy(vm, result);
  }
  if (!is_object(target) || vm->unwinding) return !is_nullish(target);
  Object *object = as_object(target);
  if (value_is(resolved(object->prototype), prototype)) return true;
  if (object->integrity != INTEGRITY_OPEN || object == vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE])
    return false;
  for (Value link = prototype; is_object(link); link = resolved(as_object(link)->prototype)) {
    if (as_object(link) == object || !vm_tick(vm, 1)) return false;
  }
  rely_on_key(vm, target, (Key){KEY_UNKNOWN, 0}, RELIES_ON_UNKNOWN);
  object_set_prototype(&vm->heap, object, prototype);
  return true;
}

KeyVec keys_of_value(Vm *vm, Value *target, uint32_t options) {
  *target = vm_as_object(vm, *target);
  if (is_object(*target)) return vm_own_keys(vm, as_object(*target), options);
  KeyVec keys = {0};
  if (is_nullish(*target)) type_error(vm);
  if (!is_string(*target) || (options & KEYS_NO_STRINGS)) return keys;
  for (uint32_t i = 0; i < as_string(*target)->length && vm_tick(vm, 1); i++) {
    vec_push(vm->heap.arena, &keys, index_key(i));
  }
  if (options & KEYS_HIDDEN) vec_push(vm->heap.arena, &keys, name_key(NAME_LENGTH));
  return keys;
}

Value key_as_value(Vm *vm, Key key) {
  if (key.kind != KEY_UNKNOWN) return key_to_value_from(&vm->heap, key, STRING_LISTED);
  return unknown_new(&vm->heap, TYPE_STRING, hash_mix(key.id, SALT_KEY_TEXT));
}

Value keys_as_array(Vm *vm, Value target, uint32_t options, ElementsKind kind) {
  KeyVec keys = keys_of_value(vm, &target, options);
  Value *names = ARENA_ARRAY(vm->heap.arena, Value, keys.count);
  for (uint32_t i = 0; i < keys.count; i++) names[i] = key_as_value(vm, keys.items[i]);
  return object_value(vm_new_array(vm, names, keys.count, kind));
}
