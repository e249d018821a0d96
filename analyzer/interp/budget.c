// When loops, recursion and whole paths end.
#include "interp/machine.h"

static const float AFTER_CUT = 0.3F;
enum { STOP_FACTOR = 3, LEAST_GRACE = 200, SPARE_SHARE = 32 };

// A module that uses up a limit must leave something to those that follow, though not without end.
static size_t limit_with_spare(size_t used, size_t limit) {
  size_t wanted = used + limit / SPARE_SHARE;
  return wanted < limit ? limit : wanted < 2 * limit ? wanted : 2 * limit;
}

void budget_grant(Vm *vm, uint64_t ticks) {
  uint64_t stop =
      ticks + (vm_in_episode(vm) ? ticks * (STOP_FACTOR - 1) : STARTUP_TICKS_PER_MODULE) + LEAST_GRACE;
  vm->path.wind_down_at = vm->ticks + ticks;
  vm->path.stop_at = vm->ticks + stop;
  vm->path.stop_instruction = vm->instructions + stop * INSTRUCTIONS_PER_TICK;
  vm->path.stop_bytes =
      vm_in_episode(vm) ? MAX_HEAP_BYTES : limit_with_spare(vm->heap.arena->size, MAX_HEAP_BYTES);
  vm->path.stop_histories = limit_with_spare(vm->heap.facts->steps.count, MAX_HISTORY_STEPS);
}

void budget_stop(Vm *vm, const char *limit) {
  if (!vm->path.stopped) record_limit(&vm->heap.recorder, limit);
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

static bool cut(Vm *vm, const char *limit) {
  record_limit(&vm->heap.recorder, limit);
  vm->path.inexact = true;
  return true;
}

static bool is_winding_down(const Vm *vm) { return vm->ticks > vm->path.wind_down_at; }

// Whether initialisation has gone on for long, since `since`, without showing anything new.
static bool is_stale(const Vm *vm, uint64_t since) {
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
    if (rounds > 0 && is_winding_down(vm)) return cut(vm, "start-up steps");
    bool is_guesswork = rounds >= STARTUP_ROUNDS_WITH_DECISIONS && decisions >= rounds;
    return rounds >= UNCUT_ROUNDS && (is_guesswork || is_stale(vm, loop->entry_tick)) &&
           cut(vm, "loop rounds");
  }
  bool is_guesswork = !loop->is_bounded && decisions * 2 >= rounds;
  if (rounds == 0 ||
      (!is_winding_down(vm) && rounds < (is_guesswork ? ROUNDS_WITH_DECISIONS : ROUNDS_WITHOUT_DECISIONS)))
    return false;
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
    return (is_winding_down(vm) || is_guesswork || (code->active > 1 && is_stale(vm, 0))) &&
           cut(vm, "recursion");
  }
  // A base class's constructor runs within itself whenever one object makes another, and must do its work.
  bool is_building = is_object(call->self) && (as_object(call->self)->flags & OBJECT_CONSTRUCTING) &&
                     as_object(call->self)->property_count == 0;
  if (is_building && code->active < RECURSION_WITH_DECISIONS) return false;
  uint32_t deepest = has_decided ? RECURSION_WITH_DECISIONS : RECURSION_WITHOUT_DECISIONS;
  return (is_winding_down(vm) || code->active >= deepest) && cut(vm, "recursion");
}
