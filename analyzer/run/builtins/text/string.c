// `String`, and the methods that take characters or slices out of a string.
#include "run/builtins/primitives.h"

enum { LAST_UNIT = 0xFFFF, LAST_POINT = 0x10FFFF };

static Value string_constructor(Vm *vm, const Call *call) {
  Value source = call->count > 0 ? argument(call, 0) : empty_string(vm);
  if (is_symbol(source)) return symbol_to_string(vm, source);
  Value string = vm_to_string(vm, source);
  if (is_undefined(call->new_target)) return string;
  Object *wrapper = as_object(wrap_if_constructing(vm, call, INTRINSIC_STRING_PROTOTYPE, string));
  object_install(&vm->heap, wrapper, NAME_LENGTH, vm_get(vm, string, name_key(NAME_LENGTH)),
                 ATTRIBUTE_READ_ONLY | ATTRIBUTE_DONT_ENUM | ATTRIBUTE_DONT_DELETE);
  for (uint32_t i = 0; is_string(string) && i < as_string(string)->length && vm_tick(vm, 1); i++)
    object_put_element(&vm->heap, wrapper, i, substring_of(vm, string, i, i + 1));
  return object_value(wrapper);
}

static Value string_from_codes(Vm *vm, const Call *call) {
  StringBuilder builder = {.vm = vm};
  for (uint32_t i = 0; i < call->count; i++) {
    Value code = vm_to_number(vm, argument(call, i));
    if (!is_number(code)) return unknown_string_result(vm, call);
    uint32_t whole = (uint32_t)wrap_to_int32(as_number(code));
    if (call->variant == LAST_POINT && (whole != as_number(code) || whole > LAST_POINT))
      return range_error(vm);
    append_code_point(&builder, call->variant == LAST_POINT ? whole : whole & LAST_UNIT);
  }
  return built_string(&builder, call);
}

static Value string_raw(Vm *vm, const Call *call) {
  Value parts = vm_get(vm, argument(call, 0), vm_key(vm, "raw"));
  Value length = vm_get(vm, parts, name_key(NAME_LENGTH));
  if (!is_smi(length)) return unknown_string_result(vm, call);
  StringBuilder builder = {.vm = vm};
  for (uint32_t i = 0; (int32_t)i < as_smi(length); i++) {
    if (!vm_tick(vm, 1)) return unknown_string_result(vm, call);
    if (i > 0 && i < call->count) append_string(&builder, vm_to_string(vm, argument(call, i)));
    append_string(&builder, vm_to_string(vm, vm_get(vm, parts, index_key(i))));
  }
  return built_string(&builder, call);
}

static Value string_value_of(Vm *vm, const Call *call) {
  Value string = unwrapped(call->self);
  if (value_is(string, object_value(vm->intrinsics[INTRINSIC_STRING_PROTOTYPE]))) return empty_string(vm);
  return vm_has_type(vm, string, TYPE_STRING) ? string : vm_fail_brand(vm);
}

enum { AT, CHAR_AT, CHAR_CODE_AT, CODE_POINT_AT };

static Value string_character(Vm *vm, const Call *call) {
  Value string = this_string(vm, call);
  double position;
  if (!integer_argument(vm, call, 0, 0, &position) || !is_string(string)) {
    if (call->variant <= CHAR_AT) return unknown_string_result(vm, call);
    return unknown_between(vm, vm_call_seed(vm, call), TYPE_SMI, 0,
                           call->variant == CHAR_CODE_AT ? LAST_UNIT : LAST_POINT);
  }
  Utf16 text = units_of(string);
  if (call->variant == AT && position < 0) position += text.length;
  if (position < 0 || position >= text.length) {
    if (call->variant == CHAR_AT) return empty_string(vm);
    return call->variant == CHAR_CODE_AT ? number_value(NAN) : UNDEFINED;
  }
  uint32_t index = (uint32_t)position;
  if (call->variant <= CHAR_AT) return substring_of(vm, string, index, index + 1);
  return smi_value((int32_t)(call->variant == CHAR_CODE_AT ? text.units[index] : utf16_next(text, &index)));
}

enum { SLICE, SUBSTRING, SUBSTR };

static Value string_slice(Vm *vm, const Call *call) {
  Value string = this_string(vm, call);
  double from, to;
  if (!integer_argument(vm, call, 0, 0, &from) || !integer_argument(vm, call, 1, INFINITY, &to) ||
      !is_string(string))
    return unknown_string_result(vm, call);
  uint32_t length = as_string(string)->length;
  if (call->variant != SUBSTRING && from < 0) from += length;
  if (call->variant == SLICE && to < 0) to += length;
  uint32_t start = clamp_position(from, length);
  uint32_t end = clamp_position(call->variant == SUBSTR ? start + to : to, length);
  if (call->variant == SUBSTRING && start > end) return substring_of(vm, string, end, start);
  return substring_of(vm, string, start, end);
}

static bool next_code_point(Vm *vm, IteratorState *state, Value *value) {
  uint32_t start = state->position;
  if (!is_string(state->source)) {
    uint64_t seed = seed_of(&vm->heap, state->source);
    if (start > vm_choose(vm, seed, 3)) return false;
    *value = unknown_new(&vm->heap, TYPE_STRING, hash_mix(seed, state->position++));
    return true;
  }
  if (start >= as_string(state->source)->length) return false;
  utf16_next(units_of(state->source), &state->position);
  *value = substring_of(vm, state->source, start, state->position);
  return true;
}

static Value string_iterator(Vm *vm, const Call *call) {
  IteratorState state = {.step = next_code_point, .source = this_string(vm, call)};
  return vm_new_iterator(vm, as_object(call->bound), state);
}

void install_string(Vm *vm) {
  static const NativeMethod constructor = {"String", string_constructor, 1, 0};
  static const NativeMethod iterator = {"Symbol(Symbol.iterator)", string_iterator, 0, 0};
  static const NativeMethod statics[] = {
      {"fromCharCode", string_from_codes, 1, LAST_UNIT},
      {"fromCodePoint", string_from_codes, 1, LAST_POINT},
      {"raw", string_raw, 1, 0},
  };
  static const NativeMethod methods[] = {
      {"toString", string_value_of, 0, 0},
      {"valueOf", string_value_of, 0, 0},
      {"at", string_character, 1, AT},
      {"charAt", string_character, 1, CHAR_AT},
      {"charCodeAt", string_character, 1, CHAR_CODE_AT},
      {"codePointAt", string_character, 1, CODE_POINT_AT},
      {"slice", string_slice, 2, SLICE},
      {"substring", string_slice, 2, SUBSTRING},
      {"substr", string_slice, 2, SUBSTR},
  };
  Object *prototype = vm->intrinsics[INTRINSIC_STRING_PROTOTYPE];
  install_methods(vm, install_class(vm, &constructor, prototype), statics, COUNT_OF(statics));
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  Value iterators =
      object_value(install_tagged(vm, "String Iterator", vm->intrinsics[INTRINSIC_ITERATOR_PROTOTYPE]));
  install_bound_methods(vm, prototype, &iterator, 1, iterators);
}
