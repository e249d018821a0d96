// Overruling the program. Some episodes force their way into arms that made-up input does not reach, and
// errors that nothing would catch are passed over: a program is assumed to work, so they come from a wrong
// guess of ours.
#include "run/policy/guesses.h"
#include "run/policy/policy.h"

enum { ARM_NEXT_SEEN = 1, ARM_TARGET_SEEN = 2, ARM_NEXT_WANTED = 4, ARM_TARGET_WANTED = 8 };

// An arm is wanted if one of its first instructions is an access that fewer episodes than this have reached.
enum { LOOK_AHEAD = 24, FEW_EPISODES = 3 };

// Only an arm that does something with objects is wanted, so that no other edit changes what is forced.
static bool is_wanted(const Vm *vm, const Code *code, uint32_t start, uint32_t end, bool was_taken) {
  if (code->must_throw[start]) return false;
  for (uint32_t pc = start; pc < end && pc < start + LOOK_AHEAD; pc++) {
    const Instr *instr = &code->instructions[pc];
    if (op_has_site(instr->op))
      return !record_site_is_covered(vm->heap.recorder, code->module->first_site + instr->d, FEW_EPISODES);
    if (instr->op == OP_CALL || instr->op == OP_CONSTRUCT) return !was_taken;
    if (instr->op == OP_JUMP || instr->op == OP_RETURN) break;
  }
  return false;
}

// Whether the jump only passes over a few instructions that touch no object, so that both arms lead to the
// same.
static bool skips_nothing(const Code *code, uint32_t pc) {
  uint32_t target = code->instructions[pc].a;
  if (target <= pc || target > pc + LOOK_AHEAD) return false;
  for (const Instr *instr = &code->instructions[pc + 1]; instr < &code->instructions[target]; instr++)
    if (op_has_site(instr->op) || instr->op == OP_CALL || instr->op == OP_CONSTRUCT || instr->op == OP_JUMP ||
        instr->op == OP_RETURN || instr->op == OP_THROW)
      return false;
  return true;
}

static void find_arms(const Vm *vm, const Code *code, uint8_t *arms) {
  uint32_t count = code->ir->code.count;
  for (uint32_t pc = 0; pc < count; pc++) {
    uint8_t seen = arms[pc] & (ARM_NEXT_SEEN | ARM_TARGET_SEEN);
    if (!seen || skips_nothing(code, pc)) continue;
    const Instr *jump = &code->instructions[pc];
    Op before_target = code->instructions[jump->a - 1].op;
    bool is_else = before_target == OP_JUMP || before_target == OP_RETURN;
    if (is_wanted(vm, code, pc + 1, jump->a, seen & ARM_NEXT_SEEN)) seen |= ARM_NEXT_WANTED;
    if (is_wanted(vm, code, jump->a, count, !is_else || (seen & ARM_TARGET_SEEN))) seen |= ARM_TARGET_WANTED;
    arms[pc] = seen;
  }
}

void forcing_find_arms(Vm *vm) {
  for (const Code *code = vm->codes; code < vm->codes + vm->code_count; code++) {
    if (code->must_throw && code->unit->is_reported)
      find_arms(vm, code, policy_of(vm)->arms + code->first_instruction);
  }
}

uint32_t forcing_untaken_arm(Vm *vm, const Code *code, uint32_t pc) {
  uint8_t seen = policy_of(vm)->arms[code->first_instruction + pc] & (ARM_NEXT_SEEN | ARM_TARGET_SEEN);
  return seen == ARM_NEXT_SEEN ? code->instructions[pc].a : seen == ARM_TARGET_SEEN ? pc + 1 : NONE;
}

static bool pass_over(Vm *vm, float credibility) {
  Path *path = path_of(vm);
  path->is_inexact = true;
  if (!vm_in_episode(vm)) return true;
  if (!path->is_lenient || path->passed_errors >= MAX_PASSED_ERRORS) return false;
  path->passed_errors++;
  path_set_credibility(vm, path->credibility * credibility);
  return true;
}

// Whether an error here is surely the program's own doing: the path is exact, and something catches it.
static bool error_is_meant(Vm *vm) {
  return !vm_in_episode(vm) && !path_of(vm)->is_inexact && error_would_be_caught(vm, false);
}

static bool passes_error(Vm *vm, ErrorKind kind) {
  if (kind == ERROR_THROWN)
    return !error_would_be_caught(vm, !vm_in_episode(vm)) && pass_over(vm, AFTER_THROW);
  if (error_is_meant(vm)) return false;
  if (kind == ERROR_REFUSED) return true;
  if (!pass_over(vm, AFTER_TYPE_ERROR)) return false;
  record_limit(vm->heap.recorder, "errors passed over");
  return true;
}

static bool has_finally(const IrFunction *ir) {
  for (uint32_t i = 0; i < ir->handlers.count; i++) {
    if (ir->handlers.items[i].is_finally) return true;
  }
  return false;
}

static bool forces_arm(Vm *vm) {
  Path *path = path_of(vm);
  if (hash_fraction(vm_fresh_seed(vm, SALT_FORCING)) >= FORCES_ARM) return false;
  path->forcings_left--;
  path->is_inexact = true;
  path_set_credibility(vm, path->credibility * AFTER_FORCING);
  return true;
}

static bool branch(Vm *vm, const Frame *frame, const Instr *jump, bool is_taken) {
  const Code *code = frame->code;
  if (path_of(vm)->runs_examples) note_guessed_exit(vm, jump);
  uint32_t chosen = is_taken ? jump->a : frame->pc + 1, other = is_taken ? frame->pc + 1 : jump->a;
  // Passing over a failed check here keeps the rest of the function, which passing over its `throw` would
  // lose. The throw that ends a `finally` only hands on an exception, and must stand.
  if (code->must_throw[chosen] && !code->must_throw[other] && !has_finally(code->ir) &&
      passes_error(vm, ERROR_THROWN))
    return !is_taken;
  uint8_t *arms = &policy_of(vm)->arms[code->first_instruction + frame->pc];
  *arms |= is_taken ? ARM_TARGET_SEEN : ARM_NEXT_SEEN;
  if (path_of(vm)->forcings_left && (*arms & (is_taken ? ARM_NEXT_WANTED : ARM_TARGET_WANTED)) &&
      forces_arm(vm))
    return !is_taken;
  return is_taken;
}

// What builds an error says little about a real run.
static Value call_before_throw(Vm *vm, Frame *frame, const Instr *instr) {
  float credibility = path_of(vm)->credibility;
  path_set_credibility(vm, fminf(credibility, BEFORE_THROW));
  vm->heap.cursor.repeated = false;
  Value result = call_unchecked(vm, frame, instr);
  path_set_credibility(vm, credibility);
  return result;
}

const Forcing policy_forcing = {branch, passes_error, call_before_throw};
