#include "run/episode/run.h"

#include "run/builtins/builtins.h"
#include "run/interp/reliance.h"
#include "run/platform/platform.h"
#include "run/policy/detours.h"

static void install_library(Vm *vm) {
  builtins_install_objects(vm);
  builtins_install_primitives(vm);
  platform_install(vm);
}

Vm *run_open(Arena *arena, const Program *program) {
  Policy *policy = ARENA_NEW(arena, Policy);
  policy_init(
      policy, program,
      (Library){install_library, regexp_literal, json_module, platform_new_require, platform_import_meta});
  return &policy->vm;
}

void run_connect(Vm *vm, ClientHooks hooks) { vm->client = hooks; }

Facts *run_close(Vm *vm) {
  vm_finish(vm);
  return vm_free(vm);
}

Facts *run_preview(Vm *vm) { return vm_preview(vm); }

Heap *run_heap(Vm *vm) { return &vm->heap; }

Object *run_intrinsic(const Vm *vm, Intrinsic intrinsic) { return vm->intrinsics[intrinsic]; }

const Code *run_code(const Vm *vm, uint32_t function) { return &vm->codes[function]; }

bool run_is_unwinding(const Vm *vm) { return vm->unwinding; }

bool run_may_call(Vm *vm, const Code *code) {
  return !program_is_thorough(vm->program) || code_is_exposed(vm, code);
}

uint32_t run_current_site(const Vm *vm) {
  if (!vm->frame) return NONE;
  const Code *code = vm->frame->code;
  const Instr *instr = &code->instructions[vm->frame->pc];
  return instr->op == OP_SET_NAMED || instr->op == OP_GET_NAMED ? code->module->first_site + instr->d : NONE;
}

Work run_work(const Vm *vm) { return (Work){vm->ticks, vm->instructions}; }

Cutoff *run_cutoff(Vm *vm) { return &policy_of(vm)->cutoff; }

bool run_module(Vm *vm, uint32_t unit) {
  Module *module = &vm->modules[unit];
  if (module->state != MODULE_NEW) return false;
  module_run(vm, module);
  vm_run_event_loop(vm);
  vm_recover(vm);
  return true;
}

void run_set_examples(Vm *vm, bool are_running) {
  path_of(vm)->runs_examples = are_running;
  record_examples(vm->heap.recorder, are_running);
}

void run_end_startup(Vm *vm) {
  vm_note_late_defaults(vm);
  reliances_settle(vm);
  budget_grant(vm, budget_of_startup(vm));
}

Value run_exports(Vm *vm, uint32_t unit) { return module_exports(vm, &vm->modules[unit]); }

const Code *run_module_body(const Vm *vm, uint32_t unit) { return vm->modules[unit].codes; }

bool run_module_met_unknowns(Vm *vm, uint32_t unit) { return policy_of(vm)->met_unknowns[unit]; }

bool run_met_unknowns(Vm *vm) {
  for (uint32_t i = 0; i < vm->program->unit_count; i++) {
    if (run_module_met_unknowns(vm, i)) return true;
  }
  return policy_of(vm)->unknown_tests > 0;
}
