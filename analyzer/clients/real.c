#include "clients/real.h"

#include "run/episode/trials.h"

// Budgets, in ticks. docs/clients.md states them.
typedef struct {
  ClientKind kind;
  uint64_t all; // For all the files of the kind, in one group.
  uint64_t one; // For a test, or the body of a file that was not named.
} Budget;

static const Budget BUDGETS[] = {{CLIENT_NAMED, 60000000, 3000000},
                                 {CLIENT_SETUP, 1000000, 500000},
                                 {CLIENT_BENCHMARK, 3000000, 300000},
                                 {CLIENT_TEST, 40000000, 300000},
                                 {CLIENT_EXAMPLE, 1000000, 300000}};

// Most files need far less than an even share of what is left, so each may take several.
enum { SHARES = 2 };

typedef struct {
  Arena *arena;
  Vm *vm;
  Trials *trials;
  const Budget *budget;
  uint64_t end; // The tick at which it is spent.
} Round;

static uint64_t ticks_left(const Round *round) {
  uint64_t now = run_work(round->vm).ticks;
  return now < round->end ? round->end - now : 0;
}

// A trial that is stopped shows little, so the last to begin still gets all that one may have.
static uint64_t ticks_for_one(const Round *round) { return ticks_left(round) ? round->budget->one : 0; }

// Runs the file, and its tests while its share lasts. Gives the rest.
static Tests run_file(const Round *round, uint32_t unit, uint32_t files_left) {
  uint64_t share = ticks_left(round) * SHARES / (files_left + SHARES - 1);
  uint64_t end = run_work(round->vm).ticks + share;
  bool is_named = round->budget->kind == CLIENT_NAMED;
  Tests tests = trials_run_file(round->trials, unit, is_named ? share : ticks_for_one(round));
  while (tests.first < tests.end && run_work(round->vm).ticks < end)
    trials_run_test(round->trials, unit, tests.first++, ticks_for_one(round));
  return tests;
}

static void run_round(const Round *round, const Program *program) {
  IdVec files = {0};
  for (uint32_t i = 0; i < program->unit_count; i++) {
    if (program->units[i].client == round->budget->kind) vec_push(round->arena, &files, i);
  }
  Tests *waiting = ARENA_ARRAY(round->arena, Tests, files.count);
  for (uint32_t i = 0; i < files.count; i++) waiting[i] = run_file(round, files.items[i], files.count - i);
  // What is left goes to the files in turn.
  for (bool has_more = true; has_more;) {
    has_more = false;
    for (uint32_t i = 0; i < files.count; i++) {
      if (waiting[i].first == waiting[i].end) continue;
      trials_run_test(round->trials, files.items[i], waiting[i].first++, ticks_for_one(round));
      has_more = true;
    }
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
    run_round(&(Round){arena, vm, trials, budget, run_work(vm).ticks + budget->all}, program);
  }
  if (trials) trials_end(trials);
}
