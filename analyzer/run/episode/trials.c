#include "run/episode/trials.h"

#include "record/log.h"
#include "run/policy/trial.h"
#include "run/testing/runner.h"

// Enough for what a benchmark does once in each round to count as hot.
enum { BENCHMARK_ROUNDS = 2000 };
// Apart from those of episodes, which count from 1.
static const uint32_t FIRST_TEST_EPOCH = 1U << 31;

struct Trials {
  Vm *vm;
  Runner *runner;
  uint32_t most; // In the facts.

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

void trials_resume(Trials *trials) {
  Vm *vm = trials->vm;
  trials->hooks = vm->hooks;
  trials->client = vm->client;
  trials->path = *path_of(vm);
  trials->cutoff = policy_of(vm)->cutoff;
  trials->ticks = vm->ticks;
  vm->hooks = trial_hooks(vm->hooks);
  vm->client.escape = NULL;
  trial_grant(vm, STARTUP_TICKS);
}

Trials *trials_begin(Arena *arena, Vm *vm) {
  Trials *trials = ARENA_NEW(arena, Trials);
  *trials = (Trials){.vm = vm, .most = MAX_CLIENT_TRIALS};
  trials_resume(trials);
  trials->runner = runner_open(vm);
  for (uint32_t i = 0; i < vm->program->unit_count; i++) {
    const Unit *unit = &vm->program->units[i];
    if (!unit->client || !unit->ir) continue;
    runner_admit(trials->runner, i);
    record_test_file(vm->heap.recorder, unit->file);
  }
  return trials;
}

void trials_pause(Trials *trials) {
  Vm *vm = trials->vm;
  vm->hooks = trials->hooks;
  vm->client = trials->client;
  vm->ticks = policy_of(vm)->last_discovery = trials->ticks;
  *path_of(vm) = trials->path;
  policy_of(vm)->cutoff = trials->cutoff;
}

void trials_begin_log(Trials *trials, uint32_t logs) {
  uint32_t count = trials->vm->heap.facts->trials.count;
  record_log_trials(trials->vm->heap.recorder);
  trials->most = count + (trials->most - count) / logs;
}

// False if it is not to run.
static bool begin(const Trials *trials, Trial trial, uint64_t seed, uint64_t ticks) {
  Vm *vm = trials->vm;
  if (vm->heap.facts->trials.count == trials->most) return false;
  record_begin_trial(vm->heap.recorder, trial);
  if (ticks == 0) {
    record_end_trial(vm->heap.recorder);
    return false;
  }
  *path_of(vm) = (Path){.salt = seed, .credibility = 1};
  vm->heap.cursor = (Cursor){.instruction = NONE};
  vm->event_loop = (EventLoop){0};
  trial_grant(vm, ticks);
  return true;
}

static Trial *end(Vm *vm, bool has_passed) {
  vm_recover(vm);
  Trial *trial = vec_last(&vm->heap.facts->trials);
  trial->is_finished = !record_end_trial(vm->heap.recorder) && has_passed;
  return trial;
}

// No module can start within a test, since that is undone. So those that a test may ask for run now.
static void run_lazy_imports(Vm *vm, const Unit *unit) {
  for (uint32_t i = 0; i < unit->ir->requests.count; i++) {
    if (unit->imports[i] != NONE) module_run(vm, &vm->modules[unit->imports[i]]);
  }
}

Tests trials_run_file(Trials *trials, uint32_t unit, uint64_t ticks) {
  Vm *vm = trials->vm;
  Module *module = &vm->modules[unit];
  const Unit *file = module->unit;
  if (module->state != MODULE_NEW || !module->ir) return (Tests){0};
  bool is_setup = file->client == CLIENT_SETUP;
  Trial trial = {.place = {file->file, {0, 0}},
                 .is_workload = is_workload(file),
                 .is_example = file->client == CLIENT_EXAMPLE,
                 .is_counted = !is_setup};
  if (!begin(trials, trial, module->codes->seed, ticks)) return (Tests){0};
  if (!is_setup) runner_begin_file(trials->runner);
  Tests tests = {.first = runner_count(trials->runner)};
  module_run(vm, module);
  vm_run_event_loop(vm);
  if (is_setup) runner_take_hooks(trials->runner, module_exports(vm, module));
  if (file->client == CLIENT_TEST && runner_count(trials->runner) == tests.first)
    runner_take_tests(trials->runner, module_exports(vm, module));
  tests.end = runner_count(trials->runner);
  if (tests.first < tests.end) run_lazy_imports(vm, file);
  end(vm, true)->is_counted &= tests.first == tests.end;
  return tests;
}

void trials_run_test(Trials *trials, uint32_t unit, uint32_t test, uint64_t ticks) {
  Vm *vm = trials->vm;
  Heap *heap = &vm->heap;
  const Unit *file = vm->modules[unit].unit;
  const TestCase *declared = runner_test(trials->runner, test);
  bool is_benchmark = declared->kind == DECLARED_BENCHMARK;
  Trial trial = {.place = declared->place,
                 .is_workload = is_benchmark || is_workload(file),
                 .is_test = !is_benchmark,
                 .is_counted = true};
  if (trial.place.file == NONE) trial.place = (Place){file->file, {0, 0}};
  Table ordinals = heap->ordinals;
  heap->epoch = FIRST_TEST_EPOCH + heap->facts->trials.count;
  heap_begin_episode(heap);
  if (begin(trials, trial, hash_mix(hash_string(declared->name), vm->program->seed), ticks)) {
    uint32_t known = runner_count(trials->runner);
    TestOutcome outcome = runner_run(trials->runner, test, is_benchmark ? BENCHMARK_ROUNDS : 1);
    // A test may declare benchmarks, which are undone with it.
    for (; known < runner_count(trials->runner); known++) runner_run(trials->runner, known, BENCHMARK_ROUNDS);
    end(vm, outcome == TEST_FINISHED || outcome == TEST_SKIPPED);
  }
  heap_undo_episode(heap);
  heap->epoch = 0;
  heap->arena = &heap->lasting;
  heap->ordinals = ordinals;
  vm->event_loop = (EventLoop){0};
}
