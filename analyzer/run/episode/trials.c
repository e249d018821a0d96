#include "run/episode/trials.h"

#include "run/policy/trial.h"

struct Trials {
  Vm *vm;
  // As start-up left them.
  Hooks hooks;
  ClientHooks client;
  Path path;
  Cutoff cutoff;
  uint64_t ticks;
};

static bool is_workload(const Unit *unit) {
  return unit->client == CLIENT_NAMED || unit->client == CLIENT_BENCHMARK;
}

Trials *trials_begin(Arena *arena, Vm *vm) {
  Trials *trials = ARENA_NEW(arena, Trials);
  *trials = (Trials){vm, vm->hooks, vm->client, *path_of(vm), policy_of(vm)->cutoff, vm->ticks};
  vm->hooks = trial_hooks(vm->hooks);
  vm->client.escape = NULL;
  return trials;
}

void trials_end(Trials *trials) {
  Vm *vm = trials->vm;
  vm->hooks = trials->hooks;
  vm->client = trials->client;
  vm->ticks = policy_of(vm)->last_discovery = trials->ticks;
  *path_of(vm) = trials->path;
  policy_of(vm)->cutoff = trials->cutoff;
}

static void begin(Vm *vm, Trial trial, uint64_t seed, uint64_t ticks) {
  record_begin_trial(vm->heap.recorder, trial);
  *path_of(vm) = (Path){.salt = seed, .credibility = 1};
  vm->heap.cursor = (Cursor){.instruction = NONE};
  vm->event_loop = (EventLoop){0};
  trial_grant(vm, ticks);
}

static void end(Vm *vm, bool has_passed) {
  has_passed &= !vm_recover(vm);
  vm_run_event_loop(vm);
  vm_recover(vm);
  bool hit_limit = record_end_trial(vm->heap.recorder);
  vec_last(&vm->heap.facts->trials)->is_finished = has_passed && !hit_limit;
}

uint32_t trials_run_file(Trials *trials, uint32_t unit, uint64_t ticks) {
  Vm *vm = trials->vm;
  Module *module = &vm->modules[unit];
  if (module->state != MODULE_NEW || !module->ir || vm->heap.facts->trials.count == MAX_CLIENT_TRIALS)
    return 0;
  Trial trial = {
      .place = {module->unit->file, {0, 0}}, .is_workload = is_workload(module->unit), .is_counted = true};
  begin(vm, trial, module->codes->seed, ticks);
  module_run(vm, module);
  end(vm, true);
  return 0;
}
