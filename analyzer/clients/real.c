#include "clients/real.h"

#include "run/episode/trials.h"

// Budgets, in ticks. docs/clients.md states them.
typedef struct {
  ClientKind kind;
  uint64_t all; // For all the files of the kind, in one group.
  uint64_t one; // For a file's body, or a test.
} Budget;

static const Budget BUDGETS[] = {{CLIENT_NAMED, 60000000, 60000000},
                                 {CLIENT_SETUP, 1000000, 500000},
                                 {CLIENT_BENCHMARK, 3000000, 500000},
                                 {CLIENT_TEST, 16000000, 300000},
                                 {CLIENT_EXAMPLE, 1000000, 300000}};

enum {
  // Most need far less than an even share of what is left, so each may take several.
  SHARES = 4,
  LEAST_TICKS = 2000, // With less, a trial is not worth beginning.
};

static uint64_t smaller(uint64_t left, uint64_t right) { return left < right ? left : right; }

static uint64_t ticks_until(const Vm *vm, uint64_t end) {
  uint64_t now = run_work(vm).ticks;
  return now + LEAST_TICKS <= end ? end - now : 0;
}

// For the next of `count` that must all be done by the tick `end`.
static uint64_t share_of(const Vm *vm, uint64_t end, uint32_t count) {
  uint64_t left = ticks_until(vm, end), share = left * SHARES / (count + SHARES - 1);
  return share < LEAST_TICKS ? smaller(left, LEAST_TICKS) : share;
}

static void run_kind(Trials *trials, Vm *vm, const Program *program, const Budget *budget) {
  uint32_t files = 0;
  for (uint32_t i = 0; i < program->unit_count; i++) files += program->units[i].client == budget->kind;
  uint64_t end = run_work(vm).ticks + budget->all;
  for (uint32_t i = 0; i < program->unit_count; i++) {
    if (program->units[i].client != budget->kind) continue;
    // A body may have to load much of the package, so it is not held to the file's share.
    uint64_t for_body = budget->kind == CLIENT_NAMED ? share_of(vm, end, files) : ticks_until(vm, end);
    uint32_t tests = trials_run_file(trials, i, smaller(for_body, budget->one));
    uint64_t file_end = run_work(vm).ticks + share_of(vm, end, files--);
    for (uint32_t test = 0; test < tests; test++)
      trials_run_test(trials, test, smaller(share_of(vm, file_end, tests - test), budget->one));
  }
}

// Pinned code is judged by the callers that its author chose, so no test can break a pin.
static bool is_wanted(const Program *program, ClientKind kind) {
  if (program_is_thorough(program) && kind != CLIENT_NAMED) return false;
  for (uint32_t i = 0; i < program->unit_count; i++) {
    if (program->units[i].client == kind) return true;
  }
  return false;
}

void real_clients_run(Arena *arena, Vm *vm, const Program *program) {
  Trials *trials = NULL;
  for (const Budget *budget = BUDGETS; budget < BUDGETS + COUNT_OF(BUDGETS); budget++) {
    if (!is_wanted(program, budget->kind)) continue;
    if (!trials) trials = trials_begin(arena, vm);
    run_kind(trials, vm, program, budget);
  }
  if (trials) trials_end(trials);
}
