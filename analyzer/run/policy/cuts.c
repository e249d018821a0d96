// What the code of a loop says about cutting it at start-up: whether only guesses keep it going, and whether
// it may yet have shown something.
#include "run/policy/policy.h"

// Whether the code from `pc` leaves the loop at `depth` with no further test.
static bool leaves_loop(const Code *code, uint32_t pc, uint32_t depth) {
  for (;;) {
    const Instr *instr = &code->instructions[pc];
    if (instr->loop_depth < depth || instr->op == OP_RETURN || instr->op == OP_RETURN_DERIVED) return true;
    if (instr->op == OP_THROW || (instr->op >= OP_JUMP_IF_TRUE && instr->op <= OP_LOOP_HEAD)) return false;
    pc = instr->op == OP_JUMP ? instr->a : pc + 1;
  }
}

void note_guessed_exit(Vm *vm, const Instr *jump) {
  Frame *frame = vm->frame;
  uint32_t depth = jump->loop_depth;
  bool is_guess = path_of(vm)->jump_decisions != vm->decisions;
  path_of(vm)->jump_decisions = vm->decisions;
  if (is_guess && depth > 0 &&
      (leaves_loop(frame->code, jump->a, depth) || leaves_loop(frame->code, frame->pc + 1, depth)))
    loop_at(frame, depth)->guessed_exits++;
}

static bool compares_numbers(const Instr *jump) {
  Op test = jump[-1].op;
  return (test >= OP_LESS && test <= OP_GREATER_EQUAL) ||
         (test >= OP_EQUAL && test <= OP_NOT_SAME && jump[-2].op == OP_INTEGER);
}

// Whether the code from `pc` makes or changes an object, or calls something, before it jumps or returns.
static bool has_effect(const Code *code, uint32_t pc, uint32_t end) {
  for (; pc < end && !code->must_throw[pc]; pc++) {
    Op op = code->instructions[pc].op;
    if (op == OP_JUMP || op == OP_RETURN) break;
    if (op == OP_NEW_OBJECT || op == OP_CLONE_OBJECT || op == OP_SET_NAMED || op == OP_DELETE ||
        op == OP_CALL || op == OP_CONSTRUCT)
      return true;
  }
  return false;
}

static bool awaits_number(Vm *vm, const Code *code, uint32_t least_depth) {
  uint32_t count = code->ir->code.count;
  for (uint32_t pc = 2; pc < count; pc++) {
    const Instr *jump = &code->instructions[pc];
    bool is_branch = jump->op == OP_JUMP_IF_TRUE || jump->op == OP_JUMP_IF_FALSE;
    if (!is_branch || jump->flags & IR_FLAG_LOOP_TEST || jump->loop_depth < least_depth ||
        !compares_numbers(jump))
      continue;
    uint32_t untaken = forcing_untaken_arm(vm, code, pc);
    if (untaken != NONE && has_effect(code, untaken, untaken == pc + 1 ? jump->a : count)) return true;
  }
  return false;
}

void note_stale_loop(Vm *vm, const Loop *loop) {
  if (!vm->frame || !vm->frame->code->unit->is_reported) return;
  bool matters = awaits_number(vm, vm->frame->code, 1);
  // The functions that ran about as often are taken for those that it calls.
  for (const Code *code = vm->codes; code < vm->codes + vm->code_count && !matters; code++) {
    if (vm->heap.facts->functions.items[code->function].calls.startup >= loop->rounds / 2 &&
        code->unit->is_reported)
      matters = awaits_number(vm, code, 0);
  }
  if (matters) record_limit(vm->heap.recorder, "rounds of a start-up loop");
}
