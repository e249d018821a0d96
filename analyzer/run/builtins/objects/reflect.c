// Reflect, and Proxy.
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"
#include "run/builtins/objects/descriptor.h"
#include "run/interp/proxy.h"
#include "run/interp/reliance.h"

static Key key_argument(Vm *vm, const Call *call) { return vm_to_key(vm, argument(call, 1)); }

static Value reflect_apply(Vm *vm, const Call *call) {
  Values arguments = list_as_arguments(vm, argument(call, 2));
  return vm_call(vm, argument(call, 0), argument(call, 1), arguments.items, arguments.count);
}

static Value reflect_construct(Vm *vm, const Call *call) {
  Values arguments = list_as_arguments(vm, argument(call, 1));
  Value new_target = argument(call, call->count > 2 ? 2 : 0);
  return vm_construct(vm, argument(call, 0), new_target, arguments.items, arguments.count);
}

static Value reflect_define(Vm *vm, const Call *call) {
  return boolean_value(
      descriptor_define_from(vm, argument(call, 0), key_argument(vm, call), argument(call, 2)));
}

static Value reflect_delete(Vm *vm, const Call *call) {
  Key key = key_argument(vm, call);
  Value target = argument(call, 0);
  const Property *property =
      is_object(target) && key.kind == KEY_NAME ? object_find(as_object(target), key.id) : NULL;
  if (property && (property->attributes & ATTRIBUTE_DONT_DELETE)) return FALSE_VALUE;
  return boolean_value(vm_delete(vm, target, key));
}

// The nearest property of that name on the prototype chain, or NULL.
static const Property *find_inherited(Vm *vm, Value link, Key key) {
  if (key.kind != KEY_NAME) return NULL;
  for (; is_object(link) && vm_tick(vm, 1); link = resolved(as_object(link)->prototype)) {
    const Property *property = object_find(as_object(link), key.id);
    if (property) return property;
  }
  return NULL;
}

static Value reflect_get(Vm *vm, const Call *call) {
  Key key = key_argument(vm, call);
  rely_on_key(vm, argument(call, 0), key, RELIES_ON_VALUE);
  if (call->count < 3 || !is_object(argument(call, 0))) return vm_get(vm, argument(call, 0), key);
  return vm->unwinding ? UNDEFINED : property_get(vm, argument(call, 0), key, argument(call, 2), NONE);
}

static Value reflect_set(Vm *vm, const Call *call) {
  Key key = key_argument(vm, call);
  Value target = argument(call, 0);
  Value value = argument(call, 2);
  Value receiver = call->count > 3 ? argument(call, 3) : target;
  if (is_proxy(target)) return boolean_value(proxy_set(vm, target, key, value, receiver, STEP_KEYED_STORE));
  const Property *property = find_inherited(vm, target, key);
  if (property && property->is_accessor) {
    Value setter = property_accessor(property)->setter;
    if (!is_undefined(setter)) vm_call(vm, setter, receiver, &value, 1);
    return boolean_value(!is_undefined(setter));
  }
  if (property && (property->attributes & ATTRIBUTE_READ_ONLY)) return FALSE_VALUE;
  // A trap that passes a store on names its own proxy as the receiver.
  receiver = proxy_unwrapped(receiver);
  if (is_object(receiver) && as_object(receiver)->integrity != INTEGRITY_OPEN) {
    if (as_object(receiver)->integrity == INTEGRITY_FROZEN || !vm_has_own(vm, receiver, key))
      return FALSE_VALUE;
  }
  if (is_object(receiver) && !value_is(receiver, target)) {
    vm_define(vm, as_object(receiver), key, value, STEP_KEYED_STORE);
  } else {
    vm_set(vm, receiver, key, value, STEP_KEYED_STORE);
  }
  return TRUE_VALUE;
}

static Value reflect_descriptor(Vm *vm, const Call *call) {
  if (is_unknown(argument(call, 0))) return vm_unknown_result(vm, call, TYPE_OBJECT | TYPE_UNDEFINED);
  return descriptor_describe(vm, argument(call, 0), key_argument(vm, call));
}

static Value reflect_get_prototype(Vm *vm, const Call *call) {
  return vm_prototype_of(vm, argument(call, 0));
}

static Value reflect_set_prototype(Vm *vm, const Call *call) {
  return boolean_value(change_prototype(vm, argument(call, 0), argument(call, 1)));
}

static Value reflect_has(Vm *vm, const Call *call) {
  return boolean_value(vm_has(vm, argument(call, 0), key_argument(vm, call)));
}

static Value reflect_is_extensible(Vm *vm, const Call *call) {
  Value target = proxy_unwrapped(argument(call, 0));
  if (is_object(target)) return boolean_value(as_object(target)->integrity == INTEGRITY_OPEN);
  return is_unknown(target) ? vm_unknown_result(vm, call, TYPE_BOOLEAN) : type_error(vm);
}

static Value reflect_prevent_extensions(Vm *vm, const Call *call) {
  Value target = proxy_unwrapped(argument(call, 0));
  if (is_object(target) && as_object(target)->integrity == INTEGRITY_OPEN) {
    object_set_integrity(&vm->heap, as_object(target), INTEGRITY_NONEXTENSIBLE);
  }
  return TRUE_VALUE;
}

static Value reflect_own_keys(Vm *vm, const Call *call) {
  rely_on_keys(vm, argument(call, 0), RELIES_ON_KEYS);
  return keys_as_array(vm, argument(call, 0), KEYS_HIDDEN | KEYS_SYMBOLS, HOLEY_ELEMENTS);
}

static Value construct_proxy(Vm *vm, const Call *call) {
  Value target = argument(call, 0), handler = argument(call, 1);
  Types types = types_of(target) & TYPE_REFERENCE;
  if (!types || !(types_of(handler) & TYPE_REFERENCE)) return type_error(vm);
  // Its users may test for any key, in ways that no access in the source shows.
  rely_on_stand_in(vm, UNDEFINED, target);
  Object *proxy = is_object(target) && is_object(handler) ? proxy_new(vm, as_object(target), handler) : NULL;
  if (proxy) return object_value(proxy);
  // Of unknown parts, it can answer anything, and can call its traps at any time.
  if (is_object(target)) object_add_flags(&vm->heap, as_object(target), OBJECT_UNSURE);
  vm_escape(vm, target);
  vm_escape(vm, handler);
  return unknown_new(&vm->heap, types, vm_fresh_seed(vm, vm_call_seed(vm, call)));
}

static Value revoke(Vm *vm, const Call *call) {
  if (is_proxy(call->bound)) proxy_revoke(vm, call->bound);
  return UNDEFINED;
}

static Value proxy_revocable(Vm *vm, const Call *call) {
  Value proxy = construct_proxy(vm, call);
  Object *result = vm_new_object(vm, 2, STEP_BUILTIN);
  define_named(vm, result, "proxy", proxy);
  define_named(vm, result, "revoke", new_bound_native(vm, revoke, 0, proxy));
  return object_value(result);
}

void install_reflect(Vm *vm) {
  static const NativeMethod methods[] = {
      {"apply", reflect_apply, 3, 0},
      {"construct", reflect_construct, 2, 0},
      {"defineProperty", reflect_define, 3, 0},
      {"deleteProperty", reflect_delete, 2, 0},
      {"get", reflect_get, 2, 0},
      {"getOwnPropertyDescriptor", reflect_descriptor, 2, 0},
      {"getPrototypeOf", reflect_get_prototype, 1, 0},
      {"has", reflect_has, 2, 0},
      {"isExtensible", reflect_is_extensible, 1, 0},
      {"ownKeys", reflect_own_keys, 1, 0},
      {"preventExtensions", reflect_prevent_extensions, 1, 0},
      {"set", reflect_set, 3, 0},
      {"setPrototypeOf", reflect_set_prototype, 2, 0},
  };
  Object *reflect = install_tagged(vm, "Reflect", NULL);
  install_methods(vm, reflect, methods, COUNT_OF(methods));
  install_value(vm, vm->intrinsics[INTRINSIC_GLOBAL], "Reflect", object_value(reflect));

  static const NativeMethod proxy = {"Proxy", construct_proxy, 2, 0};
  static const NativeMethod revocable = {"revocable", proxy_revocable, 2, 0};
  install_methods(vm, install_class(vm, &proxy, install_object(vm, "Proxy", NULL)), &revocable, 1);
}
