#include "run/policy/policy.h"

#include "run/policy/detours.h"

static uint32_t count_loops(const Vm *vm) {
  uint32_t loops = 0;
  for (const Code *code = vm->codes; code < vm->codes + vm->code_count; code++) {
    for (uint32_t pc = 0; code->unit->is_reported && pc < code->ir->code.count; pc++)
      loops += code->instructions[pc].op == OP_LOOP_HEAD;
  }
  return loops;
}

void policy_init(Policy *policy, const Program *program, Library library) {
  Hooks hooks = {policy_coins,
                 {guess_key, guess_meaning, guess_options},
                 policy_forcing,
                 policy_budgets,
                 program->traces_paths ? trace_paths : NULL};
  *policy = (Policy){.vm = {.program = program, .hooks = hooks, .library = library}, .path.credibility = 1};
  Vm *vm = &policy->vm;
  heap_init(&vm->heap, program->target);
  policy->discoveries = record_discoveries(vm->heap.recorder);
  budget_grant(vm, STARTUP_TICKS);
  vm_init(vm);
  policy->met_unknowns = ARENA_ARRAY(&vm->heap.lasting, bool, program->unit_count);
  policy->arms = ARENA_ARRAY(&vm->heap.lasting, uint8_t, vm->instruction_count);
  policy->long_loop_ticks = ARENA_ARRAY(&vm->heap.lasting, uint32_t, vm->code_count);
  policy->loops = count_loops(vm);
  policy->path.salt = table_pair(program->seed, program->variation);
  if (program_is_thorough(program)) detour_begin(vm);
}

void path_set_credibility(Vm *vm, float credibility) {
  path_of(vm)->credibility = credibility;
  vm->heap.is_speculative = credibility < CREDIBLE;
  record_credibility(vm->heap.recorder, credibility);
}
