// `Number`, `Boolean` and `BigInt`, and the global functions that parse and test numbers.
#include <float.h>

#include "run/builtins/primitives.h"

#define MAX_SAFE_INTEGER 9007199254740991.0

static Value number_constructor(Vm *vm, const Call *call) {
  Value number = call->count > 0 ? vm_to_number(vm, argument(call, 0)) : smi_value(0);
  if (is_unknown(number) && !(types_of(number) & TYPE_NUMBER))
    number = vm_unknown_result(vm, call, TYPE_NUMBER);
  return wrap_if_constructing(vm, call, INTRINSIC_NUMBER_PROTOTYPE, number);
}

static Value boolean_constructor(Vm *vm, const Call *call) {
  return wrap_if_constructing(vm, call, INTRINSIC_BOOLEAN_PROTOTYPE,
                              boolean_value(vm_truthy(vm, argument(call, 0))));
}

// The variant is the type.
static Value primitive_value_of(Vm *vm, const Call *call) {
  Value value = unwrapped(call->self);
  return vm_has_type(vm, value, (Types)call->variant) ? value : vm_fail_brand(vm);
}

static Value boolean_to_string(Vm *vm, const Call *call) {
  return vm_to_string(vm, primitive_value_of(vm, call));
}

enum { IS_NAN, IS_FINITE, IS_INTEGER, IS_SAFE_INTEGER };

static Value test_number(Vm *vm, Value value, int test) {
  if (!vm_has_type(vm, value, TYPE_NUMBER)) return FALSE_VALUE;
  value = resolved(value);
  if (!is_number(value)) {
    bool is_valid = types_of(value) == TYPE_SMI ||
                    vm_decide(vm, QUESTION_IS_VALID_NUMBER, hash_mix(seed_of(&vm->heap, value), IS_NAN));
    return boolean_value(is_valid != (test == IS_NAN));
  }
  double number = as_number(value);
  if (test <= IS_FINITE) return boolean_value(test == IS_NAN ? isnan(number) : isfinite(number));
  return boolean_value(number == trunc(number) &&
                       fabs(number) <= (test == IS_INTEGER ? DBL_MAX : MAX_SAFE_INTEGER));
}

static Value number_test(Vm *vm, const Call *call) {
  return test_number(vm, argument(call, 0), call->variant);
}

static Value converting_test(Vm *vm, const Call *call) {
  return test_number(vm, vm_to_number(vm, argument(call, 0)), call->variant);
}

// The string as ASCII, from its first character that is not a space up to the first that is not ASCII.
static char *leading_ascii(Vm *vm, Value string) {
  Utf16 text = units_of(string);
  char *ascii = arena_alloc(vm->heap.arena, text.length + 1);
  uint32_t at = 0;
  while (at < text.length && regexp_is_space(text.units[at])) at++;
  for (char *out = ascii; at < text.length && text.units[at] < 0x80; at++) *out++ = (char)text.units[at];
  charge_characters(vm, text.length);
  return ascii;
}

static Value parse_int(Vm *vm, const Call *call) {
  Value string = vm_to_string(vm, argument(call, 0));
  double given;
  if (!integer_argument(vm, call, 1, 0, &given) || !is_string(string))
    return vm_unknown_result(vm, call, TYPE_SMI);
  char *digits = leading_ascii(vm, string);
  double sign = *digits == '-' ? -1 : 1, number = 0;
  digits += *digits == '-' || *digits == '+';
  uint32_t radix = (uint32_t)wrap_to_int32(given), count = 0;
  if ((radix == 0 || radix == 16) && digits[0] == '0' && (digits[1] | 0x20) == 'x') {
    radix = 16;
    digits += 2;
  }
  if (radix == 0) radix = 10;
  if (radix < 2 || radix > 36) return number_value(NAN);
  for (; digit_value((uint8_t)digits[count]) < radix; count++)
    number = number * radix + digit_value((uint8_t)digits[count]);
  digits[count] = '\0';
  return number_value(count == 0 ? NAN : sign * (radix == 10 ? strtod(digits, NULL) : number));
}

static Value parse_float(Vm *vm, const Call *call) {
  Value string = vm_to_string(vm, argument(call, 0));
  if (!is_string(string)) return vm_unknown_result(vm, call, TYPE_NUMBER);
  char *text = leading_ascii(vm, string), *end;
  if (starts_with(text + (*text == '-' || *text == '+'), "Infinity"))
    return number_value(*text == '-' ? -INFINITY : INFINITY);
  text[strspn(text, "0123456789+-.eE")] = '\0';
  double number = strtod(text, &end);
  return number_value(end == text ? NAN : number);
}

static void install_number(Vm *vm) {
  static const NativeMethod constructor = {"Number", number_constructor, 1, 0};
  static const NativeMethod value_of = {"valueOf", primitive_value_of, 0, TYPE_NUMBER};
  static const NativeMethod tests[] = {
      {"isNaN", number_test, 1, IS_NAN},
      {"isFinite", number_test, 1, IS_FINITE},
      {"isInteger", number_test, 1, IS_INTEGER},
      {"isSafeInteger", number_test, 1, IS_SAFE_INTEGER},
  };
  static const NativeMethod parsers[] = {{"parseInt", parse_int, 2, 0}, {"parseFloat", parse_float, 1, 0}};
  static const struct {
    const char *name;
    double value;
  } constants[] = {
      {"EPSILON", DBL_EPSILON},
      {"MAX_SAFE_INTEGER", MAX_SAFE_INTEGER},
      {"MIN_SAFE_INTEGER", -MAX_SAFE_INTEGER},
      {"MAX_VALUE", DBL_MAX},
      {"MIN_VALUE", DBL_TRUE_MIN},
      {"NaN", NAN},
      {"POSITIVE_INFINITY", INFINITY},
      {"NEGATIVE_INFINITY", -INFINITY},
  };
  Object *prototype = vm->intrinsics[INTRINSIC_NUMBER_PROTOTYPE];
  Object *function = install_class(vm, &constructor, prototype);
  install_methods(vm, prototype, &value_of, 1);
  install_methods(vm, function, tests, COUNT_OF(tests));
  for (size_t i = 0; i < COUNT_OF(constants); i++)
    install_value(vm, function, constants[i].name, number_value(constants[i].value));
  for (size_t i = 0; i < COUNT_OF(parsers); i++) {
    Value parser = object_value(vm_new_native(vm, &parsers[i], UNDEFINED));
    install_value(vm, function, parsers[i].name, parser);
    install_value(vm, vm->intrinsics[INTRINSIC_GLOBAL], parsers[i].name, parser);
  }
}

// Every BigInt is an unknown.
static void install_bigint(Vm *vm) {
  static const NativeMethod constructor = {"BigInt", native_unknown, 1, TYPE_BIGINT};
  static const NativeMethod statics[] = {{"asIntN", native_unknown, 2, TYPE_BIGINT},
                                         {"asUintN", native_unknown, 2, TYPE_BIGINT}};
  static const NativeMethod methods[] = {{"toString", native_unknown, 0, TYPE_STRING},
                                         {"valueOf", primitive_value_of, 0, TYPE_BIGINT}};
  Object *prototype = install_tagged(vm, "BigInt", NULL);
  install_methods(vm, install_class(vm, &constructor, prototype), statics, COUNT_OF(statics));
  install_methods(vm, prototype, methods, COUNT_OF(methods));
}

void install_numbers(Vm *vm) {
  static const NativeMethod boolean = {"Boolean", boolean_constructor, 1, 0};
  static const NativeMethod boolean_methods[] = {{"toString", boolean_to_string, 0, TYPE_BOOLEAN},
                                                 {"valueOf", primitive_value_of, 0, TYPE_BOOLEAN}};
  static const NativeMethod tests[] = {{"isNaN", converting_test, 1, IS_NAN},
                                       {"isFinite", converting_test, 1, IS_FINITE}};
  Object *global = vm->intrinsics[INTRINSIC_GLOBAL], *prototype = vm->intrinsics[INTRINSIC_BOOLEAN_PROTOTYPE];
  install_number(vm);
  install_bigint(vm);
  install_class(vm, &boolean, prototype);
  install_methods(vm, prototype, boolean_methods, COUNT_OF(boolean_methods));
  install_methods(vm, global, tests, COUNT_OF(tests));
  install_value(vm, global, "NaN", number_value(NAN));
  install_value(vm, global, "Infinity", number_value(INFINITY));
  install_value(vm, global, "undefined", UNDEFINED);
}
