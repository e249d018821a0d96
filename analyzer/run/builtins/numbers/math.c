// `Math`.
#include "run/builtins/primitives.h"

#define PI 3.141592653589793

static double round_half_up(double x) { return copysign(floor(x) + (x - floor(x) >= 0.5), x); }
static double sign_of(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
static double to_float(double x) { return (float)x; }

static double leading_zeros(double x) {
  uint32_t bits = (uint32_t)wrap_to_int32(x);
  return bits ? __builtin_clz(bits) : 32;
}

typedef enum {
  RISING_TO_SMI, // It never falls, so it maps bounds to bounds.
  TO_SMI,
  TO_DOUBLE,
} Outcome;

static const struct {
  const char *name;
  double (*compute)(double);
  Outcome outcome;
  double low, high;
} unary[] = {
    {"floor", floor, RISING_TO_SMI, 0, 0},
    {"ceil", ceil, RISING_TO_SMI, 0, 0},
    {"round", round_half_up, RISING_TO_SMI, 0, 0},
    {"trunc", trunc, RISING_TO_SMI, 0, 0},
    {"sign", sign_of, RISING_TO_SMI, 0, 0},
    {"clz32", leading_zeros, TO_SMI, 0, 32},
    {"sqrt", sqrt, TO_DOUBLE, 0, INFINITY},
    {"exp", exp, TO_DOUBLE, 0, INFINITY},
    {"expm1", expm1, TO_DOUBLE, -1, INFINITY},
    {"sin", sin, TO_DOUBLE, -1, 1},
    {"cos", cos, TO_DOUBLE, -1, 1},
    {"tanh", tanh, TO_DOUBLE, -1, 1},
    {"asin", asin, TO_DOUBLE, -PI / 2, PI / 2},
    {"atan", atan, TO_DOUBLE, -PI / 2, PI / 2},
    {"acos", acos, TO_DOUBLE, 0, PI},
    {"cosh", cosh, TO_DOUBLE, 1, INFINITY},
    {"acosh", acosh, TO_DOUBLE, 0, INFINITY},
    {"tan", tan, TO_DOUBLE, -INFINITY, INFINITY},
    {"sinh", sinh, TO_DOUBLE, -INFINITY, INFINITY},
    {"asinh", asinh, TO_DOUBLE, -INFINITY, INFINITY},
    {"atanh", atanh, TO_DOUBLE, -INFINITY, INFINITY},
    {"cbrt", cbrt, TO_DOUBLE, -INFINITY, INFINITY},
    {"log", log, TO_DOUBLE, -INFINITY, INFINITY},
    {"log1p", log1p, TO_DOUBLE, -INFINITY, INFINITY},
    {"log2", log2, TO_DOUBLE, -INFINITY, INFINITY},
    {"log10", log10, TO_DOUBLE, -INFINITY, INFINITY},
    {"fround", to_float, TO_DOUBLE, -INFINITY, INFINITY},
};

// What is known of a number.
typedef struct {
  double low, high;
  Types types;
  bool is_known;
} Operand;

static Operand operand(Vm *vm, const Call *call, uint32_t index) {
  Value number = vm_to_number(vm, argument(call, index));
  if (is_number(number)) return (Operand){as_number(number), as_number(number), types_of(number), true};
  if (!is_unknown(number) || !(types_of(number) & TYPE_NUMBER))
    return (Operand){-INFINITY, INFINITY, TYPE_NUMBER, false};
  return (Operand){as_unknown(number)->low, as_unknown(number)->high, types_of(number) & TYPE_NUMBER, false};
}

static Value bounded_result(Vm *vm, const Call *call, Types types, double low, double high) {
  return unknown_between(vm, vm_call_seed(vm, call), types, low, high);
}

static Value math_unary(Vm *vm, const Call *call) {
  Operand x = operand(vm, call, 0);
  double (*compute)(double) = unary[call->variant].compute;
  Outcome outcome = unary[call->variant].outcome;
  if (x.is_known) return number_value(compute(x.low));
  if (outcome == RISING_TO_SMI) return bounded_result(vm, call, TYPE_SMI, compute(x.low), compute(x.high));
  return bounded_result(vm, call, outcome == TO_SMI ? TYPE_SMI : TYPE_DOUBLE, unary[call->variant].low,
                        unary[call->variant].high);
}

static Value math_abs(Vm *vm, const Call *call) {
  Operand x = operand(vm, call, 0);
  return x.is_known ? number_value(fabs(x.low)) : bounded_result(vm, call, x.types, 0, fmax(-x.low, x.high));
}

static double larger(double left, double right) {
  if (isnan(left) || isnan(right)) return NAN;
  return left > right || (left == right && signbit(right)) ? left : right;
}

// The variant is 1 for `max` and -1 for `min`.
static Value math_extreme(Vm *vm, const Call *call) {
  double sign = call->variant;
  Operand best = {-sign * INFINITY, -sign * INFINITY, 0, true};
  for (uint32_t i = 0; i < call->count; i++) {
    Operand x = operand(vm, call, i);
    best = (Operand){sign * larger(sign * best.low, sign * x.low),
                     sign * larger(sign * best.high, sign * x.high), best.types | x.types,
                     best.is_known && x.is_known};
  }
  charge_characters(vm, call->count);
  if (best.is_known || isnan(best.low)) return number_value(best.low);
  return bounded_result(vm, call, best.types, best.low, best.high);
}

static Value math_hypot(Vm *vm, const Call *call) {
  double length = 0;
  for (uint32_t i = 0; i < call->count; i++) {
    Operand x = operand(vm, call, i);
    if (!x.is_known) return bounded_result(vm, call, TYPE_DOUBLE, 0, INFINITY);
    length = hypot(length, x.low);
  }
  return number_value(length);
}

static Value math_pow(Vm *vm, const Call *call) {
  Operand x = operand(vm, call, 0), y = operand(vm, call, 1);
  if (!x.is_known || !y.is_known) return vm_unknown_result(vm, call, TYPE_NUMBER);
  // C has 1 here.
  if (fabs(x.low) == 1 && !isfinite(y.low)) return number_value(NAN);
  return number_value(pow(x.low, y.low));
}

static Value math_atan2(Vm *vm, const Call *call) {
  Operand y = operand(vm, call, 0), x = operand(vm, call, 1);
  return x.is_known && y.is_known ? number_value(atan2(y.low, x.low))
                                  : bounded_result(vm, call, TYPE_DOUBLE, -PI, PI);
}

static Value math_imul(Vm *vm, const Call *call) {
  Operand x = operand(vm, call, 0), y = operand(vm, call, 1);
  if (!x.is_known || !y.is_known) return vm_unknown_result(vm, call, TYPE_SMI);
  return smi_value((int32_t)((uint32_t)wrap_to_int32(x.low) * (uint32_t)wrap_to_int32(y.low)));
}

static Value math_random(Vm *vm, const Call *call) {
  (void)call;
  return number_value(vm->hooks.coins.random(vm));
}

void install_math(Vm *vm) {
  static const NativeMethod methods[] = {
      {"abs", math_abs, 1, 0},
      {"max", math_extreme, 2, 1},
      {"min", math_extreme, 2, -1},
      {"hypot", math_hypot, 2, 0},
      {"pow", math_pow, 2, 0},
      {"atan2", math_atan2, 2, 0},
      {"imul", math_imul, 2, 0},
      {"random", math_random, 0, 0},
      {"f16round", native_unknown, 1, TYPE_DOUBLE},
  };
  static const struct {
    const char *name;
    double value;
  } constants[] = {{"E", 2.718281828459045},        {"LN10", 2.302585092994046},
                   {"LN2", 0.6931471805599453},     {"LOG10E", 0.4342944819032518},
                   {"LOG2E", 1.4426950408889634},   {"PI", PI},
                   {"SQRT1_2", 0.7071067811865476}, {"SQRT2", 1.4142135623730951}};
  Object *math = install_object(vm, "Math", NULL);
  install_methods(vm, math, methods, COUNT_OF(methods));
  for (size_t i = 0; i < COUNT_OF(unary); i++)
    install_methods(vm, math, &(NativeMethod){unary[i].name, math_unary, 1, (int)i}, 1);
  for (size_t i = 0; i < COUNT_OF(constants); i++)
    install_value(vm, math, constants[i].name, number_value(constants[i].value));
  install_tag(vm, math, "Math");
  install_value(vm, vm->intrinsics[INTRINSIC_GLOBAL], "Math", object_value(math));
}
