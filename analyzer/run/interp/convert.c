// The language's conversions between types.
#include "run/interp/machine.h"
#include "run/interp/operations.h"

enum {
  UNITS_PER_TICK = 64,
  MAX_CONCATENATION = 1 << 16, // Each one copies, so a loop that went further would fill the heap.
};

static Value name_value(Vm *vm, uint32_t name) { return key_to_value(&vm->heap, name_key(name)); }

Value to_primitive(Vm *vm, Value value, uint32_t hint) {
  value = resolved(value);
  if (!is_object(value)) return value;
  if (!object_find(as_object(value), NAME_TO_STRING))
    record_reliance(vm->heap.recorder, as_object(value)->step, NAME_TO_STRING, RELIES_ON_DEFAULT);
  Value exotic = vm_get(vm, value, name_key(SYMBOL_TO_PRIMITIVE));
  if (is_kind(exotic, OBJECT_FUNCTION)) {
    Value hint_name = name_value(vm, hint);
    Value result = vm_call(vm, exotic, value, &hint_name, 1);
    return is_object(result) ? vm_fail(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE) : result;
  }
  for (int attempt = 0; attempt < 2; attempt++) {
    Value method =
        vm_get(vm, value, name_key((hint == NAME_STRING) == (attempt == 0) ? NAME_TO_STRING : NAME_VALUE_OF));
    if (!(types_of(method) & TYPE_FUNCTION)) continue;
    Value result = vm_call(vm, method, value, NULL, 0);
    if (!is_object(result)) return result;
  }
  return vm_fail(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE);
}

Value vm_to_number(Vm *vm, Value value) {
  if (is_number(value)) return value;
  value = to_primitive(vm, value, NAME_NUMBER);
  if (is_number(value)) return value;
  if (is_unknown(value)) {
    unknown_narrow(&vm->heap, as_unknown(value), TYPE_NUMBER);
    bool is_numeric = !(as_unknown(value)->types & ~(TYPE_NUMBER | TYPE_BIGINT));
    return is_numeric
               ? value
               : unknown_new(&vm->heap, TYPE_NUMBER, hash_mix(as_unknown(value)->seed, SALT_TO_NUMBER));
  }
  if (is_string(value)) {
    vm->ticks += as_string(value)->length / UNITS_PER_TICK;
    return number_value(string_to_number(&vm->heap, as_string(value)));
  }
  if (is_undefined(value) || is_symbol(value)) return number_value(NAN);
  return smi_value(value_is(value, TRUE_VALUE));
}

Value vm_to_string(Vm *vm, Value value) {
  if (is_string(value)) return value;
  value = to_primitive(vm, value, NAME_STRING);
  if (is_string(value) || types_of(value) == TYPE_STRING) return value;
  if (is_unknown(value) || is_symbol(value))
    return unknown_new(&vm->heap, TYPE_STRING, seed_of(&vm->heap, value));
  if (is_number(value)) return string_value(string_from_number(&vm->heap, as_number(value)));
  if (is_boolean(value)) return name_value(vm, value_is(value, TRUE_VALUE) ? NAME_TRUE : NAME_FALSE);
  return name_value(vm, is_undefined(value) ? NAME_UNDEFINED : NAME_NULL);
}

Key vm_to_key(Vm *vm, Value value) {
  value = to_primitive(vm, value, NAME_STRING);
  if (is_smi(value) && as_smi(value) >= 0) return index_key((uint32_t)as_smi(value));
  if (is_symbol(value)) return name_key(as_symbol(value));
  value = vm_to_string(vm, value);
  if (is_unknown(value)) return (Key){KEY_UNKNOWN, (uint32_t)as_unknown(value)->seed};
  if (!as_string(value)->key) vm->ticks += as_string(value)->length / UNITS_PER_TICK;
  return key_from_string(&vm->heap, as_string(value));
}

static Value too_long(Vm *vm, uint64_t seed) {
  record_limit(vm->heap.recorder, "string length");
  return unknown_new(&vm->heap, TYPE_STRING, seed);
}

Value vm_string(Vm *vm, Text utf8) {
  if (utf8.length > MAX_STRING_LENGTH) return too_long(vm, utf8.length);
  vm->ticks += utf8.length / UNITS_PER_TICK;
  return string_value(string_from_text(&vm->heap, utf8));
}

static bool is_empty(Value string) { return is_string(string) && as_string(string)->length == 0; }

Value vm_concat(Vm *vm, Value left, Value right) {
  left = vm_to_string(vm, left);
  right = vm_to_string(vm, right);
  if (is_empty(left) || is_empty(right)) return is_empty(left) ? right : left;
  if (is_unknown(left) || is_unknown(right)) {
    Value joined =
        unknown_new(&vm->heap, TYPE_STRING, hash_mix(seed_of(&vm->heap, left), seed_of(&vm->heap, right)));
    if (is_string(left) || is_string(right)) as_unknown(joined)->truth = 1;
    return note_built(vm, joined);
  }
  uint32_t length = as_string(left)->length + as_string(right)->length;
  if (length > MAX_CONCATENATION) return too_long(vm, length);
  vm->ticks += length / UNITS_PER_TICK;
  return note_built(vm, string_value(string_concat(&vm->heap, as_string(left), as_string(right))));
}

static const struct {
  Types types;
  uint32_t name;
} TYPE_NAMES[] = {{TYPE_UNDEFINED, NAME_UNDEFINED}, {TYPE_BOOLEAN, NAME_BOOLEAN},
                  {TYPE_NUMBER, NAME_NUMBER},       {TYPE_BIGINT, NAME_BIGINT},
                  {TYPE_STRING, NAME_STRING},       {TYPE_SYMBOL, NAME_SYMBOL},
                  {TYPE_FUNCTION, NAME_FUNCTION},   {TYPE_NULL | TYPE_ARRAY | TYPE_OBJECT, NAME_OBJECT}};

Types types_named(const String *name) {
  for (size_t i = 0; i < COUNT_OF(TYPE_NAMES); i++) {
    if (TYPE_NAMES[i].name == name->key - 1U) return TYPE_NAMES[i].types;
  }
  return 0;
}

Types types_named_before(Vm *vm, const String *limit, bool or_equal) {
  Types types = 0;
  for (size_t i = 0; i < COUNT_OF(TYPE_NAMES); i++) {
    if (string_compare(as_string(name_value(vm, TYPE_NAMES[i].name)), limit) < or_equal)
      types |= TYPE_NAMES[i].types;
  }
  return types;
}

Value type_name(Vm *vm, Value value) {
  value = resolved(value);
  Types types = types_of(value);
  for (size_t i = 0; i < COUNT_OF(TYPE_NAMES); i++) {
    if (!(types & ~TYPE_NAMES[i].types)) return name_value(vm, TYPE_NAMES[i].name);
  }
  Value name = unknown_new(&vm->heap, TYPE_STRING, hash_mix(as_unknown(value)->seed, SALT_TYPEOF));
  as_unknown(name)->typeof_of = as_unknown(value);
  as_unknown(name)->truth = 1;
  return name;
}
