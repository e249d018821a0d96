#include "run/interp/proxy.h"

#include "run/interp/machine.h"
#include "run/interp/reliance.h"

// Proxies pass operations on by recursion.
enum { MAX_PROXY_CHAIN = 16 };
enum { SLOT_TARGET, SLOT_HANDLER };

static Value slots_of(Value proxy) {
  const Object *object = as_object(proxy);
  return object->kind == OBJECT_FUNCTION ? closure_of(object)->bound : ((const Value *)object->data)[1];
}

Value proxy_target(Value proxy) { return slot_get(slots_of(proxy), SLOT_TARGET); }

Value proxy_unwrapped(Value value) {
  while (is_proxy(value)) value = proxy_target(value);
  return value;
}

void proxy_revoke(Vm *vm, Value proxy) { slot_set(vm, slots_of(proxy), SLOT_HANDLER, NULL_VALUE); }

Value proxy_trap(Vm *vm, Value proxy, const char *name, const Value *arguments, uint32_t count) {
  if (!vm_tick(vm, 1)) return UNDEFINED;
  // A handler may be a proxy too, or inherit from this one.
  if (vm->native_depth >= MAX_CALL_DEPTH) return vm_fail(vm, INTRINSIC_RANGE_ERROR_PROTOTYPE);
  Value handler = slot_get(slots_of(proxy), SLOT_HANDLER), all[4] = {proxy_target(proxy)};
  vm->native_depth++;
  Value trap = vm_get(vm, handler, vm_key(vm, name));
  vm->native_depth--;
  if (is_nullish(trap) && !vm->unwinding) return HOLE;
  for (uint32_t i = 0; i < count; i++) all[i + 1] = arguments[i];
  return vm_call_each(vm, trap, handler, all, count + 1);
}

// To a trap a name is data, whoever spelled it.
Value proxy_key_trap(Vm *vm, Value proxy, const char *name, Key key, const Value *arguments, uint32_t count) {
  Value all[3] = {key.kind == KEY_UNKNOWN
                      ? unknown_new(&vm->heap, TYPE_STRING, hash_mix(key.id, SALT_KEY_TEXT))
                      : key_to_value_from(&vm->heap, key, STRING_DATA)};
  for (uint32_t i = 0; i < count; i++) all[i + 1] = arguments[i];
  return proxy_trap(vm, proxy, name, all, count + 1);
}

Value proxy_get(Vm *vm, Value proxy, Key key, Value receiver) {
  Value result = proxy_key_trap(vm, proxy, "get", key, &receiver, 1);
  if (!is_hole(result)) return result;
  vm->native_depth++;
  result = property_get(vm, proxy_target(proxy), key, receiver, NONE);
  vm->native_depth--;
  return result;
}

bool proxy_set(Vm *vm, Value proxy, Key key, Value value, Value receiver, StepKind how) {
  Value result = proxy_key_trap(vm, proxy, "set", key, (Value[]){value, receiver}, 2);
  if (!is_hole(result)) return is_unknown(result) || vm_truthy(vm, result);
  vm->native_depth++;
  vm_set(vm, proxy_target(proxy), key, value, how == STEP_NAMED_STORE ? STEP_KEYED_STORE : how);
  vm->native_depth--;
  return true;
}

bool proxy_has(Vm *vm, Value proxy, Key key, bool inherited) {
  Value result = proxy_key_trap(vm, proxy, inherited ? "has" : "getOwnPropertyDescriptor", key, NULL, 0);
  if (!is_hole(result)) return vm_truthy(vm, result);
  vm->native_depth++;
  bool has = (inherited ? vm_has : vm_has_own)(vm, proxy_target(proxy), key);
  vm->native_depth--;
  return has;
}

bool proxy_delete(Vm *vm, Value proxy, Key key) {
  Value result = proxy_key_trap(vm, proxy, "deleteProperty", key, NULL, 0);
  return is_hole(result) ? vm_delete(vm, proxy_target(proxy), key) : vm_truthy(vm, result);
}

Value proxy_prototype(Vm *vm, Value proxy) {
  Value result = proxy_trap(vm, proxy, "getPrototypeOf", NULL, 0);
  return is_hole(result) ? vm_prototype_of(vm, proxy_target(proxy)) : result;
}

static bool is_enumerable(Vm *vm, Value value, Key key) {
  for (; is_proxy(value); value = proxy_target(value)) {
    Value found = proxy_key_trap(vm, value, "getOwnPropertyDescriptor", key, NULL, 0);
    if (!is_hole(found))
      return !is_nullish(found) && vm_truthy(vm, vm_get(vm, found, vm_key(vm, "enumerable")));
  }
  if (key.kind != KEY_NAME) return vm_has_own(vm, value, key);
  const Property *property = object_find(as_object(value), key.id);
  return property && !(property->attributes & ATTRIBUTE_DONT_ENUM);
}

static KeyVec all_keys(Vm *vm, Value proxy) {
  Value list = proxy_trap(vm, proxy, "ownKeys", NULL, 0);
  if (is_hole(list)) {
    rely_on_keys(vm, proxy_target(proxy), RELIES_ON_KEYS);
    return vm_own_keys(vm, as_object(proxy_target(proxy)), KEYS_HIDDEN | KEYS_SYMBOLS);
  }
  KeyVec keys = {0};
  Value iterator = vm_iterate(vm, list);
  for (Value item; vm_next(vm, iterator, &item);) {
    Key key = vm_to_key(vm, item);
    vec_push(vm->heap.arena, &keys, key.kind == KEY_UNKNOWN ? key_invent(&vm->heap, key.id) : key);
  }
  return keys;
}

KeyVec proxy_own_keys(Vm *vm, Value proxy, uint32_t options) {
  KeyVec keys = all_keys(vm, proxy);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < keys.count; i++) {
    Key key = keys.items[i];
    bool is_a_symbol = key.kind == KEY_NAME && key_info(&vm->heap, key.id)->is_symbol;
    bool is_wanted = is_a_symbol ? options & KEYS_SYMBOLS : !(options & KEYS_NO_STRINGS);
    if (is_wanted && ((options & KEYS_HIDDEN) || is_enumerable(vm, proxy, key))) keys.items[kept++] = key;
  }
  keys.count = kept;
  return keys;
}

static Value call_proxy(Vm *vm, const Call *call) {
  Value proxy = object_value(call->callee), target = proxy_target(proxy);
  Value list = object_value(vm_new_array(vm, call->arguments, call->count, PACKED_ELEMENTS));
  if (is_undefined(call->new_target)) {
    Value result = proxy_trap(vm, proxy, "apply", (Value[]){call->self, list}, 2);
    return is_hole(result) ? vm_call(vm, target, call->self, call->arguments, call->count) : result;
  }
  Value result = proxy_trap(vm, proxy, "construct", (Value[]){list, call->new_target}, 2);
  Value new_target = value_is(call->new_target, proxy) ? target : call->new_target;
  return is_hole(result) ? vm_construct(vm, target, new_target, call->arguments, call->count) : result;
}

static uint32_t chain_length(Value value) {
  uint32_t length = 0;
  for (; is_proxy(value); value = proxy_target(value)) length++;
  return length;
}

Object *proxy_new(Vm *vm, Object *target, Value handler) {
  if (chain_length(object_value(target)) >= MAX_PROXY_CHAIN) return NULL;
  Heap *heap = &vm->heap;
  Value slots = slots_new(vm, (Value[]){object_value(target), handler}, 2);
  value_publish(heap, object_value(target));
  // V8 has one map for proxies of objects, one for those of functions, and one for those of constructors.
  bool is_callable = target->kind == OBJECT_FUNCTION;
  uint32_t sort = is_callable ? 1U + function_is_constructor(target) : 0;
  MapId map = shared_root(vm, hash_mix(hash_string("Proxy"), sort), NO_OBJECT, HOLEY_ELEMENTS, "Proxy");
  Object *proxy =
      object_new(heap, is_callable ? OBJECT_FUNCTION : OBJECT_HOST, NULL_VALUE, map, STEP_BUILTIN);
  proxy->is_proxy = true;
  if (is_callable) {
    proxy->data = ARENA_NEW(heap->arena, Closure);
    *closure_of(proxy) = (Closure){.native = call_proxy, .bound = slots, .name = NAME_EMPTY};
  } else {
    // The first word is where other builtins look for their brand.
    ((Value *)object_add_data(heap, proxy, 2 * sizeof(Value)))[1] = slots;
  }
  vm->ticks++;
  return proxy;
}
