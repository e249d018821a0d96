// The policy for real clients. Their input is real, so nothing is forced, and code runs to its end unless it
// follows unknowns or spends the trial's budget.
#include "run/policy/trial.h"
#include "run/interp/jobs.h"

static bool cut(Vm *vm) {
  record_limit(vm->heap.recorder, "steps of a trial");
  path_of(vm)->is_inexact = true;
  return true;
}

static void cut_off(Vm *vm, const char *limit) {
  (void)limit;
  cut(vm);
}

static bool is_winding_down(Vm *vm) { return vm->ticks > path_of(vm)->wind_down_at; }

// Whether a share of what was left at that tick has since gone by without showing anything new.
static bool is_stale(Vm *vm, uint64_t since) {
  if (policy_of(vm)->last_discovery > since) since = policy_of(vm)->last_discovery;
  uint64_t left = since < path_of(vm)->wind_down_at ? path_of(vm)->wind_down_at - since : 0;
  return vm->ticks - since > left / PATIENCE_SHARE + LEAST_PATIENCE;
}

static bool ends_loop(Vm *vm, Loop *loop) {
  if (!vm_tick(vm, 1)) return false;
  uint32_t rounds = loop->rounds++;
  loop->round_decisions = (uint32_t)vm->decisions;
  bool is_guesswork = !loop->is_bounded && vm->decisions - loop->entry_decisions >= rounds;
  if (rounds >= TRIAL_ROUNDS_WITH_DECISIONS && is_guesswork) return cut(vm);
  if (rounds < UNCUT_ROUNDS) return false;
  // A client's loop gives way to what follows it. Ending one of the product's leaves objects half made, so
  // that waits until it seems to have no end.
  if (!vm->frame || !vm->frame->code->unit->client)
    return vm->ticks - loop->entry_tick > ENDLESS_TICKS &&
           vm->ticks - policy_of(vm)->last_discovery > ENDLESS_TICKS && cut(vm);
  return (is_winding_down(vm) || is_stale(vm, loop->entry_tick)) && cut(vm);
}

static bool ends_recursion(Vm *vm, const Frame *call) {
  const Code *code = call->code;
  bool is_guesswork = code->active >= STARTUP_RECURSION_WITH_DECISIONS &&
                      vm->decisions - code->entry_decisions >= code->active;
  return is_guesswork && cut(vm);
}

static bool ends_job(Vm *vm, const Job *job) {
  if (!job) return is_winding_down(vm);
  const Timer *timer = job_timer(job);
  return timer && job->depth > (timer->repeats ? TRIAL_INTERVAL_ROUNDS : STARTUP_TIMER_ROUNDS);
}

// A module that fails must not hide those that import it.
static void run_module(Vm *vm, Module *module) {
  module_evaluate(vm, module);
  if (vm_recover(vm)) cut(vm);
}

static bool has_guessed(Vm *vm) {
  return vm_in_episode(vm) && policy_of(vm)->unknown_tests > path_of(vm)->earlier_tests;
}

// An error that nothing catches ends a test. A module's body may have much more to show, and is assumed to
// work, so there it comes from a gap in the model.
static bool passes_error(Vm *vm, ErrorKind kind) {
  // The same goes for a test that stumbles over what it wants to check, as in `result.error.message`, and for
  // one that has guessed at an unknown: tests pass, so the guess was wrong.
  if (kind == ERROR_FAILED && vm->frame && !error_would_be_caught(vm, false) &&
      (vm->frame->code->unit->client || has_guessed(vm)))
    return true;
  if (error_would_be_caught(vm, true)) return false;
  return kind == ERROR_REFUSED || (!vm_in_episode(vm) && cut(vm));
}

static bool branch(Vm *vm, const Frame *frame, const Instr *jump, bool is_taken) {
  const Code *code = frame->code;
  uint32_t chosen = is_taken ? jump->a : frame->pc + 1, other = is_taken ? frame->pc + 1 : jump->a;
  bool fails_check = code->must_throw[chosen] && !code->must_throw[other];
  return fails_check && !error_would_be_caught(vm, true) && !vm_in_episode(vm)
             ? policy_forcing.branch(vm, frame, jump, is_taken)
             : is_taken;
}

Hooks trial_hooks(Hooks usual) {
  usual.forcing.branch = branch;
  usual.forcing.passes_error = passes_error;
  usual.forcing.call_before_throw = call_unchecked;
  usual.budgets.run_module = run_module;
  usual.budgets.ends_loop = ends_loop;
  usual.budgets.ends_recursion = ends_recursion;
  usual.budgets.ends_job = ends_job;
  usual.budgets.cut_off = cut_off;
  return usual;
}

void trial_grant(Vm *vm, uint64_t ticks) {
  Path *path = path_of(vm);
  uint64_t limit = ticks + ticks / 2;
  path->earlier_tests = policy_of(vm)->unknown_tests;
  path->wind_down_at = vm->ticks + ticks;
  path->stop_at = vm->ticks + limit;
  path->stop_instruction = vm->instructions + limit * TRIAL_INSTRUCTIONS_PER_TICK;
  path->stop_bytes = vm_in_episode(vm) ? MAX_HEAP_BYTES : MAX_BYTES_WITH_CLIENTS;
  path->stop_histories = MAX_HISTORY_STEPS;
  policy_of(vm)->last_discovery = vm->ticks;
}
