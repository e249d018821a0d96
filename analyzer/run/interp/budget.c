// When loops, recursion and whole paths end.
#include "run/interp/machine.h"

static const float AFTER_CUT = 0.3F;
enum { STOP_FACTOR = 3, LEAST_GRACE = 200, SPARE_SHARE = 32 };

// A module that uses up a limit must leave something to those that follow, though not without end.
static size_t limit_with_spare(size_t used, size_t limit) {
  size_t wanted = used + limit / SPARE_SHARE;
  return wanted < limit ? limit : wanted < 2 * limit ? wanted : 2 * limit;
}

uint64_t budget_of_startup(const Vm *vm) {
  return (uint64_t)STARTUP_TICKS * (program_is_thorough(vm->program) ? THOROUGH_TICKS_FACTOR : 1);
}

void budget_grant(Vm *vm, uint64_t ticks) {
  uint64_t stop =
      ticks + (vm_in_episode(vm) ? ticks * (STOP_FACTOR - 1) : STARTUP_TICKS_PER_MODULE) + LEAST_GRACE;
  vm->path.wind_down_at = vm->ticks + ticks;
  vm->path.stop_at = vm->ticks + stop;
  vm->path.stop_instruction = vm->instructions + stop * INSTRUCTIONS_PER_TICK;
  size_t bytes = (size_t)MAX_HEAP_BYTES * (program_is_thorough(vm->program) ? THOROUGH_BYTES_FACTOR : 1);
  vm->path.stop_bytes = vm_in_episode(vm) ? bytes : limit_with_spare(vm->heap.arena->size, bytes);
  vm->path.stop_histories = limit_with_spare(vm->heap.facts->steps.count, MAX_HISTORY_STEPS);
}

// Where the user's code is waiting for the running call. NULL while a dependency sets itself up.
static const Frame *reported_frame(const Vm *vm) {
  const Frame *frame = vm->frame;
  while (frame && frame->callee && !frame->code->module->unit->is_reported) frame = frame->caller;
  return frame && frame->code->module->unit->is_reported ? frame : NULL;
}

void budget_cut_off(Vm *vm, const char *limit) {
  record_limit(&vm->heap.recorder, limit);
  vm->path.inexact = true;
  if (vm->cutoff.limit || (vm_in_episode(vm) && !vm->path.runs_long)) return;
  const Frame *frame = reported_frame(vm);
  if (!vm->frame) vm->cutoff = (Cutoff){limit, NOWHERE};
  if (frame)
    vm->cutoff = (Cutoff){limit, program_locate(vm, frame->code->first_instruction + frame->pc).place};
}

void budget_stop(Vm *vm, const char *limit) {
  if (!vm->path.stopped) budget_cut_off(vm, limit);
  vm->unwinding = vm->path.stopped = vm->path.inexact = true;
}

bool vm_tick(Vm *vm, uint32_t steps) {
  if (vm->unwinding) return false;
  vm->ticks += steps;
  if (vm->known_discoveries != vm->heap.recorder.discoveries) {
    vm->known_discoveries = vm->heap.recorder.discoveries;
    vm->last_discovery = vm->ticks;
    if (vm->heap.facts->steps.count > vm->path.stop_histories) budget_stop(vm, "object histories");
  }
  if (vm->ticks > vm->path.stop_at) {
    // What was refused was not done, and must not be charged to the modules that follow.
    vm->ticks -= steps - (steps > 0);
    budget_stop(vm, "steps on one path");
  }
  if (vm->instructions > vm->path.stop_instruction) budget_stop(vm, "instructions on one path");
  if (vm->heap.arena->size > vm->path.stop_bytes) budget_stop(vm, "memory");
  if (vm->program->cancelled && atomic_load_explicit(vm->program->cancelled, memory_order_relaxed)) {
    budget_stop(vm, "cancellation");
  }
  return !vm->unwinding;
}

static bool cut_off(Vm *vm, const char *limit) {
  budget_cut_off(vm, limit);
  return true;
}

// For work whose length was only guessed, of which a real run may do no more than this.
static bool cut(Vm *vm, const char *limit) {
  record_limit(&vm->heap.recorder, limit);
  vm->path.inexact = true;
  return true;
}

static bool is_winding_down(const Vm *vm) { return vm->ticks > vm->path.wind_down_at; }

bool budget_is_stale(const Vm *vm, uint64_t since) {
  if (program_is_thorough(vm->program)) return false;
  if (vm->last_discovery > since) since = vm->last_discovery;
  uint64_t left = since < vm->path.wind_down_at ? vm->path.wind_down_at - since : 0;
  return vm->ticks - since > left / PATIENCE_SHARE + LEAST_PATIENCE;
}

bool budget_ends_loop(Vm *vm, Loop *loop) {
  if (!vm_tick(vm, 1)) return false;
  uint32_t rounds = loop->rounds++;
  loop->round_decisions = (uint32_t)vm->path.decisions;
  uint64_t decisions = vm->path.decisions - loop->entry_decisions;
  if (!vm_in_episode(vm)) {
    if (rounds > 0 && is_winding_down(vm)) return cut_off(vm, "start-up steps");
    if (loop->is_bounded && program_is_thorough(vm->program)) return false;
    bool is_guesswork = rounds >= STARTUP_ROUNDS_WITH_DECISIONS && decisions >= rounds;
    return rounds >= UNCUT_ROUNDS && (is_guesswork || budget_is_stale(vm, loop->entry_tick)) &&
           cut(vm, "loop rounds");
  }
  bool is_guesswork = !loop->is_bounded && decisions * 2 >= rounds;
  if (!is_guesswork && vm->path.runs_long) return is_winding_down(vm) && cut_off(vm, "episode steps");
  if (rounds == 0 ||
      (!is_winding_down(vm) && rounds < (is_guesswork ? ROUNDS_WITH_DECISIONS : ROUNDS_WITHOUT_DECISIONS)))
    return false;
  vm->path.cut_bounded_loop |= !is_guesswork && rounds >= ROUNDS_WITH_DECISIONS;
  // A whole run has no other episodes to outweigh it.
  Recorder *recorder = &vm->heap.recorder;
  if (loop->is_bounded || recorder->is_another_run)
    recorder->credibility = fminf(recorder->credibility, AFTER_CUT);
  return cut(vm, is_winding_down(vm) ? "episode steps" : "loop rounds");
}

bool budget_ends_recursion(Vm *vm, const Frame *call) {
  const Code *code = call->code;
  if (code->active == 0) return false;
  bool has_decided = vm->path.decisions - code->entry_decisions >= code->active;
  if (!vm_in_episode(vm)) {
    bool is_guesswork = has_decided && code->active >= STARTUP_RECURSION_WITH_DECISIONS;
    if (is_winding_down(vm)) return cut_off(vm, "recursion");
    return (is_guesswork || (code->active > 1 && budget_is_stale(vm, 0))) && cut(vm, "recursion");
  }
  // A base class's constructor runs within itself whenever one object makes another, and must do its work.
  bool is_building = is_object(call->self) && (as_object(call->self)->flags & OBJECT_CONSTRUCTING) &&
                     as_object(call->self)->property_count == 0;
  if (is_building && code->active < RECURSION_WITH_DECISIONS) return false;
  if (!has_decided && vm->path.runs_long) return is_winding_down(vm) && cut_off(vm, "recursion");
  vm->path.cut_bounded_loop |= !has_decided && code->active >= RECURSION_WITHOUT_DECISIONS;
  uint32_t deepest = has_decided ? RECURSION_WITH_DECISIONS : RECURSION_WITHOUT_DECISIONS;
  return (is_winding_down(vm) || code->active >= deepest) && cut(vm, "recursion");
}
