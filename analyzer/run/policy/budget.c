// When loops, recursion, chains of jobs and whole paths end.
#include "run/interp/jobs.h"
#include "run/policy/guesses.h"
#include "run/policy/policy.h"

// A module that uses up a limit must leave something to those that follow, though not without end.
static size_t limit_with_spare(size_t used, size_t limit) {
  size_t wanted = used + limit / SPARE_SHARE;
  return wanted < limit ? limit : wanted < 2 * limit ? wanted : 2 * limit;
}

uint64_t budget_of_startup(Vm *vm) {
  return (STARTUP_TICKS + (uint64_t)policy_of(vm)->loops * STARTUP_TICKS_PER_LOOP) *
         (program_is_thorough(vm->program) ? THOROUGH_TICKS_FACTOR : 1);
}

// An episode copies what it changes of start-up's objects, and a rerun makes them again.
static size_t bytes_for_path(Vm *vm) {
  if (program_is_thorough(vm->program)) return (size_t)MAX_HEAP_BYTES * THOROUGH_BYTES_FACTOR;
  if (!vm_is_made_up(vm) || path_of(vm)->is_rerun) return MAX_HEAP_BYTES;
  return (size_t)fmin((double)(MAX_EPISODE_BYTES + vm->heap.lasting.size), MAX_HEAP_BYTES);
}

void budget_grant(Vm *vm, uint64_t ticks) {
  uint64_t limit =
      ticks + (vm_in_episode(vm) ? ticks * (STOP_FACTOR - 1) : STARTUP_TICKS_PER_MODULE) + LEAST_GRACE;
  path_of(vm)->wind_down_at = vm->ticks + ticks;
  path_of(vm)->stop_at = vm->ticks + limit;
  path_of(vm)->stop_instruction = vm->instructions + limit * INSTRUCTIONS_PER_TICK;
  size_t bytes = bytes_for_path(vm);
  if (!vm_in_episode(vm))
    bytes += (size_t)fmin((double)policy_of(vm)->loops * STARTUP_BYTES_PER_LOOP, MAX_EXTRA_BYTES);
  path_of(vm)->stop_bytes =
      vm_in_episode(vm) ? bytes : limit_with_spare(vm->heap.arena->size, bytes + policy_of(vm)->data_bytes);
  size_t histories = vm->heap.facts->steps.count;
  path_of(vm)->stop_histories = vm_in_episode(vm)
                                    ? histories + MAX_CALL_HISTORY_STEPS
                                    : limit_with_spare(histories, MAX_HISTORY_STEPS + vm->instruction_count +
                                                                      policy_of(vm)->data_histories);
}

// Where the user's code is waiting for the running call. NULL while a dependency sets itself up.
static const Frame *reported_frame(const Vm *vm) {
  const Frame *frame = vm->frame;
  while (frame && frame->callee && !frame->code->unit->is_reported) frame = frame->caller;
  return frame && frame->code->unit->is_reported ? frame : NULL;
}

static void note_cutoff(Vm *vm, const char *limit) {
  record_limit(vm->heap.recorder, limit);
  path_of(vm)->is_inexact = true;
  if (policy_of(vm)->cutoff.limit || (vm_in_episode(vm) && !path_of(vm)->runs_long)) return;
  const Frame *frame = reported_frame(vm);
  if (!vm->frame) policy_of(vm)->cutoff = (Cutoff){limit, NOWHERE};
  if (frame)
    policy_of(vm)->cutoff =
        (Cutoff){limit, program_locate(vm, frame->code->first_instruction + frame->pc).place};
}

static void stop(Vm *vm, const char *limit) {
  if (!vm->is_stopped) note_cutoff(vm, limit);
  vm->unwinding = vm->is_stopped = path_of(vm)->is_inexact = true;
}

static bool tick(Vm *vm, uint32_t steps) {
  if (vm->unwinding) return false;
  vm->ticks += steps;
  if (policy_of(vm)->known_discoveries != *policy_of(vm)->discoveries) {
    policy_of(vm)->known_discoveries = *policy_of(vm)->discoveries;
    policy_of(vm)->last_discovery = vm->ticks;
    if (vm->heap.facts->steps.count > path_of(vm)->stop_histories) stop(vm, "object histories");
  }
  if (vm->ticks > path_of(vm)->stop_at) {
    // What was refused was not done, and must not be charged to the modules that follow.
    vm->ticks -= steps - (steps > 0);
    stop(vm, "steps on one path");
  }
  if (vm->instructions > path_of(vm)->stop_instruction) stop(vm, "instructions on one path");
  if (vm->heap.arena->size > path_of(vm)->stop_bytes) stop(vm, "memory");
  if (program_is_cancelled(vm->program)) stop(vm, "cancellation");
  return !vm->unwinding;
}

static bool cut_off(Vm *vm, const char *limit) {
  note_cutoff(vm, limit);
  return true;
}

// For work whose length was only guessed, of which a real run may do no more than this.
static bool cut(Vm *vm, const char *limit) {
  record_limit(vm->heap.recorder, limit);
  path_of(vm)->is_inexact = true;
  return true;
}

static bool is_winding_down(Vm *vm) { return vm->ticks > path_of(vm)->wind_down_at; }

// Whether start-up has gone on for long, since that tick, without showing anything new.
static bool is_stale(Vm *vm, uint64_t since) {
  if (program_is_thorough(vm->program)) return false;
  if (policy_of(vm)->last_discovery > since) since = policy_of(vm)->last_discovery;
  uint64_t left = since < path_of(vm)->wind_down_at ? path_of(vm)->wind_down_at - since : 0;
  return vm->ticks - since > (left < STARTUP_TICKS ? left : STARTUP_TICKS) / PATIENCE_SHARE + LEAST_PATIENCE;
}

// A loop with many rounds to go, or one over what such a loop built.
static bool is_long(Vm *vm, const Loop *loop) {
  if (!loop->is_bounded || !vm->frame ||
      policy_of(vm)->long_loop_ticks[vm->frame->code->function] > LONG_LOOP_TICKS_PER_FUNCTION)
    return false;
  return loop->rounds + loop->remaining >= LONG_LOOP_ROUNDS ||
         (path_of(vm)->has_long_loop && loop->rounds > ROUNDS_WITH_DECISIONS);
}

// A long loop is paid for apart from its call, so that the code after it still runs. What it has done by the
// time it is cut is a fair sample, provided that no later loop goes further.
static bool ends_long_loop(Vm *vm, Loop *loop, uint32_t rounds) {
  Path *path = path_of(vm);
  uint64_t ticks = vm->ticks - loop->entry_tick, unpaid = ticks - loop->paid_ticks;
  uint32_t *given = &policy_of(vm)->long_loop_ticks[vm->frame->code->function];
  loop->paid_ticks = (uint32_t)ticks;
  *given += (uint32_t)unpaid;
  path->has_long_loop = true;
  path->wind_down_at += unpaid;
  path->stop_at += unpaid;
  path->stop_instruction += unpaid * INSTRUCTIONS_PER_TICK;
  if (ticks < LONG_LOOP_TICKS && (path->sample_rounds == 0 || rounds < path->sample_rounds)) return false;
  if (rounds < ROUNDS_WITH_DECISIONS) path_set_credibility(vm, fminf(path->credibility, AFTER_CUT));
  path->sample_rounds = rounds;
  path->cut_bounded_loop = true;
  return cut(vm, "loop rounds");
}

static bool ends_startup_loop(Vm *vm, const Loop *loop, uint32_t rounds, uint64_t decisions) {
  if (rounds > 0 && is_winding_down(vm)) return cut_off(vm, "start-up steps");
  if (loop->is_bounded && program_is_thorough(vm->program)) return false;
  bool is_guesswork = (rounds >= STARTUP_ROUNDS_WITH_DECISIONS && decisions >= rounds) ||
                      (!loop->is_bounded && loop->guessed_exits >= EXAMPLE_GUESSED_EXITS &&
                       2 * loop->guessed_exits >= rounds);
  if (rounds < UNCUT_ROUNDS || !(is_guesswork || is_stale(vm, loop->entry_tick))) return false;
  if (!is_guesswork) note_stale_loop(vm, loop);
  return cut(vm, "loop rounds");
}

static bool ends_loop(Vm *vm, Loop *loop) {
  if (!tick(vm, 1)) return false;
  uint32_t rounds = loop->rounds++;
  loop->round_decisions = (uint32_t)vm->decisions;
  uint64_t decisions = vm->decisions - loop->entry_decisions;
  if (!vm_in_episode(vm)) return ends_startup_loop(vm, loop, rounds, decisions);
  bool is_guesswork = !loop->is_bounded && decisions * 2 >= rounds;
  if (!is_guesswork && path_of(vm)->runs_long) return is_winding_down(vm) && cut_off(vm, "episode steps");
  if (rounds > 0 && is_long(vm, loop)) return ends_long_loop(vm, loop, rounds);
  if (rounds == 0 ||
      (!is_winding_down(vm) && rounds < (is_guesswork ? ROUNDS_WITH_DECISIONS : ROUNDS_WITHOUT_DECISIONS)))
    return false;
  path_of(vm)->cut_bounded_loop |= !is_guesswork && rounds >= ROUNDS_WITH_DECISIONS;
  // A whole run has no other episodes to outweigh it.
  if (loop->is_bounded || path_of(vm)->is_rerun)
    path_set_credibility(vm, fminf(path_of(vm)->credibility, AFTER_CUT));
  return cut(vm, is_winding_down(vm) ? "episode steps" : "loop rounds");
}

static bool ends_recursion(Vm *vm, const Frame *call) {
  const Code *code = call->code;
  if (code->active == 0) return false;
  bool has_decided = vm->decisions - code->entry_decisions >= code->active;
  if (!vm_in_episode(vm)) {
    bool is_guesswork = has_decided && code->active >= STARTUP_RECURSION_WITH_DECISIONS;
    if (is_winding_down(vm)) return cut_off(vm, "recursion");
    return (is_guesswork || (code->active > 1 && is_stale(vm, 0))) && cut(vm, "recursion");
  }
  // A base class's constructor runs within itself whenever one object makes another, and must do its work.
  bool is_building = is_object(call->self) && (as_object(call->self)->flags & OBJECT_CONSTRUCTING) &&
                     as_object(call->self)->property_count == 0;
  if (is_building && code->active < RECURSION_WITH_DECISIONS) return false;
  if (!has_decided && path_of(vm)->runs_long) return is_winding_down(vm) && cut_off(vm, "recursion");
  path_of(vm)->cut_bounded_loop |= !has_decided && code->active >= RECURSION_WITHOUT_DECISIONS;
  uint32_t deepest = has_decided ? RECURSION_WITH_DECISIONS : RECURSION_WITHOUT_DECISIONS;
  return (is_winding_down(vm) || code->active >= deepest) && cut(vm, "recursion");
}

// A chain of jobs is a loop by other means, and has budgets like one.
static bool is_chain_too_long(Vm *vm, const Job *job) {
  uint64_t since = vm->event_loop.entry_tick;
  const Timer *timer = job_timer(job);
  if (!timer || timer->delay == 0) {
    if (job->is_resumption || path_of(vm)->runs_long) return false;
    return vm_in_episode(vm) ? job->depth > EPISODE_JOB_ROUNDS
                             : job->depth > UNCUT_ROUNDS && is_stale(vm, since);
  }
  if (path_of(vm)->runs_long || (!vm_in_episode(vm) && program_is_thorough(vm->program)))
    return job->depth > THOROUGH_TIMER_ROUNDS;
  if (vm_in_episode(vm)) return job->depth > EPISODE_TIMER_ROUNDS;
  if (job->depth <= UNCUT_ROUNDS) return timer->repeats && job->depth > 2 && is_stale(vm, since);
  return job->depth > STARTUP_TIMER_ROUNDS || is_stale(vm, since) ||
         clock_now(vm) - vm->event_loop.entry_time > STARTUP_TIMER_MILLISECONDS;
}

static bool ends_job(Vm *vm, const Job *job) {
  if (!job) return is_winding_down(vm);
  bool ends = is_chain_too_long(vm, job);
  path_of(vm)->cut_bounded_loop |= ends;
  return ends;
}

static uint64_t ticks_until(const Vm *vm, uint64_t end) { return vm->ticks < end ? end - vm->ticks : 0; }

// Once a module has spent the budget, those that follow share a reserve, so that their loops still show as
// hot.
static uint64_t startup_ticks_left(Vm *vm) {
  uint64_t left = ticks_until(vm, budget_of_startup(vm)),
           share = ticks_until(vm, 2 * budget_of_startup(vm)) / RESERVE_SHARE;
  return left > share ? left : share;
}

// Imported data has a budget of its own, so that the code which follows has all of its usual one.
static void load_data(Vm *vm, Module *module) {
  Policy *policy = policy_of(vm);
  Path outer = policy->path;
  uint64_t ticks = vm->ticks;
  size_t bytes = vm->heap.arena->size, histories = vm->heap.facts->steps.count;
  budget_grant(vm, STARTUP_TICKS);
  policy->path.stop_bytes = bytes + MAX_HEAP_BYTES - policy->data_bytes;
  policy->path.stop_histories = histories + MAX_DATA_HISTORY_STEPS - policy->data_histories;
  module_evaluate(vm, module);
  if (vm_recover(vm)) module->record = NULL; // Its value is then unknown.
  bytes = (size_t)fmin((double)(vm->heap.arena->size - bytes), (double)(MAX_HEAP_BYTES - policy->data_bytes));
  histories = (size_t)fmin((double)(vm->heap.facts->steps.count - histories),
                           (double)(MAX_DATA_HISTORY_STEPS - policy->data_histories));
  policy->data_bytes += bytes;
  policy->data_histories += histories;
  outer.stop_bytes += bytes;
  outer.stop_histories += histories;
  policy->path = outer;
  vm->ticks = ticks;
  if (policy->last_discovery > ticks) policy->last_discovery = ticks;
}

static void run_module(Vm *vm, Module *module) {
  Policy *policy = policy_of(vm);
  if (!module->ir) {
    load_data(vm, module);
    return;
  }
  budget_grant(vm, startup_ticks_left(vm) + STARTUP_TICKS_PER_MODULE);
  uint64_t tests = policy->unknown_tests;
  module_evaluate(vm, module);
  policy->met_unknowns[module - vm->modules] = policy->unknown_tests != tests;
  // Its tests are not its importer's.
  policy->unknown_tests = tests;
  // A module that fails must not hide those that import it.
  vm_recover(vm);
  uint64_t left = ticks_until(vm, policy->path.wind_down_at);
  budget_grant(vm, left > STARTUP_TICKS_PER_MODULE ? left : STARTUP_TICKS_PER_MODULE);
}

const Budgets policy_budgets = {tick, run_module, ends_loop, ends_recursion, ends_job, note_cutoff};
