// Union, intersection and the other methods that compare a set with anything set-like.
#include "run/builtins/collections/collection.h"
#include "run/builtins/objects.h"

enum { ONLY_HERE = 1, IN_BOTH = 2, ONLY_THERE = 4 };

static Object *keys_as_set(Vm *vm, Value source) {
  if (is_kind(source, OBJECT_SET)) return as_object(source);
  Object *set = collection_new(vm, OBJECT_SET);
  Value iterator = vm_iterate(vm, is_unknown(source) ? source : invoke_method(vm, source, "keys", NULL, 0));
  for (Value key; vm_next(vm, iterator, &key);) collection_put(vm, set, key, key);
  return set;
}

static void add_members(Vm *vm, Object *result, const Object *from, Object *other, bool shared,
                        bool unshared) {
  for (uint32_t i = 0; (shared || unshared) && i < from->dict->count && vm_tick(vm, 1); i++) {
    Value key = resolved(from->dict->entries[i].key);
    if (is_hole(key)) continue;
    if (is_hole(collection_find(vm, other, key)) ? unshared : shared) collection_put(vm, result, key, key);
  }
}

// The variant says which members the result has.
static Value set_combine(Vm *vm, const Call *call) {
  if (!is_kind(call->self, OBJECT_SET)) return wrong_receiver(vm, call, TYPE_OBJECT);
  Object *here = as_object(call->self);
  Object *there = keys_as_set(vm, argument(call, 0));
  Object *result = collection_new(vm, OBJECT_SET);
  // An intersection is in the order of the smaller set.
  if (call->variant == IN_BOTH && there->dict->size < here->dict->size) {
    add_members(vm, result, there, here, true, false);
  } else {
    add_members(vm, result, here, there, call->variant & IN_BOTH, call->variant & ONLY_HERE);
    add_members(vm, result, there, here, false, call->variant & ONLY_THERE);
  }
  return object_value(result);
}

// The variant says which members there must be none of.
static Value set_relate(Vm *vm, const Call *call) {
  Value members = set_combine(vm, call);
  if (!is_kind(members, OBJECT_SET)) return vm_unknown_result(vm, call, TYPE_BOOLEAN);
  return boolean_value(as_object(members)->dict->size == 0);
}

void install_set_algebra(Vm *vm) {
  static const NativeMethod methods[] = {
      {"difference", set_combine, 1, ONLY_HERE},
      {"intersection", set_combine, 1, IN_BOTH},
      {"isDisjointFrom", set_relate, 1, IN_BOTH},
      {"isSubsetOf", set_relate, 1, ONLY_HERE},
      {"isSupersetOf", set_relate, 1, ONLY_THERE},
      {"symmetricDifference", set_combine, 1, ONLY_HERE | ONLY_THERE},
      {"union", set_combine, 1, ONLY_HERE | IN_BOTH | ONLY_THERE},
  };
  install_methods(vm, vm->intrinsics[INTRINSIC_SET_PROTOTYPE], methods, COUNT_OF(methods));
}
