// The interpreter's hooks, and the state behind them. It knows nothing of what a client calls, or why.
#pragma once
#include "run/interp/machine.h"
#include "run/policy/limits.h"

// What belongs to one path: start-up, or one episode.
typedef struct {
  uint64_t salt; // Makes the same unknown fall differently on another path.
  Table fresh_seeds;
  Table meanings;    // From an invented name to the key that it was taken for.
  float credibility; // 1 until something is forced or passed over. Change it by path_set_credibility.

  uint64_t wind_down_at, stop_at; // In ticks.
  uint64_t stop_instruction;
  size_t stop_bytes, stop_histories;

  uint32_t sample_rounds; // After which a long loop was cut; else 0.

  uint64_t jump_decisions; // For examples: Vm.decisions at the last conditional jump.
  uint64_t earlier_tests;  // For a trial: `unknown_tests` when it began.
  uint32_t passed_errors;
  uint32_t forcings_left;
  bool is_lenient;         // Errors are passed over rather than thrown.
  bool is_rerun;           // It runs a module's body again.
  bool runs_examples;      // Those of a README, at the end of start-up.
  bool varies_environment; // Else what may be missing from the environment is missing.
  bool is_inexact;         // Something was cut or passed over, so values may be wrong.
  bool runs_long;          // In an episode: a loop with known bounds runs to its end.
  bool has_long_loop;
  bool cut_bounded_loop; // Such a loop was cut.
} Path;

typedef struct Detour Detour;

typedef struct {
  Vm vm; // First, so that a hook finds the rest from it.
  Path path;
  const uint64_t *discoveries;                // The recorder's count,
  uint64_t known_discoveries, last_discovery; // as last seen, and the tick at which it grew.
  uint64_t unknown_tests;                     // Decisions, and tests of the environment.
  bool *met_unknowns;                         // By unit: its body, or what that called, made such a test.
  uint8_t *arms;                              // By instruction; see forcing.c.
  uint32_t *long_loop_ticks;                  // By function: what its long loops have been given.
  uint32_t loops;                             // In the program.
  size_t data_bytes, data_histories;          // What JSON modules have taken.
  Cutoff cutoff;                              // The first, of start-up or of an episode that runs long.
  Detour *detour;                             // In a run for pins.
  Table executions;                           // For paths.c, by instruction and step.
} Policy;

static inline Policy *policy_of(Vm *vm) { return (Policy *)vm; }
static inline Path *path_of(Vm *vm) { return &policy_of(vm)->path; }

// policy.c: a realm with the program loaded but not run.
void policy_init(Policy *policy, const Program *program, Library library);
void path_set_credibility(Vm *vm, float credibility);

// coins.c
extern const Coins policy_coins;
bool coin_flip(Vm *vm, uint64_t seed, double probability);
// The same, unless where the test under way leads says more.
bool coin_flip_biased(Vm *vm, uint64_t seed, double probability);
uint32_t coin_choose(Vm *vm, uint64_t seed, uint32_t count);

// keys.c
Key guess_key(Vm *vm, Object *object, Key unknown, bool is_store);
Key guess_meaning(Vm *vm, const Object *object, Key key, bool is_store);
void guess_options(Vm *vm, Object *target, Unknown *source);

// forcing.c
extern const Forcing policy_forcing;
// Marks the arms that are worth forcing. Between rounds only.
void forcing_find_arms(Vm *vm);
// Where the jump would lead, if it has only ever gone the other way; else NONE.
uint32_t forcing_untaken_arm(Vm *vm, const Code *code, uint32_t pc);

// paths.c
Value trace_paths(Vm *vm, const Frame *frame, const Instr *instr, Value result);

// cuts.c
// For each conditional jump of a README's examples: counts it in its loop, if a coin has decided whether that
// ends.
void note_guessed_exit(Vm *vm, const Instr *jump);
// For a loop of start-up that is cut because it shows nothing new.
void note_stale_loop(Vm *vm, const Loop *loop);

// budget.c
extern const Budgets policy_budgets;
// The ticks that all the module bodies share.
uint64_t budget_of_startup(Vm *vm);
// Starts a stretch of a path that winds down after `ticks`.
void budget_grant(Vm *vm, uint64_t ticks);
