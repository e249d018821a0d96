// The accesses of the source, each recorded at its site with the history of its receiver.
#include "interp/machine.h"

static uint32_t history_of(const Vm *vm, Value value) {
  if (is_object(value)) return as_object(value)->step;
  Types types = types_of(value);
  if (types == TYPE_STRING) return vm->string_step;
  if (types == TYPE_BOOLEAN) return vm->boolean_step;
  if (types == TYPE_SYMBOL) return vm->symbol_step;
  return types & ~TYPE_NUMBER ? NONE : vm->number_step;
}

static Sighting *record(Vm *vm, uint32_t site, Value receiver) {
  Recorder *recorder = &vm->heap.recorder;
  uint32_t step = history_of(vm, receiver);
  if (step == NONE) {
    if (is_unknown(receiver)) record_unknown_receiver(recorder, site);
    return NULL;
  }
  Sighting *sighting = record_sighting(recorder, site, step);
  uint32_t flags = is_object(receiver) ? as_object(receiver)->flags : 0;
  if (sighting && (flags & OBJECT_SUPPLIED)) sighting->supplied++;
  if (sighting && (flags & (OBJECT_UNSURE | OBJECT_INPUT))) sighting->is_doubtful = true;
  return sighting;
}

static void count_value(Sighting *sighting, Value value) {
  sighting->smis += is_smi(value);
  sighting->doubles += is_double(value) || (is_unknown(value) && as_unknown(value)->types == TYPE_DOUBLE);
}

Value access_get(Vm *vm, uint32_t site, Value target, Key key, Value receiver) {
  if (!is_object(target)) target = opaque_use(vm, target, key);
  if (vm->unwinding) return UNDEFINED;
  Sighting *sighting = record(vm, site, target);
  const Property *own =
      is_object(target) && key.kind == KEY_NAME ? object_find(as_object(target), key.id) : NULL;
  // Accessors and exports are both tagged as cells.
  Value value = own && !has_tag(own->value, TAG_CELL)
                    ? resolved(own->value)
                    : property_get(vm, target, key, is_hole(receiver) ? target : receiver, site);
  if (!sighting) return value;
  count_value(sighting, value);
  sighting->absent += !own && key.kind == KEY_NAME;
  return value;
}

void access_set(Vm *vm, uint32_t site, Value target, Key key, Value value, StepKind how) {
  if (!is_object(target)) target = opaque_use(vm, target, key);
  if (vm->unwinding) return;
  Sighting *sighting = record(vm, site, target);
  if (sighting) {
    count_value(sighting, resolved(value));
    sighting->absent += is_object(target) && key.kind == KEY_NAME && !object_find(as_object(target), key.id);
  }
  vm_set(vm, target, key, value, how);
}

Key access_key(Vm *vm, Value target, Value given, bool is_store) {
  if (is_smi(given) && as_smi(given) >= 0) return index_key((uint32_t)as_smi(given));
  Key key = vm_to_key(vm, given);
  target = resolved(target);
  if (key.kind != KEY_UNKNOWN || !is_object(target)) return key;
  uint32_t seed = key.id;
  key = opaque_key(vm, as_object(target), key, is_store);
  // From here on, the unknown is the key that it was taken for.
  given = resolved(given);
  if (!is_unknown(given)) return key;
  if (key.kind == KEY_INDEX && (types_of(given) & TYPE_NUMBER)) {
    unknown_resolve(&vm->heap, as_unknown(given), number_value(key.id));
  } else if (key.kind == KEY_NAME && key.id != key_invent(&vm->heap, seed).id &&
             (types_of(given) & TYPE_STRING)) {
    unknown_resolve(&vm->heap, as_unknown(given), key_to_value(&vm->heap, key));
  }
  return key;
}

Value access_iterate(Vm *vm, uint32_t site, Value iterable) {
  iterable = resolved(iterable);
  if (is_object(iterable)) record(vm, site, iterable);
  return vm_iterate(vm, iterable);
}

Value global_get(Vm *vm, Key key) { return vm_get(vm, object_value(vm->intrinsics[INTRINSIC_GLOBAL]), key); }
