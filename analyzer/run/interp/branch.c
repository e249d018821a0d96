// Conditional jumps: which way an unknown test should lean, and when a known one is overruled.
#include "run/interp/machine.h"

static const double TO_THROW = 0.03, LOOP_GOES_ON = 0.75;

static bool is_conditional_jump(const Instr *instr) {
  return instr->op >= OP_JUMP_IF_TRUE && instr->op <= OP_JUMP_IF_DEFINED;
}

// The chance that the jump should have of being taken, or 0.
static double jump_leaning(const Frame *frame, const Instr *jump) {
  const Instr *code = frame->code->instructions;
  const uint8_t *doomed = frame->code->doomed;
  ptrdiff_t next = jump - code + 1;
  if (doomed[jump->a] != doomed[next]) return doomed[next] ? 1 - TO_THROW : TO_THROW;
  if (!(jump->flags & IR_FLAG_LOOP_TEST)) return 0;
  return code[jump->a].loop_depth < jump->loop_depth ? 1 - LOOP_GOES_ON : LOOP_GOES_ON;
}

static double inverted(double leaning) { return leaning == 0 ? 0 : 1 - leaning; }

double result_leaning(const Frame *frame, const Instr *instr) {
  const Instr *jump = instr + 1;
  if (!is_conditional_jump(jump) || jump->op > OP_JUMP_IF_FALSE || jump->b != instr->a) return 0;
  double leaning = jump_leaning(frame, jump);
  return jump->op == OP_JUMP_IF_TRUE ? leaning : inverted(leaning);
}

static bool test(Vm *vm, Op op, Value value, double leaning) {
  bool jumps_when_true = op == OP_JUMP_IF_TRUE || op == OP_JUMP_IF_NULLISH;
  vm->leaning = jumps_when_true ? leaning : inverted(leaning);
  bool outcome = op <= OP_JUMP_IF_FALSE
                     ? vm_truthy(vm, value)
                     : vm_has_type(vm, value, op == OP_JUMP_IF_DEFINED ? TYPE_UNDEFINED : TYPE_NULLISH);
  vm->leaning = 0;
  return outcome == jumps_when_true;
}

static bool has_finally(const IrFunction *ir) {
  for (uint32_t i = 0; i < ir->handlers.count; i++) {
    if (ir->handlers.items[i].is_finally) return true;
  }
  return false;
}

bool branch_taken(Vm *vm, Frame *frame, const Instr *jump) {
  Value value = frame->registers[jump->b];
  bool taken;
  if (is_boolean(value) && jump->op <= OP_JUMP_IF_FALSE) {
    taken = value_is(value, TRUE_VALUE) == (jump->op == OP_JUMP_IF_TRUE);
  } else {
    taken = test(vm, jump->op, value, is_unknown(value) ? jump_leaning(frame, jump) : 0);
  }
  if ((jump->flags & IR_FLAG_LOOP_TEST) && jump[-1].op >= OP_LESS && jump[-1].op <= OP_GREATER_EQUAL) {
    Loop *loop = loop_at(frame, jump->loop_depth);
    loop->is_bounded = loop->round_decisions == (uint32_t)vm->path.decisions;
  }
  const uint8_t *doomed = frame->code->doomed;
  uint32_t chosen = taken ? jump->a : frame->pc + 1, other = taken ? frame->pc + 1 : jump->a;
  // Passing over a failed check here keeps the rest of the function, which passing over its `throw` would
  // lose. The throw that ends a `finally` only hands on an exception, and must stand.
  if (doomed[chosen] && !doomed[other] && !has_finally(frame->code->ir) && error_pass_over(vm)) return !taken;
  uint8_t *arms = &frame->code->arms[frame->pc];
  *arms |= taken ? ARM_TARGET_SEEN : ARM_NEXT_SEEN;
  if (vm->path.forcings_left && (*arms & (taken ? ARM_NEXT_WANTED : ARM_TARGET_WANTED)) &&
      frontier_forces(vm))
    return !taken;
  return taken;
}
