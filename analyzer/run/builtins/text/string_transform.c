// String methods that make a new string out of a whole one.
#include "run/builtins/primitives.h"

enum { AT_START = 1, AT_END = 2 };

static Value string_trim(Vm *vm, const Call *call) {
  Value string = this_string(vm, call);
  if (!is_string(string)) return unknown_string_result(vm, call);
  Utf16 text = units_of(string);
  uint32_t start = 0, end = text.length;
  while ((call->variant & AT_START) && start < end && regexp_is_space(text.units[start])) start++;
  while ((call->variant & AT_END) && start < end && regexp_is_space(text.units[end - 1])) end--;
  charge_characters(vm, text.length - (end - start));
  return substring_of(vm, string, start, end);
}

// Appends `filler` over and over, up to `length` units.
static void append_cycle(StringBuilder *builder, Utf16 filler, double length) {
  if (filler.length == 0) return;
  // A longer one is made to test a limit, and would only use up the budget.
  enum { LONGEST_CYCLE = 1 << 16 };
  builder->is_unknown |= length > LONGEST_CYCLE;
  for (uint32_t left = clamp_position(length, MAX_STRING_LENGTH); left > 0 && !builder->is_unknown;) {
    uint32_t count = left < filler.length ? left : filler.length;
    append_units(builder, filler.units, count);
    left -= count;
  }
}

static Value string_pad(Vm *vm, const Call *call) {
  Value string = this_string(vm, call);
  Value filler =
      is_undefined(argument(call, 1)) ? vm_string(vm, text_of(" ")) : vm_to_string(vm, argument(call, 1));
  double length;
  if (!integer_argument(vm, call, 0, 0, &length) || !is_string(string) || !is_string(filler))
    return unknown_string_result(vm, call);
  StringBuilder builder = {.vm = vm};
  if (call->variant == AT_END) append_string(&builder, string);
  append_cycle(&builder, units_of(filler), length - as_string(string)->length);
  if (call->variant == AT_START) append_string(&builder, string);
  return built_string(&builder, call);
}

static Value string_repeat(Vm *vm, const Call *call) {
  Value string = this_string(vm, call);
  double count;
  if (!integer_argument(vm, call, 0, 0, &count) || !is_string(string)) return unknown_string_result(vm, call);
  if (count < 0 || isinf(count)) return range_error(vm);
  StringBuilder builder = {.vm = vm};
  append_cycle(&builder, units_of(string), count * as_string(string)->length);
  return built_string(&builder, call);
}

static Value string_join(Vm *vm, const Call *call) {
  StringBuilder builder = {.vm = vm};
  append_string(&builder, this_string(vm, call));
  for (uint32_t i = 0; i < call->count; i++) append_string(&builder, vm_to_string(vm, argument(call, i)));
  return built_string(&builder, call);
}

enum { TO_LOWER, TO_UPPER, NORMALIZE };

// NONE where it would take Unicode's tables.
static uint32_t convert_unit(uint32_t unit, int conversion) {
  if (conversion == NORMALIZE) return unit < 0xA0 ? unit : NONE;
  enum {
    SHARP_S = 0xDF,
    Y_WITH_DIAERESIS = 0xFF,
    FINAL_SIGMA = 0x3C2,
    SIGMA = 0x3C3,
    CAPITAL_SHARP_S = 0x1E9E
  };
  if (conversion == TO_UPPER) return change_case(unit, true);
  if (unit == SHARP_S || unit == Y_WITH_DIAERESIS || unit == FINAL_SIGMA || unit == SIGMA) return unit;
  return unit == CAPITAL_SHARP_S ? SHARP_S : change_case(unit, false);
}

static Value string_convert(Vm *vm, const Call *call) {
  Value string = this_string(vm, call);
  if (!is_string(string) || !charge_characters(vm, as_string(string)->length))
    return unknown_string_result(vm, call);
  String *converted = string_new(&vm->heap, as_string(string)->length);
  for (uint32_t i = 0; i < converted->length; i++) {
    uint32_t unit = convert_unit(as_string(string)->units[i], call->variant);
    if (unit == NONE) return unknown_string_result(vm, call);
    converted->units[i] = (uint16_t)unit;
  }
  return string_value(converted);
}

enum { REPAIR, TEST };

static Value string_well_formed(Vm *vm, const Call *call) {
  Value string = this_string(vm, call);
  StringBuilder builder = {.vm = vm, .is_unknown = !is_string(string)};
  bool intact = true;
  for (uint32_t at = 0; !builder.is_unknown && at < as_string(string)->length;) {
    uint32_t code_point = utf16_next(units_of(string), &at);
    bool is_lone = is_lead_surrogate(code_point) || is_trail_surrogate(code_point);
    append_code_point(&builder, is_lone ? REPLACEMENT_CHARACTER : code_point);
    intact &= !is_lone;
  }
  if (call->variant == REPAIR) return built_string(&builder, call);
  return builder.is_unknown ? decided_result(vm, call) : boolean_value(intact);
}

void install_string_transforms(Vm *vm) {
  static const NativeMethod methods[] = {
      {"trim", string_trim, 0, AT_START | AT_END},
      {"trimStart", string_trim, 0, AT_START},
      {"trimLeft", string_trim, 0, AT_START},
      {"trimEnd", string_trim, 0, AT_END},
      {"trimRight", string_trim, 0, AT_END},
      {"padStart", string_pad, 1, AT_START},
      {"padEnd", string_pad, 1, AT_END},
      {"repeat", string_repeat, 1, 0},
      {"concat", string_join, 1, 0},
      {"toLowerCase", string_convert, 0, TO_LOWER},
      {"toLocaleLowerCase", string_convert, 0, TO_LOWER},
      {"toUpperCase", string_convert, 0, TO_UPPER},
      {"toLocaleUpperCase", string_convert, 0, TO_UPPER},
      {"normalize", string_convert, 0, NORMALIZE},
      {"toWellFormed", string_well_formed, 0, REPAIR},
      {"isWellFormed", string_well_formed, 0, TEST},
  };
  install_methods(vm, vm->intrinsics[INTRINSIC_STRING_PROTOTYPE], methods, COUNT_OF(methods));
}
