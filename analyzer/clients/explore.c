#include "clients/explore.h"

#include "clients/explorer.h"
#include "verdict/verdict.h"

static bool met_unknowns(const Vm *vm) {
  for (uint32_t i = 0; i < vm->program->unit_count; i++) {
    if (vm->modules[i].met_unknowns) return true;
  }
  return vm->unknown_tests > 0;
}

PinnedRun explore_pinned(const Program *program, bool has_client) {
  Vm vm;
  vm_init(&vm, program);
  vm.path.salt = program->variation;
  Explorer explorer = {.vm = &vm, .calling = NONE};
  guess_connect(&explorer);
  startup_run(&explorer);
  PinnedRun run = {.met_unknowns = met_unknowns(&vm)};
  if (has_client) schedule_rounds(&explorer);
  arena_free(&explorer.arena);
  run.cutoff = vm.cutoff;
  run.ticks = vm.ticks;
  run.facts = vm_finish(&vm);
  verdict_decide(run.facts);
  return run;
}

Facts *explore_program(const Program *program) { return explore_pinned(program, true).facts; }
