#include "clients/real.h"

#include "run/episode/trials.h"

// Budgets, in ticks. docs/clients.md states them.
typedef struct {
  uint64_t all; // For all the files of the kind, in one group.
  uint64_t one; // For a test, or the body of a file that was not named.
} Budget;

static const Budget BUDGETS[] = {[CLIENT_NAMED] = {60000000, 3000000},
                                 [CLIENT_BENCHMARK] = {3000000, 300000},
                                 [CLIENT_SETUP] = {1000000, 500000},
                                 [CLIENT_TEST] = {40000000, 300000},
                                 [CLIENT_EXAMPLE] = {1000000, 300000}};
static const ClientKind ORDER[] = {CLIENT_NAMED, CLIENT_SETUP, CLIENT_BENCHMARK, CLIENT_TEST, CLIENT_EXAMPLE};

// Most files need far less than an even share of what is left, so each may take several.
enum { SHARES = 2 };
// Each shard loads the suite's helpers and libraries for itself.
enum { MOST_TEST_SHARDS = 8 };
// A shard cannot use what another leaves of the budget, so it gets more than its part.
static const double SHARD_SLACK = 1.25;

typedef struct {
  Arena *arena;
  Vm *vm;
  Trials *trials;
  ClientKind kind;
  uint64_t end; // The tick at which it is spent.
} Round;

static uint64_t ticks_left(const Round *round) {
  uint64_t now = run_work(round->vm).ticks;
  return now < round->end ? round->end - now : 0;
}

// A trial that is stopped shows little, so the last to begin still gets all that one may have.
static uint64_t ticks_for_one(const Round *round) { return ticks_left(round) ? BUDGETS[round->kind].one : 0; }

// Runs the file, and its tests while its share lasts. Gives the rest.
static Tests run_file(const Round *round, uint32_t unit, uint32_t files_left) {
  uint64_t share = ticks_left(round) * SHARES / (files_left + SHARES - 1);
  uint64_t end = run_work(round->vm).ticks + share;
  bool is_named = round->kind == CLIENT_NAMED;
  Tests tests = trials_run_file(round->trials, unit, is_named ? share : ticks_for_one(round));
  while (tests.first < tests.end && run_work(round->vm).ticks < end)
    trials_run_test(round->trials, unit, tests.first++, ticks_for_one(round));
  return tests;
}

static void run_round(const Round *round, IdVec files) {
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
static IdVec files_of(Arena *arena, const Program *program, ClientKind kind) {
  IdVec files = {0};
  if (program_is_thorough(program) && kind != CLIENT_NAMED) return files;
  for (uint32_t i = 0; i < program->unit_count; i++) {
    if (program->units[i].client == kind) vec_push(arena, &files, i);
  }
  return files;
}

static uint64_t operations_of(const Program *program, IdVec files) {
  uint64_t operations = 0;
  for (uint32_t i = 0; i < files.count; i++) {
    const IrModule *ir = program->units[files.items[i]].ir;
    for (uint32_t j = 0; ir && j < ir->functions.count; j++)
      operations += operations_in(&ir->functions.items[j]);
  }
  return operations;
}

// A large suite, whose files are dealt into shards.
typedef struct {
  const Program *program;
  uint64_t operations;
  uint32_t file_count;
  uint32_t most_trials; // Of one shard.
  IdVec files[MOST_SHARDS];
} Suite;

// As in a runner's worker, the set-up files come first. Only the first realm counts those.
static void play_tests(void *context, uint32_t shard, Vm *vm, const Explorer *replica) {
  (void)replica;
  const Suite *suite = context;
  Arena arena = {0};
  Trials *trials = trials_begin(&arena, vm);
  run_round(&(Round){&arena, vm, trials, CLIENT_SETUP, run_work(vm).ticks + BUDGETS[CLIENT_SETUP].all},
            files_of(&arena, suite->program, CLIENT_SETUP));
  trials_begin_log(trials, suite->most_trials);
  IdVec files = suite->files[shard];
  // A short file may declare many tests from its data.
  double part = fmax((double)operations_of(suite->program, files) / (double)suite->operations,
                     (double)files.count / suite->file_count);
  uint64_t ticks = (uint64_t)((double)BUDGETS[CLIENT_TEST].all * part * SHARD_SLACK);
  run_round(&(Round){&arena, vm, trials, CLIENT_TEST, run_work(vm).ticks + ticks}, files);
  trials_end(trials);
  arena_free(&arena);
}

// False if the suite is too small for that.
static bool run_in_shards(const Round *round, const Program *program, IdVec files, Crew *crew) {
  Suite suite = {.program = program, .operations = operations_of(program, files), .file_count = files.count};
  uint32_t count = crew_count_shards(crew, suite.operations);
  while (count > MOST_TEST_SHARDS || count > files.count) count /= 2;
  if (count < 2) return false;
  suite.most_trials = trials_left(round->trials) / count;
  for (uint32_t i = 0; i < files.count; i++) {
    if (!program->units[files.items[i]].ir) continue;
    uint32_t shard = shard_of(run_module_body(round->vm, files.items[i])->seed, count);
    vec_push(round->arena, &suite.files[shard], files.items[i]);
  }
  crew_play(crew, (Shards){count, &suite, play_tests, NULL});
  return true;
}

void real_clients_run(Arena *arena, Vm *vm, const Program *program, Crew *crew) {
  Trials *trials = NULL;
  for (const ClientKind *kind = ORDER; kind < ORDER + COUNT_OF(ORDER); kind++) {
    IdVec files = files_of(arena, program, *kind);
    if (files.count == 0) continue;
    if (!trials) trials = trials_begin(arena, vm);
    Round round = {arena, vm, trials, *kind, run_work(vm).ticks + BUDGETS[*kind].all};
    if (*kind != CLIENT_TEST || !run_in_shards(&round, program, files, crew)) run_round(&round, files);
  }
  if (trials) trials_end(trials);
}
