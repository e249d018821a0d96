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

// Most named files need far less than an even share of what is left, so each may take several.
enum { SHARES = 2 };

typedef struct {
  uint32_t unit;
  Tests tests; // That have yet to run.
} Declared;

// The clients of one kind.
typedef struct {
  ClientKind kind;
  uint64_t ticks; // That are left.
  Vec(Declared) files;
} Clients;

struct Suite {
  Vm *vm;
  Trials *trials;
  Clients clients;
  uint64_t operations;
};

// A trial that is stopped shows little, so the last to begin still gets all that one may have.
static uint64_t ticks_for_one(const Clients *clients) {
  return clients->ticks ? BUDGETS[clients->kind].one : 0;
}

static void charge(Clients *clients, const Vm *vm, Work before) {
  uint64_t spent = run_work(vm).ticks - before.ticks;
  clients->ticks -= spent < clients->ticks ? spent : clients->ticks;
}

static Clients run_files(Arena *arena, const Suite *suite, ClientKind kind, IdVec files) {
  Clients clients = {.kind = kind, .ticks = BUDGETS[kind].all};
  for (uint32_t i = 0; i < files.count; i++) {
    uint64_t share = clients.ticks * SHARES / (files.count - i + SHARES - 1);
    Work before = run_work(suite->vm);
    Tests tests = trials_run_file(suite->trials, files.items[i],
                                  kind == CLIENT_NAMED ? share : ticks_for_one(&clients));
    charge(&clients, suite->vm, before);
    if (tests.first < tests.end) vec_push(arena, &clients.files, (Declared){files.items[i], tests});
  }
  return clients;
}

// Runs those of the file's tests that are in the shard, until one has ended beyond its share.
static void run_share(const Suite *suite, Clients *clients, Declared *file, uint32_t shard, uint32_t shards) {
  uint64_t end = run_work(suite->vm).ticks + clients->ticks / clients->files.count;
  for (; file->tests.first < file->tests.end && run_work(suite->vm).ticks <= end; file->tests.first++) {
    if (file->tests.first % shards != shard) continue;
    Work before = run_work(suite->vm);
    trials_run_test(suite->trials, file->unit, file->tests.first, ticks_for_one(clients));
    charge(clients, suite->vm, before);
  }
}

// The files take turns, each with an even share of what is left.
static void run_tests(const Suite *suite, Clients *clients, uint32_t shard, uint32_t shards) {
  while (clients->files.count > 0) {
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < clients->files.count; i++) {
      Declared file = clients->files.items[i];
      run_share(suite, clients, &file, shard, shards);
      if (file.tests.first < file.tests.end) clients->files.items[waiting++] = file;
    }
    clients->files.count = waiting;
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

Suite *real_clients_begin(Arena *arena, Vm *vm, const Program *program) {
  Suite *suite = NULL;
  for (const ClientKind *kind = ORDER; kind < ORDER + COUNT_OF(ORDER); kind++) {
    IdVec files = files_of(arena, program, *kind);
    if (files.count == 0) continue;
    if (!suite) {
      suite = ARENA_NEW(arena, Suite);
      *suite = (Suite){.vm = vm, .trials = trials_begin(arena, vm)};
    }
    Clients clients = run_files(arena, suite, *kind, files);
    if (*kind == CLIENT_TEST) {
      suite->clients = clients;
      suite->operations = operations_of(program, files);
    } else {
      run_tests(suite, &clients, 0, 1);
    }
  }
  // Each sample learns from all that the tests have shown.
  if (suite && program->sampling) run_tests(suite, &suite->clients, 0, 1);
  if (suite) trials_pause(suite->trials);
  return suite;
}

static void play_tests(void *context, uint32_t shard, Realm replica) {
  const uint32_t *count = context;
  Suite *suite = replica.suite;
  suite->clients.ticks /= *count;
  trials_resume(suite->trials);
  trials_begin_log(suite->trials, *count);
  run_tests(suite, &suite->clients, shard, *count);
  trials_pause(suite->trials);
}

void real_clients_finish(Suite *suite, Crew *crew) {
  if (!suite || suite->clients.files.count == 0) return;
  uint32_t count = crew_count_shards(crew, suite->operations);
  if (count > 0) {
    crew_play(crew, (Shards){.count = count, .context = &count, .play = play_tests});
    return;
  }
  trials_resume(suite->trials);
  run_tests(suite, &suite->clients, 0, 1);
  trials_pause(suite->trials);
}
