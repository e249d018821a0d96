#include "run/episode/episode.h"

#include "run/policy/policy.h"

enum { EPISODE_OVERHEAD = 10 }; // In ticks, so that an episode which does nothing is not free.

void episode_begin(Vm *vm, EpisodeOptions options) {
  heap_begin_episode(&vm->heap);
  record_begin_episode(vm->heap.recorder, options.kind);
  *path_of(vm) = (Path){.salt = options.seed,
                        .forcings_left = options.forces_arms ? MAX_FORCED_ARMS : 0,
                        .is_rerun = options.kind.is_rerun,
                        .runs_long = options.runs_long};
  path_set_credibility(vm, 1);
  vm->heap.repeats_startup = options.kind.is_rerun;
  vm->heap.cursor = (Cursor){.instruction = NONE};
  vm->event_loop = (EventLoop){0};
  vm->decisions = 0;
  vm->tested_unresolved = false;
  vm->ticks += EPISODE_OVERHEAD;
}

EpisodeResult episode_end(Vm *vm) {
  EpisodeResult result = {record_end_episode(vm->heap.recorder), path_of(vm)->cut_bounded_loop};
  heap_undo_episode(&vm->heap);
  return result;
}

Arena episode_exchange_memory(Vm *vm, Arena arena) {
  Arena taken = vm->heap.fleeting;
  vm->heap.fleeting = arena;
  return taken;
}

void episode_learn(Vm *vm) {
  program_update_throws(vm);
  forcing_find_arms(vm);
}

// What a call of the client must leave as it found it.
typedef struct {
  Frame *frame;
  Path path;
  Cursor cursor;
  Test test;
  uint32_t native_catchers;
  Work work;
} Interruption;

static Interruption interrupt(Vm *vm, CallOptions options) {
  Path *path = path_of(vm);
  Interruption saved = {vm->frame, *path, vm->heap.cursor, vm->test, vm->native_catchers, run_work(vm)};
  path->salt = options.seed;
  path->fresh_seeds = (Table){0};
  path->passed_errors = 0;
  path->is_lenient = options.is_lenient;
  vm->frame = NULL;
  vm->test.instr = NULL;
  vm->native_catchers = 0;
  vm->heap.cursor = (Cursor){.instruction = NONE, .repeated = options.is_repeated};
  budget_grant(vm, options.ticks);
  return saved;
}

static void resume(Vm *vm, const Interruption *saved) {
  Path *path = path_of(vm);
  path->salt = saved->path.salt;
  path->fresh_seeds = saved->path.fresh_seeds;
  path->passed_errors = saved->path.passed_errors;
  path->is_lenient = saved->path.is_lenient;
  // The interrupted call pays for a quarter of this one, or a call with many arguments would have no limit.
  uint64_t refund = (vm->ticks - saved->work.ticks) * 3 / 4;
  path->wind_down_at = saved->path.wind_down_at + refund;
  path->stop_at = saved->path.stop_at + refund;
  path->stop_instruction = saved->path.stop_instruction + (vm->instructions - saved->work.instructions);
  vm->frame = saved->frame;
  vm->test = saved->test;
  vm->native_catchers = saved->native_catchers;
  vm->heap.cursor = saved->cursor;
}

void episode_call_scope(Vm *vm, CallOptions options, void (*call)(void *context), void *context) {
  Interruption saved = interrupt(vm, options);
  call(context);
  if (!saved.frame) vm_run_event_loop(vm);
  resume(vm, &saved);
}

void episode_rerun(Vm *vm, const Code *body, uint64_t ticks, bool varies_environment) {
  path_of(vm)->is_lenient = true;
  path_of(vm)->varies_environment = varies_environment;
  budget_grant(vm, ticks);
  module_rerun(vm, body->module);
  vm_recover(vm);
  vm_run_event_loop(vm);
}

uint64_t episode_salted(Vm *vm, uint64_t seed) { return hash_mix(seed, path_of(vm)->salt); }

bool episode_passed_error(Vm *vm) { return path_of(vm)->passed_errors > 0; }

float episode_credibility(Vm *vm) { return path_of(vm)->credibility; }

void episode_scale_credibility(Vm *vm, float factor) {
  path_set_credibility(vm, path_of(vm)->credibility * factor);
}

void episode_cap_credibility(Vm *vm, float most) {
  path_set_credibility(vm, fminf(path_of(vm)->credibility, most));
}

Watch episode_watch(Vm *vm) {
  Watch outer = {vm->heap.watched_call, vm->heap.older_changes};
  vm->heap.watched_call = vm->call_serial + 1;
  return outer;
}

bool episode_end_watch(Vm *vm, Watch outer) {
  bool has_changed = vm->heap.older_changes != outer.changes;
  vm->heap.watched_call = outer.call;
  vm->heap.older_changes = outer.changes;
  return has_changed;
}
