// TestCase runners, assertion libraries and benchmark libraries, as a client drives them. The body of a file
// only declares its tests; the client then runs those that it wants. All that changes in an episode, the list
// of tests included, is undone with it.
#pragma once
#include "run/interp/client.h"

typedef struct Runner Runner;

typedef enum { DECLARED_TEST, DECLARED_BENCHMARK } TestKind;

typedef struct {
  const char *name;  // As written, so the rows of an `.each` table share one. May be empty.
  const char *suite; // The names of the suites around it, joined by " > ". May be empty.
  Place place;       // The call that declares it.
  TestKind kind;
} TestCase;

typedef enum {
  TEST_FINISHED,
  TEST_SKIPPED, // It, or a hook, said so while it ran.
  TEST_THREW,
  TEST_STALLED, // It waits for a callback that nothing modelled will make.
  TEST_STOPPED, // By a budget.
} TestOutcome;

// Call during start-up. It changes nothing that the program can see.
Runner *runner_open(Vm *vm);
// Gives a unit the runners' globals and modules. Call it, before the unit runs, for every file of the
// clients, their helpers included.
void runner_admit(Runner *runner, uint32_t unit);

// Call before running a file that holds tests: the hooks at its top level then apply to its own tests only.
// Hooks that are declared before the first such call, as in setup files, apply to all.
void runner_begin_file(Runner *runner);
// Takes the hooks that a setup file exports, as Mocha's do.
void runner_take_hooks(Runner *runner, Value exports);

// Takes the tests that a file exports, as for nodeunit and Mocha's `exports` interface.
void runner_take_tests(Runner *runner, Value exports);

// In order of declaration, without those that are skipped or have no body. Running one may add benchmarks.
uint32_t runner_count(const Runner *runner);
const TestCase *runner_test(const Runner *runner, uint32_t index);

// Runs a test with its hooks and subtests, and the event loop for as long as they wait. A suite's `before`
// hooks run unless their effects are still there, and its `after` hooks follow its last test. A benchmark's
// body runs `rounds` times, or until the budget winds down. The caller grants that budget, and nothing is
// unwinding afterwards.
TestOutcome runner_run(Runner *runner, uint32_t index, uint32_t rounds);
