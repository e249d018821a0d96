// Tests of unknown values. The policy settles each on the spot, and the unknown remembers the outcome.
#include "run/interp/machine.h"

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

static void note_test(Vm *vm, Value value) {
  vm->tested_unresolved |= is_unknown(value) && as_unknown(value)->is_unresolved;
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
  note_test(vm, unknown_value(unknown));
  bool truthy = (unknown->types & ~TYPE_NULLISH) && vm->hooks.coins.is_present(vm, unknown, false);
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
  note_test(vm, value);
  bool has;
  if (!(types & ~TYPE_NULLISH)) {
    has = !vm->hooks.coins.is_present(vm, unknown, true) &&
          (types & TYPE_UNDEFINED || unknown->source == SOURCE_COMPUTED);
  } else if (unknown->source == SOURCE_ENVIRONMENT && (possible & TYPE_UNDEFINED)) {
    has = vm->hooks.coins.is_present(vm, unknown, false);
    if (!has) unknown_narrow(&vm->heap, unknown, TYPE_UNDEFINED);
  } else {
    has = vm_decide(vm, QUESTION_HAS_TYPE, hash_mix(unknown->seed, types));
  }
  unknown_narrow(&vm->heap, unknown, has ? types : TYPE_ANY & ~types);
  return has;
}

bool decide_jump(Vm *vm, const Frame *frame, const Instr *jump) {
  Value value = frame->registers[jump->b];
  Op op = jump->op;
  bool jumps_when_true = op == OP_JUMP_IF_TRUE || op == OP_JUMP_IF_NULLISH;
  vm->test = (Test){jump, frame->code, !jumps_when_true};
  bool outcome = op <= OP_JUMP_IF_FALSE
                     ? vm_truthy(vm, value)
                     : vm_has_type(vm, value, op == OP_JUMP_IF_DEFINED ? TYPE_UNDEFINED : TYPE_NULLISH);
  vm->test.instr = NULL;
  return outcome == jumps_when_true;
}

static Types loosely(Types types) { return types & TYPE_NUMBER ? types | TYPE_NUMBER : types; }

static bool could_be(Vm *vm, const Unknown *unknown, Value value) {
  if (!(loosely(unknown->types) & types_of(value))) return false;
  if (is_number(value) && !(as_number(value) >= unknown->low && as_number(value) <= unknown->high))
    return false;
  return unknown->truth == 0 || is_unknown(value) || vm_truthy(vm, value) == (unknown->truth > 0);
}

static bool unknown_is(Vm *vm, Unknown *unknown, Value other, bool is_case) {
  if (unknown->typeof_of && is_string(other)) {
    return vm_has_type(vm, unknown_value(unknown->typeof_of), types_named(as_string(other)));
  }
  if (is_nullish(other)) return vm_has_type(vm, unknown_value(unknown), types_of(other));
  if (!could_be(vm, unknown, other)) return false;
  Question question = is_case            ? QUESTION_EQUALS_CASE
                      : is_object(other) ? QUESTION_EQUALS_OBJECT
                                         : QUESTION_EQUALS_CONSTANT;
  // The sum is the same whichever side each is on.
  uint64_t seed = hash_mix(unknown->seed + seed_of(&vm->heap, other), SALT_EQUALITY);
  if (!vm->hooks.coins.equals(vm, question, unknown, seed)) return false;
  // Whatever compares an input with one of its own objects guards a special case; the input is not that
  // object's kind.
  if (!is_object(other)) unknown_resolve(&vm->heap, unknown, other);
  return true;
}

bool decide_same(Vm *vm, Value left, Value right, bool is_case) {
  left = resolved(left);
  right = resolved(right);
  if (is_number(left) && is_number(right)) return as_number(left) == as_number(right);
  if (value_is(left, right)) return true;
  if (is_unknown(left) && is_unknown(right) && as_unknown(left)->seed == as_unknown(right)->seed) return true;
  note_test(vm, left);
  note_test(vm, right);
  if (is_unknown(left)) return unknown_is(vm, as_unknown(left), right, is_case);
  if (is_unknown(right)) return unknown_is(vm, as_unknown(right), left, is_case);
  return is_string(left) && is_string(right) && string_equal(as_string(left), as_string(right));
}

bool vm_same(Vm *vm, Value left, Value right) { return decide_same(vm, left, right, false); }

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
  note_test(vm, left);
  note_test(vm, right);
  bool less = vm_decide(vm, QUESTION_IS_LESS, hash_mix(seed_of(&vm->heap, left), seed_of(&vm->heap, right)));
  order(vm, less ? left : right, less ? right : left, less == or_equal);
  return less;
}

static bool is_typeof(Value value) { return is_unknown(value) && as_unknown(value)->typeof_of; }

// Whether `name` came of a value with one of `types`. A test takes `undefined` either alone or not at all.
static bool is_typeof_any(Vm *vm, Value name, Types types) {
  Value value = unknown_value(as_unknown(name)->typeof_of);
  Types others = TYPE_ANY & ~types;
  if (types == TYPE_UNDEFINED || (others != TYPE_UNDEFINED && !(types & TYPE_UNDEFINED)))
    return vm_has_type(vm, value, types);
  vm->test.is_negated = !vm->test.is_negated;
  return !vm_has_type(vm, value, others);
}

// Minifiers write `typeof x < "u"` and `typeof x > "u"` to ask whether `x` is defined.
bool decide_text_less(Vm *vm, Value left, Value right, bool or_equal) {
  if (is_typeof(left) && is_string(right))
    return is_typeof_any(vm, left, types_named_before(vm, as_string(right), or_equal));
  if (is_typeof(right) && is_string(left))
    return is_typeof_any(vm, right, TYPE_ANY & ~types_named_before(vm, as_string(left), !or_equal));
  return vm_decide(vm, QUESTION_IS_LESS, hash_mix(seed_of(&vm->heap, left), seed_of(&vm->heap, right)));
}
