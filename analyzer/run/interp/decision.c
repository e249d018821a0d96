// Tests of unknown values. Each is settled on the spot by a weighted coin, and the unknown remembers the
// outcome.
#include "run/interp/machine.h"

static const double IS_CONSTANT = 0.3, IS_SAME_OBJECT = 0.15, HAS_TYPE = 0.4, EVEN = 0.5;
static const double ARGUMENT_GIVEN = 0.7, OPTION_GIVEN = 0.35, DEEP_OPTION_GIVEN = 0.05;

bool vm_decide(Vm *vm, uint64_t seed, double chance) {
  vm->path.decisions++;
  vm->unknown_tests++;
  return hash_fraction(hash_mix(seed, vm->path.salt)) < chance;
}

uint32_t vm_choose(Vm *vm, uint64_t seed, uint32_t count) {
  vm->path.decisions++;
  vm->unknown_tests++;
  return count ? (uint32_t)(hash_mix(seed, vm->path.salt) % count) : 0;
}

bool decide_test(Vm *vm, uint64_t seed, double chance) {
  return vm_decide(vm, seed, vm->leaning != 0 ? vm->leaning : chance);
}

uint64_t vm_fresh_seed(Vm *vm, uint64_t purpose) {
  uint32_t *uses = table_slot(vm->heap.arena, &vm->path.fresh_seeds, purpose);
  return hash_mix(hash_mix(purpose, ++*uses), vm->path.salt);
}

double vm_random(Vm *vm) {
  uint64_t seed = vm_fresh_seed(vm, hash_string("random"));
  vm->unknown_tests += program_is_thorough(vm->program);
  // A pin must hold for rare draws too.
  bool is_extreme = vm->program->variation && seed % 4 == 0;
  return is_extreme ? (seed % 8 ? 0x1p-53 : 1 - 0x1p-53) : hash_fraction(seed);
}

uint64_t vm_call_seed(Vm *vm, const Call *call) {
  uint64_t seed = seed_of(&vm->heap, call->self);
  if (call->callee) seed = hash_mix(seed, key_info(&vm->heap, closure_of(call->callee)->name)->hash);
  for (uint32_t i = 0; i < call->count && i < 4; i++)
    seed = hash_mix(seed, seed_of(&vm->heap, call->arguments[i]));
  return seed;
}

Value vm_unknown_result(Vm *vm, const Call *call, Types types) {
  return unknown_new(&vm->heap, types, vm_call_seed(vm, call));
}

// The environment has one value for a whole run, so a test of it is no decision of this path. What may be
// missing is missing, unless the program would throw without it.
static bool environment_has(Vm *vm, const Unknown *unknown, double leaning) {
  vm->unknown_tests++;
  uint32_t variation = vm->program->variation;
  if (leaning > EVEN || variation == EVERY_SETTING) return true;
  if (variation) return hash_fraction(hash_mix(unknown->seed, variation)) < 1 - EVEN * EVEN;
  return vm->path.varies_environment && hash_fraction(hash_mix(unknown->seed, vm->path.salt)) < EVEN;
}

// Whether it is there at all. `leaning` is the chance that the code suggests for that, or 0.
static bool is_present(Vm *vm, const Unknown *unknown, double leaning) {
  if (unknown->source == SOURCE_ENVIRONMENT) return environment_has(vm, unknown, leaning);
  double chance = unknown->source != SOURCE_INPUT      ? EVEN
                  : unknown->depth == 0                ? ARGUMENT_GIVEN
                  : unknown->depth < MAX_UNKNOWN_DEPTH ? OPTION_GIVEN
                                                       : DEEP_OPTION_GIVEN;
  return vm_decide(vm, unknown->seed, leaning != 0 ? leaning : chance);
}

static Value falsy_value(Vm *vm, Types types) {
  if (types & TYPE_NULLISH) return types & TYPE_UNDEFINED ? UNDEFINED : NULL_VALUE;
  if (types & TYPE_BOOLEAN) return FALSE_VALUE;
  if (types & TYPE_NUMBER) return smi_value(0);
  return types & TYPE_STRING ? key_to_value(&vm->heap, name_key(NAME_EMPTY)) : HOLE;
}

static bool unknown_is_truthy(Vm *vm, Unknown *unknown) {
  if (unknown->truth != 0) return unknown->truth > 0;
  Value falsy = falsy_value(vm, unknown->types);
  if (is_hole(falsy) || unknown->low > 0 || unknown->high < 0) return true;
  bool truthy = (unknown->types & ~TYPE_NULLISH) && is_present(vm, unknown, vm->leaning);
  unknown_touch(&vm->heap, unknown);
  unknown->truth = truthy ? 1 : -1;
  if (truthy) {
    unknown_narrow(&vm->heap, unknown, TYPE_ANY & ~TYPE_NULLISH);
    if (unknown->types == TYPE_BOOLEAN) unknown->resolved = TRUE_VALUE;
  } else if (unknown->types != TYPE_DOUBLE) {
    unknown->resolved = falsy;
  }
  return truthy;
}

bool vm_truthy(Vm *vm, Value value) {
  value = resolved(value);
  if (is_unknown(value)) return unknown_is_truthy(vm, as_unknown(value));
  if (is_string(value)) return as_string(value)->length > 0;
  if (is_number(value)) return as_number(value) != 0 && !isnan(as_number(value));
  return !has_tag(value, TAG_SPECIAL) || value_is(value, TRUE_VALUE);
}

bool vm_has_type(Vm *vm, Value value, Types types) {
  value = resolved(value);
  Types possible = types_of(value);
  if (!(possible & types) || !(possible & ~types)) return possible & types;
  Unknown *unknown = as_unknown(value);
  bool has;
  if (!(types & ~TYPE_NULLISH)) {
    has = !is_present(vm, unknown, vm->leaning == 0 ? 0 : 1 - vm->leaning) &&
          (types & TYPE_UNDEFINED || unknown->source == SOURCE_COMPUTED);
  } else if (unknown->source == SOURCE_ENVIRONMENT && (possible & TYPE_UNDEFINED)) {
    has = environment_has(vm, unknown, vm->leaning);
    if (!has) unknown_narrow(&vm->heap, unknown, TYPE_UNDEFINED);
  } else {
    has = decide_test(vm, hash_mix(unknown->seed, types), HAS_TYPE);
  }
  unknown_narrow(&vm->heap, unknown, has ? types : TYPE_ANY & ~types);
  return has;
}

static Types types_named(const String *name) {
  switch (name->key - 1) {
    case NAME_UNDEFINED: return TYPE_UNDEFINED;
    case NAME_OBJECT: return TYPE_OBJECT | TYPE_ARRAY | TYPE_NULL;
    case NAME_FUNCTION: return TYPE_FUNCTION;
    case NAME_BOOLEAN: return TYPE_BOOLEAN;
    case NAME_NUMBER: return TYPE_NUMBER;
    case NAME_BIGINT: return TYPE_BIGINT;
    case NAME_STRING: return TYPE_STRING;
    case NAME_SYMBOL: return TYPE_SYMBOL;
    default: return 0;
  }
}

static Types loosely(Types types) { return types & TYPE_NUMBER ? types | TYPE_NUMBER : types; }

static bool could_be(Vm *vm, const Unknown *unknown, Value value) {
  if (!(loosely(unknown->types) & types_of(value))) return false;
  if (is_number(value) && !(as_number(value) >= unknown->low && as_number(value) <= unknown->high))
    return false;
  return unknown->truth == 0 || is_unknown(value) || vm_truthy(vm, value) == (unknown->truth > 0);
}

static bool unknown_is(Vm *vm, Unknown *unknown, Value other, double chance) {
  if (unknown->typeof_of && is_string(other)) {
    return vm_has_type(vm, unknown_value(unknown->typeof_of), types_named(as_string(other)));
  }
  if (is_nullish(other)) return vm_has_type(vm, unknown_value(unknown), types_of(other));
  if (!could_be(vm, unknown, other)) return false;
  if (unknown->source == SOURCE_ENVIRONMENT && !environment_has(vm, unknown, vm->leaning)) return false;
  if (chance == 0 && vm->program->variation && (unknown->source == SOURCE_ENVIRONMENT || !vm_in_episode(vm)))
    chance = vm->program->variation == EVERY_SETTING ? 1 : EVEN;
  if (chance == 0) chance = is_object(other) ? IS_SAME_OBJECT : IS_CONSTANT;
  // The sum is the same whichever side each is on.
  if (!decide_test(vm, hash_mix(unknown->seed + seed_of(&vm->heap, other), OP_SAME), chance)) return false;
  // Whatever compares an input with one of its own objects guards a special case; the input is not that
  // object's kind.
  if (!is_object(other)) unknown_resolve(&vm->heap, unknown, other);
  return true;
}

bool decide_same(Vm *vm, Value left, Value right, double chance) {
  left = resolved(left);
  right = resolved(right);
  if (is_number(left) && is_number(right)) return as_number(left) == as_number(right);
  if (value_is(left, right)) return true;
  if (is_unknown(left) && is_unknown(right) && as_unknown(left)->seed == as_unknown(right)->seed) return true;
  if (is_unknown(left)) return unknown_is(vm, as_unknown(left), right, chance);
  if (is_unknown(right)) return unknown_is(vm, as_unknown(right), left, chance);
  return is_string(left) && is_string(right) && string_equal(as_string(left), as_string(right));
}

bool vm_same(Vm *vm, Value left, Value right) { return decide_same(vm, left, right, 0); }

static double lowest(Value value) { return is_unknown(value) ? as_unknown(value)->low : as_number(value); }
static double highest(Value value) { return is_unknown(value) ? as_unknown(value)->high : as_number(value); }

// Makes the bounds agree with `lesser < greater`. Unknown numbers are taken for whole where that is close.
static void order(Vm *vm, Value lesser, Value greater, bool or_equal) {
  if (is_unknown(lesser)) {
    double bound = or_equal ? highest(greater) : ceil(highest(greater)) - 1;
    unknown_touch(&vm->heap, as_unknown(lesser));
    as_unknown(lesser)->high = fmax(fmin(highest(lesser), bound), lowest(lesser));
  }
  if (is_unknown(greater)) {
    double bound = or_equal ? lowest(lesser) : floor(lowest(lesser)) + 1;
    unknown_touch(&vm->heap, as_unknown(greater));
    as_unknown(greater)->low = fmin(fmax(lowest(greater), bound), highest(greater));
  }
}

bool decide_less(Vm *vm, Value left, Value right, bool or_equal) {
  if (isnan(lowest(left)) || isnan(lowest(right))) return false;
  if (or_equal ? highest(left) <= lowest(right) : highest(left) < lowest(right)) return true;
  if (or_equal ? lowest(left) > highest(right) : lowest(left) >= highest(right)) return false;
  if (value_is(left, right)) return or_equal;
  // An unknown number is finite.
  if (is_number(right) && isinf(as_number(right))) return as_number(right) > 0;
  if (is_number(left) && isinf(as_number(left))) return as_number(left) < 0;
  bool less = decide_test(vm, hash_mix(seed_of(&vm->heap, left), seed_of(&vm->heap, right)), EVEN);
  order(vm, less ? left : right, less ? right : left, less == or_equal);
  return less;
}
