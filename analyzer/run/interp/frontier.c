// Arms that random inputs do not get into. Some episodes force their way in, to see what is at hand there.
#include "run/interp/machine.h"

static const double FORCES = 0.3;
static const float AFTER_FORCING = 0.3F;
enum { LOOK_AHEAD = 24, FEW_EPISODES = 3 };

// Only an arm that does something with objects is wanted, so that no other edit changes what is forced.
static bool is_wanted(const Vm *vm, const Code *code, uint32_t start, uint32_t end, bool was_taken) {
  if (code->doomed[start]) return false;
  for (uint32_t pc = start; pc < end && pc < start + LOOK_AHEAD; pc++) {
    const Instr *instr = &code->instructions[pc];
    if (op_has_site(instr->op)) {
      const SiteCache *site = &vm->heap.recorder.site_caches[code->module->first_site + instr->d];
      return !site->ran_at_startup && site->episodes < FEW_EPISODES;
    }
    if (instr->op == OP_CALL || instr->op == OP_CONSTRUCT) return !was_taken;
    if (instr->op == OP_JUMP || instr->op == OP_RETURN) break;
  }
  return false;
}

static void find_frontier(const Vm *vm, Code *code) {
  uint32_t count = code->ir->code.count;
  for (uint32_t pc = 0; pc < count; pc++) {
    uint8_t seen = code->arms[pc] & (ARM_NEXT_SEEN | ARM_TARGET_SEEN);
    if (!seen) continue;
    const Instr *jump = &code->instructions[pc];
    Op before_target = code->instructions[jump->a - 1].op;
    bool is_else = before_target == OP_JUMP || before_target == OP_RETURN;
    if (is_wanted(vm, code, pc + 1, jump->a, seen & ARM_NEXT_SEEN)) seen |= ARM_NEXT_WANTED;
    if (is_wanted(vm, code, jump->a, count, !is_else || (seen & ARM_TARGET_SEEN))) seen |= ARM_TARGET_WANTED;
    code->arms[pc] = seen;
  }
}

void frontier_learn(Vm *vm) {
  for (Code *code = vm->codes; code < vm->codes + vm->code_count; code++) {
    if (code->arms && code->module->unit->is_reported) find_frontier(vm, code);
  }
}

bool frontier_forces(Vm *vm) {
  if (hash_fraction(vm_fresh_seed(vm, OP_JUMP)) >= FORCES) return false;
  vm->path.forcings_left--;
  vm->path.inexact = true;
  vm->heap.recorder.credibility *= AFTER_FORCING;
  return true;
}
