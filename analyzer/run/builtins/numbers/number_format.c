// The methods that spell a number: in a radix, or with a given count of digits.
#include <stdio.h>

#include "run/builtins/primitives.h"

enum { MAX_PRECISION = 100, EXACT_DIGITS = 160, FORMAT_STEPS = 8 };

#define FIXED_LIMIT 1e21

// 0.DIGITS times ten to the power of `point`.
typedef struct {
  char digits[EXACT_DIGITS + 16];
  int count, point;
} Decimal;

static Decimal decimal_of(double magnitude, int count) {
  char text[EXACT_DIGITS + 16];
  snprintf(text, sizeof text, "%#.*e", count - 1, magnitude);
  Decimal decimal = {
      .digits = {text[0]}, .count = count, .point = (int)strtol(text + count + 2, NULL, 10) + 1};
  memcpy(decimal.digits + 1, text + 2, (size_t)count - 1);
  return decimal;
}

// Halves go up, where printf would round them to even.
static void round_decimal(Decimal *decimal, int count) {
  bool carries = count >= 0 && decimal->digits[count] >= '5';
  decimal->count = count < 0 ? 0 : count;
  if (!carries) return;
  while (decimal->count > 0 && decimal->digits[decimal->count - 1] == '9') decimal->count--;
  if (decimal->count == 0) *decimal = (Decimal){.digits = "0", .count = 1, .point = decimal->point + 1};
  decimal->digits[decimal->count - 1]++;
}

static void append_digits(StringBuilder *builder, const Decimal *decimal, int from, int to) {
  for (int i = from; i < to; i++)
    append_code_point(builder, i >= 0 && i < decimal->count ? (uint8_t)decimal->digits[i] : '0');
}

static void append_fixed(StringBuilder *builder, const Decimal *decimal, int places) {
  if (decimal->point <= 0) append_ascii(builder, "0");
  append_digits(builder, decimal, 0, decimal->point);
  if (places > 0) append_ascii(builder, ".");
  append_digits(builder, decimal, decimal->point, decimal->point + places);
}

static void append_exponential(StringBuilder *builder, Decimal decimal, int places) {
  char exponent[16];
  snprintf(exponent, sizeof exponent, "e%+d", decimal.point - 1);
  decimal.point = 1;
  append_fixed(builder, &decimal, places);
  append_ascii(builder, exponent);
}

// How many digits after the first it takes to read back as the same number.
static int shortest_places(double magnitude) {
  char text[32];
  int places = 0;
  for (; places < 16; places++) {
    snprintf(text, sizeof text, "%.*e", places, magnitude);
    if (strtod(text, NULL) == magnitude) break;
  }
  return places;
}

enum { TO_FIXED, TO_EXPONENTIAL, TO_PRECISION };

static void append_formatted(StringBuilder *builder, double magnitude, int format, int digits) {
  Decimal decimal = decimal_of(magnitude, EXACT_DIGITS);
  if (format == TO_FIXED) {
    round_decimal(&decimal, decimal.point + digits);
    append_fixed(builder, &decimal, digits);
    return;
  }
  int significant = digits + (format == TO_EXPONENTIAL);
  round_decimal(&decimal, significant);
  if (format == TO_EXPONENTIAL || decimal.point <= -6 || decimal.point > significant) {
    append_exponential(builder, decimal, significant - 1);
  } else {
    append_fixed(builder, &decimal, significant - decimal.point);
  }
}

static Value number_format(Vm *vm, const Call *call) {
  Value self = unwrapped(call->self);
  if (!(types_of(self) & TYPE_NUMBER)) return vm_fail_brand(vm);
  double digits;
  if (!integer_argument(vm, call, 0, 0, &digits) || !is_number(self) || !vm_tick(vm, FORMAT_STEPS))
    return unknown_string_result(vm, call);
  double magnitude = fabs(as_number(self));
  bool omitted = is_undefined(argument(call, 0));
  if (!isfinite(magnitude) || (call->variant == TO_PRECISION && omitted) ||
      (call->variant == TO_FIXED && magnitude >= FIXED_LIMIT))
    return vm_to_string(vm, self);
  if (digits < (call->variant == TO_PRECISION) || digits > MAX_PRECISION) return range_error(vm);
  if (call->variant == TO_EXPONENTIAL && omitted) digits = shortest_places(magnitude);
  StringBuilder builder = {.vm = vm};
  if (as_number(self) < 0) append_ascii(&builder, "-");
  append_formatted(&builder, magnitude, call->variant, (int)digits);
  return built_string(&builder, call);
}

// In another radix than ten only whole numbers are spelled: the digits of a fraction are up to the engine.
static Value number_to_string(Vm *vm, const Call *call) {
  Value self = unwrapped(call->self);
  if (!(types_of(self) & TYPE_NUMBER)) return vm_fail_brand(vm);
  double radix;
  if (!integer_argument(vm, call, 0, 10, &radix) || !is_number(self)) return unknown_string_result(vm, call);
  if (radix < 2 || radix > 36) return range_error(vm);
  double magnitude = fabs(as_number(self));
  if (radix == 10 || !isfinite(magnitude)) return vm_to_string(vm, self);
  if (magnitude != trunc(magnitude) || magnitude > 0x1p53) return unknown_string_result(vm, call);
  char text[64] = {0}, *start = text + sizeof text - 1;
  uint64_t whole = (uint64_t)magnitude;
  do {
    *--start = "0123456789abcdefghijklmnopqrstuvwxyz"[whole % (uint64_t)radix];
    whole /= (uint64_t)radix;
  } while (whole > 0);
  if (as_number(self) < 0) *--start = '-';
  return vm_string(vm, text_of(start));
}

void install_number_formats(Vm *vm) {
  static const NativeMethod methods[] = {
      {"toString", number_to_string, 1, 0},
      {"toFixed", number_format, 1, TO_FIXED},
      {"toExponential", number_format, 1, TO_EXPONENTIAL},
      {"toPrecision", number_format, 1, TO_PRECISION},
      {"toLocaleString", native_unknown, 0, TYPE_STRING},
  };
  install_methods(vm, vm->intrinsics[INTRINSIC_NUMBER_PROTOTYPE], methods, COUNT_OF(methods));
}
