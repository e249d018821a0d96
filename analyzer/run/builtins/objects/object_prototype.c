// Object.prototype.
#include "run/builtins/objects.h"
#include "run/builtins/objects/descriptor.h"
#include "run/interp/operations.h"
#include "run/interp/proxy.h"

enum { GETTER, SETTER };

static Value has_own_property(Vm *vm, const Call *call) {
  if (is_nullish(call->self)) return type_error(vm);
  return boolean_value(keyed_has(vm, OPERATION_HAS_OWN, call->self, argument(call, 0)));
}

static Value is_prototype_of(Vm *vm, const Call *call) {
  Value link = argument(call, 0);
  while (is_object(link) && vm_tick(vm, 1)) {
    link = vm_prototype_of(vm, link);
    if (value_is(link, call->self)) return TRUE_VALUE;
  }
  return is_unknown(link) || is_unknown(call->self) ? vm_unknown_result(vm, call, TYPE_BOOLEAN) : FALSE_VALUE;
}

static Value property_is_enumerable(Vm *vm, const Call *call) {
  if (is_nullish(call->self)) return type_error(vm);
  Descriptor descriptor;
  bool exists = descriptor_of_property(vm, call->self, vm_to_key(vm, argument(call, 0)), &descriptor);
  return boolean_value(exists && !(descriptor.attributes & ATTRIBUTE_DONT_ENUM));
}

// Libraries test types by this tag, so an unknown is narrowed to fit the answer.
static const char *tag_of_type(Vm *vm, Value value) {
  static const struct {
    Types types;
    const char *tag;
  } tags[] = {{TYPE_OBJECT, "Object"},       {TYPE_ARRAY, "Array"},       {TYPE_STRING, "String"},
              {TYPE_NUMBER, "Number"},       {TYPE_FUNCTION, "Function"}, {TYPE_BOOLEAN, "Boolean"},
              {TYPE_UNDEFINED, "Undefined"}, {TYPE_NULL, "Null"},         {TYPE_SYMBOL, "Symbol"}};
  for (size_t i = 0; i < COUNT_OF(tags); i++) {
    if (vm_has_type(vm, value, tags[i].types)) return tags[i].tag;
  }
  return "BigInt";
}

static const char *builtin_tag(Vm *vm, Value value) {
  if (!is_object(value) || is_proxy(value)) return tag_of_type(vm, proxy_unwrapped(value));
  const Object *object = as_object(value);
  switch (object->kind) {
    case OBJECT_ARGUMENTS: return "Arguments";
    case OBJECT_ERROR: return "Error";
    case OBJECT_REGEXP: return "RegExp";
    case OBJECT_DATE: return "Date";
    case OBJECT_NAMESPACE: return "Module";
    case OBJECT_WRAPPER: return tag_of_type(vm, object->data ? *(const Value *)object->data : value);
    default: return tag_of_type(vm, value);
  }
}

static Value object_to_string(Vm *vm, const Call *call) {
  Value tag = is_object(call->self) ? vm_get(vm, call->self, name_key(SYMBOL_TO_STRING_TAG)) : UNDEFINED;
  const char *name =
      is_string(tag) ? string_to_text(&vm->heap, as_string(tag)).bytes : builtin_tag(vm, call->self);
  return vm_string(vm, text_of(arena_format(vm->heap.arena, "[object %s]", name)));
}

static Value object_to_locale_string(Vm *vm, const Call *call) {
  return invoke_method(vm, call->self, "toString", NULL, 0);
}

static Value object_value_of(Vm *vm, const Call *call) {
  return is_nullish(call->self) ? type_error(vm) : call->self;
}

static Value define_legacy_accessor(Vm *vm, const Call *call) {
  Descriptor descriptor = {HOLE, HOLE, HOLE, 0, ATTRIBUTE_DONT_ENUM | ATTRIBUTE_DONT_DELETE, false};
  *(call->variant == GETTER ? &descriptor.getter : &descriptor.setter) = argument(call, 1);
  Key key = vm_to_key(vm, argument(call, 0));
  if (!may_be_callable(argument(call, 1)) || !descriptor_define(vm, call->self, key, descriptor))
    type_error(vm);
  return UNDEFINED;
}

static Value look_up_accessor(Vm *vm, const Call *call) {
  Key key = vm_to_key(vm, argument(call, 0));
  Value link = call->self;
  for (; is_object(link) && vm_tick(vm, 1); link = resolved(as_object(link)->prototype)) {
    Descriptor descriptor;
    if (!descriptor_of_property(vm, link, key, &descriptor)) continue;
    Value function = call->variant == GETTER ? descriptor.getter : descriptor.setter;
    return is_hole(function) ? UNDEFINED : function;
  }
  return is_unknown(link) ? vm_unknown_result(vm, call, TYPE_FUNCTION | TYPE_UNDEFINED) : UNDEFINED;
}

static Value get_proto(Vm *vm, const Call *call) {
  return is_nullish(call->self) ? type_error(vm) : vm_prototype_of(vm, call->self);
}

static Value set_proto(Vm *vm, const Call *call) {
  Value prototype = argument(call, 0);
  if (!(types_of(prototype) & (TYPE_REFERENCE | TYPE_NULL))) return UNDEFINED;
  if (!change_prototype(vm, call->self, prototype)) type_error(vm);
  return UNDEFINED;
}

void install_object_prototype(Vm *vm) {
  static const NativeMethod methods[] = {
      {"__defineGetter__", define_legacy_accessor, 2, GETTER},
      {"__defineSetter__", define_legacy_accessor, 2, SETTER},
      {"hasOwnProperty", has_own_property, 1, 0},
      {"__lookupGetter__", look_up_accessor, 1, GETTER},
      {"__lookupSetter__", look_up_accessor, 1, SETTER},
      {"isPrototypeOf", is_prototype_of, 1, 0},
      {"propertyIsEnumerable", property_is_enumerable, 1, 0},
      {"toString", object_to_string, 0, 0},
      {"valueOf", object_value_of, 0, 0},
      {"toLocaleString", object_to_locale_string, 0, 0},
  };
  Object *prototype = vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE];
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  Accessor proto = {new_bound_native(vm, get_proto, 0, UNDEFINED),
                    new_bound_native(vm, set_proto, 0, UNDEFINED)};
  object_install_accessor(&vm->heap, prototype, NAME_PROTO, proto);
}
