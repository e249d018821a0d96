// Arithmetic and comparison.
#include "run/interp/machine.h"
#include "run/interp/operations.h"

static Value bitwise(Op op, int32_t left, int32_t right) {
  switch (op) {
    case OP_BIT_AND: return smi_value(left & right);
    case OP_BIT_OR: return smi_value(left | right);
    case OP_BIT_XOR: return smi_value(left ^ right);
    case OP_SHIFT_LEFT: return smi_value((int32_t)((uint32_t)left << (right & 31)));
    case OP_SHIFT_RIGHT: return smi_value(left >> (right & 31));
    default: return number_value((uint32_t)left >> (right & 31));
  }
}

static int32_t to_int32(Value number) {
  return is_smi(number) ? as_smi(number) : wrap_to_int32(as_number(number));
}

static Value arithmetic(Op op, Value left, Value right) {
  double x = as_number(left), y = as_number(right);
  switch (op) {
    case OP_ADD: return number_value(x + y);
    case OP_SUBTRACT: return number_value(x - y);
    case OP_MULTIPLY: return number_value(x * y);
    case OP_DIVIDE: return number_value(x / y);
    case OP_REMAINDER:
      if (is_smi(left) && is_smi(right) && x >= 0 && y > 0) return smi_value(as_smi(left) % as_smi(right));
      return number_value(fmod(x, y));
    case OP_POWER: return number_value(isnan(y) || (fabs(x) == 1 && isinf(y)) ? NAN : pow(x, y));
    default: return bitwise(op, to_int32(left), to_int32(right));
  }
}

static Types result_types(Op op, Types left, Types right) {
  if (left == TYPE_BIGINT || right == TYPE_BIGINT) return TYPE_BIGINT;
  if (op >= OP_BIT_AND) return TYPE_SMI;
  if (left == TYPE_DOUBLE || right == TYPE_DOUBLE) return TYPE_DOUBLE;
  return left == TYPE_SMI && right == TYPE_SMI && op != OP_DIVIDE ? TYPE_SMI : TYPE_NUMBER;
}

static void bound_result(Unknown *result, Op op, Value left, Value right) {
  if (!is_number(right) || !isfinite(as_number(right))) return;
  double y = as_number(right);
  if (op == OP_ADD || op == OP_SUBTRACT) {
    result->low = as_unknown(left)->low + (op == OP_ADD ? y : -y);
    result->high = as_unknown(left)->high + (op == OP_ADD ? y : -y);
  } else if ((op == OP_BIT_AND || op == OP_REMAINDER) && y >= 1) {
    result->low = 0;
    result->high = op == OP_BIT_AND ? y : y - 1;
  }
}

static Value add_unknown(Vm *vm, Value left, Value right) {
  Types left_types = types_of(left), right_types = types_of(right);
  if (!(left_types & ~(TYPE_STRING | TYPE_REFERENCE)) || !(right_types & ~(TYPE_STRING | TYPE_REFERENCE))) {
    return vm_concat(vm, left, right);
  }
  // Beside a number, the other side is taken for a number too.
  if (!(left_types & TYPE_STRING) || !(right_types & TYPE_STRING)) return HOLE;
  return unknown_new(&vm->heap, TYPE_STRING | TYPE_NUMBER,
                     hash_mix(seed_of(&vm->heap, left), seed_of(&vm->heap, right)));
}

static inline bool needs_no_conversion(Value value) {
  return is_number(value) || (is_unknown(value) && is_hole(as_unknown(value)->resolved) &&
                              !(as_unknown(value)->types & ~TYPE_NUMBER));
}

static Value unknown_arithmetic(Vm *vm, Op op, Value left, Value right) {
  uint64_t seed =
      hash_mix(seed_of(&vm->heap, left) + SALT_FIRST_OPERATOR + (op - OP_ADD), seed_of(&vm->heap, right));
  Value result = unknown_new(&vm->heap, result_types(op, types_of(left), types_of(right)), seed);
  bound_result(as_unknown(result), op, left, right);
  return result;
}

Value operator_binary(Vm *vm, Op op, Value left, Value right) {
  if (!needs_no_conversion(left) || !needs_no_conversion(right)) {
    if (op == OP_ADD) {
      left = to_primitive(vm, left, NAME_DEFAULT);
      right = to_primitive(vm, right, NAME_DEFAULT);
      if (is_string(left) || is_string(right)) return vm_concat(vm, left, right);
      Value sum = is_unknown(left) || is_unknown(right) ? add_unknown(vm, left, right) : HOLE;
      if (!is_hole(sum)) return sum;
    }
    left = vm_to_number(vm, left);
    right = vm_to_number(vm, right);
  }
  return is_number(left) && is_number(right) ? arithmetic(op, left, right)
                                             : unknown_arithmetic(vm, op, left, right);
}

Value operator_unary(Vm *vm, const Instr *instr, Value operand) {
  switch ((Op)instr->op) {
    case OP_NOT: return boolean_value(!vm_truthy(vm, operand));
    case OP_NEGATE: return operator_binary(vm, OP_MULTIPLY, operand, smi_value(-1));
    case OP_BIT_NOT: return operator_binary(vm, OP_BIT_XOR, operand, smi_value(-1));
    case OP_INCREMENT:
      return operator_binary(vm, OP_ADD, vm_to_number(vm, operand), smi_value((int32_t)instr->c));
    case OP_TO_NUMBER: return vm_to_number(vm, operand);
    case OP_TO_STRING: return vm_to_string(vm, operand);
    default: return type_name(vm, operand);
  }
}

static bool is_less(Vm *vm, Value left, Value right, bool or_equal) {
  left = to_primitive(vm, left, NAME_NUMBER);
  right = to_primitive(vm, right, NAME_NUMBER);
  if (is_string(left) && is_string(right))
    return string_compare(as_string(left), as_string(right)) < or_equal;
  if ((is_unknown(left) || is_unknown(right)) &&
      (types_of(left) == TYPE_STRING || types_of(right) == TYPE_STRING)) {
    return decide_text_less(vm, left, right, or_equal);
  }
  left = vm_to_number(vm, left);
  return decide_less(vm, left, vm_to_number(vm, right), or_equal);
}

static bool is_loosely_equal(Vm *vm, Value left, Value right) {
  if (is_nullish(left) || is_nullish(right))
    return vm_has_type(vm, is_nullish(left) ? right : left, TYPE_NULLISH);
  if (is_unknown(left) || is_unknown(right) || types_of(left) == types_of(right))
    return vm_same(vm, left, right);
  if (is_object(left) && is_object(right)) return false;
  if (is_object(left) || is_object(right)) {
    left = to_primitive(vm, left, NAME_DEFAULT);
    return is_loosely_equal(vm, left, to_primitive(vm, right, NAME_DEFAULT));
  }
  return vm_same(vm, vm_to_number(vm, left), vm_to_number(vm, right));
}

static bool compare(Vm *vm, const Instr *instr, Value left, Value right) {
  switch ((Op)instr->op) {
    case OP_EQUAL:
    case OP_NOT_EQUAL: return is_loosely_equal(vm, left, right);
    case OP_SAME: return decide_same(vm, left, right, is_unknown(left) && instr->d);
    case OP_NOT_SAME: return vm_same(vm, left, right);
    case OP_LESS: return is_less(vm, left, right, false);
    case OP_LESS_EQUAL: return is_less(vm, left, right, true);
    case OP_GREATER: return is_less(vm, right, left, false);
    case OP_GREATER_EQUAL: return is_less(vm, right, left, true);
    case OP_INSTANCEOF: return vm_instance_of(vm, left, right);
    default: return keyed_has(vm, OPERATION_IN, right, left);
  }
}

Value operator_compare(Vm *vm, Frame *frame, const Instr *instr) {
  Value left = resolved(frame->registers[instr->b]), right = resolved(frame->registers[instr->c]);
  if (is_smi(left) && is_smi(right)) {
    if (instr[1].op >= OP_JUMP_IF_TRUE && instr[1].op <= OP_JUMP_IF_FALSE &&
        (instr[1].flags & IR_FLAG_LOOP_TEST))
      loop_at(frame, instr[1].loop_depth)->remaining =
          (uint32_t)llabs((long long)as_smi(left) - as_smi(right));
    if (instr->op == OP_LESS) return boolean_value(as_smi(left) < as_smi(right));
  }
  bool negated = instr->op == OP_NOT_EQUAL || instr->op == OP_NOT_SAME;
  if (is_unknown(left) || is_unknown(right)) vm->test = (Test){instr, frame->code, negated};
  bool outcome = compare(vm, instr, left, right);
  vm->test.instr = NULL;
  return boolean_value(outcome != negated);
}
