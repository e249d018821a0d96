#include "run/builtins/primitives.h"

#include "run/builtins/builtins.h"
#include "run/interp/reliance.h"

enum { CHARACTERS_PER_STEP = 16 };

void builtins_install_primitives(Vm *vm) {
  install_symbol(vm);
  install_string(vm);
  install_string_search(vm);
  install_string_transforms(vm);
  install_string_replace(vm);
  install_regexp(vm);
  install_regexp_methods(vm);
  install_numbers(vm);
  install_number_formats(vm);
  install_math(vm);
  install_date(vm);
  install_json(vm);
  install_uri(vm);
  install_unknowns(vm, vm->intrinsics[INTRINSIC_GLOBAL], "eval", TYPE_FUNCTION);
  install_unknowns(vm, vm->intrinsics[INTRINSIC_GLOBAL], "Intl", TYPE_OBJECT);
}

Value unknown_between(Vm *vm, uint64_t seed, Types types, double low, double high) {
  Value result = unknown_new(&vm->heap, types, seed);
  as_unknown(result)->low = low;
  as_unknown(result)->high = high;
  return result;
}

Value unknown_string_result(Vm *vm, const Call *call) { return vm_unknown_result(vm, call, TYPE_STRING); }

// Where `stand_in` is the whole of a builtin, such as `console.log` or a deep comparison, the real one may
// list the keys of its arguments.
static void note_unseen_arguments(Vm *vm, const Call *call, Native *stand_in) {
  if (!call->callee || closure_of(call->callee)->native != stand_in) return;
  for (uint32_t i = 0; i < call->count; i++) rely_on_stand_in(vm, call->self, call->arguments[i]);
}

Value decided_result(Vm *vm, const Call *call) {
  note_unseen_arguments(vm, call, decided_result);
  return boolean_value(vm_decide(vm, QUESTION_PASSES_TEST, vm_call_seed(vm, call)));
}

Value native_unknown(Vm *vm, const Call *call) {
  note_unseen_arguments(vm, call, native_unknown);
  return call->variant ? vm_unknown_result(vm, call, (Types)call->variant) : UNDEFINED;
}

void install_unknowns(Vm *vm, Object *holder, const char *names, Types types) {
  while (*names) {
    Text name = {names, (uint32_t)strcspn(names, " ")};
    Value value = unknown_new(&vm->heap, types, hash_bytes(name.bytes, name.length));
    as_unknown(value)->is_external = true;
    object_install(&vm->heap, holder, key_from_text(&vm->heap, name).id, value, ATTRIBUTE_DONT_ENUM);
    names += name.length + (names[name.length] == ' ');
  }
}

Object *install_open_object(Vm *vm, Object *holder, const char *name) {
  Object *object = install_object(vm, name, NULL);
  object_add_flags(&vm->heap, object, OBJECT_OPEN);
  install_value(vm, holder, name, object_value(object));
  return object;
}

Value unwrapped(Value value) {
  return is_kind(value, OBJECT_WRAPPER) ? resolved(*(const Value *)as_object(value)->data) : value;
}

Value wrap_if_constructing(Vm *vm, const Call *call, Intrinsic prototype, Value primitive) {
  if (is_undefined(call->new_target)) return primitive;
  Object *wrapper =
      vm_new_builtin(vm, OBJECT_WRAPPER, vm->intrinsics[prototype], call->new_target, HOLEY_ELEMENTS);
  *(Value *)object_add_data(&vm->heap, wrapper, sizeof primitive) = primitive;
  return object_value(wrapper);
}

Value this_string(Vm *vm, const Call *call) {
  if (is_string(call->self)) return call->self;
  return is_nullish(call->self) ? type_error(vm) : vm_to_string(vm, call->self);
}

bool integer_argument(Vm *vm, const Call *call, uint32_t index, double fallback, double *integer) {
  *integer = fallback;
  if (is_undefined(argument(call, index))) return true;
  Value number = vm_to_number(vm, argument(call, index));
  if (!is_number(number)) return false;
  *integer = isnan(as_number(number)) ? 0 : trunc(as_number(number));
  return true;
}

bool charge_characters(Vm *vm, uint64_t count) {
  return count < CHARACTERS_PER_STEP ? !vm->unwinding : vm_tick(vm, (uint32_t)(count / CHARACTERS_PER_STEP));
}

Value substring_of(Vm *vm, Value string, uint32_t start, uint32_t end) {
  if (start >= end) return empty_string(vm);
  if (end - start == as_string(string)->length) return string;
  if (!charge_characters(vm, end - start))
    return unknown_new(&vm->heap, TYPE_STRING, hash_mix(hash_mix(seed_of(&vm->heap, string), start), end));
  return string_value(string_part(&vm->heap, as_string(string), start, end));
}

Occurrence find_substring(Vm *vm, Utf16 text, Utf16 needle, int direction, uint32_t *position) {
  enum { BATCH = 16 * CHARACTERS_PER_STEP };
  if (needle.length > text.length) return NOT_FOUND;
  int64_t last = text.length - needle.length, at = direction < 0 && *position > last ? last : *position;
  uint32_t unpaid = 0;
  for (; at >= 0 && at <= last; at += direction) {
    uint32_t equal = 0;
    while (equal < needle.length && text.units[at + equal] == needle.units[equal]) equal++;
    unpaid += equal + 1;
    if (equal == needle.length) {
      *position = (uint32_t)at;
      return charge_characters(vm, unpaid) ? FOUND : OUT_OF_BUDGET;
    }
    if (direction == 0) break;
    if (unpaid < BATCH) continue;
    if (!charge_characters(vm, unpaid)) return OUT_OF_BUDGET;
    unpaid = 0;
  }
  return charge_characters(vm, unpaid) ? NOT_FOUND : OUT_OF_BUDGET;
}

void append_units(StringBuilder *builder, const uint16_t *units, uint32_t count) {
  if (builder->is_unknown || count == 0) return;
  uint32_t length = builder->units.count;
  builder->is_unknown = count > MAX_STRING_LENGTH - length ||
                        !charge_characters(builder->vm, length % CHARACTERS_PER_STEP + count);
  if (builder->is_unknown) return;
  vec_reserve(builder->vm->heap.arena, &builder->units, length + count);
  memcpy(builder->units.items + length, units, count * sizeof *units);
  builder->units.count += count;
}

void append_string(StringBuilder *builder, Value string) {
  builder->is_unknown |= !is_string(string);
  if (is_string(string)) append_units(builder, as_string(string)->units, as_string(string)->length);
}

void append_ascii(StringBuilder *builder, const char *text) {
  for (; *text; text++) append_code_point(builder, (uint8_t)*text);
}

void append_code_point(StringBuilder *builder, uint32_t code_point) {
  uint16_t units[2];
  append_units(builder, units, utf16_encode(code_point, units));
}

Value built_string(StringBuilder *builder, const Call *call) {
  if (builder->is_unknown) return unknown_string_result(builder->vm, call);
  if (builder->units.count == 0) return empty_string(builder->vm);
  return string_value(string_from_units(&builder->vm->heap, builder->units.items, builder->units.count));
}
