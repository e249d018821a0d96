#include "run/episode/replica.h"

#include "run/heap/catalogue.h"
#include "run/interp/coverage.h"
#include "run/policy/policy.h"

// What one realm tells another, in either direction.
typedef struct {
  Catalogue *catalogue;
  Coverage *coverage;
  const uint8_t *arms;
  uint32_t *long_loop_ticks;
  Work work;
} Report;

struct Briefing {
  Report report;
  Extent extent;
};

// Its work and ticks count from the briefing.
struct RunLog {
  Report report;
  Counts *counts;
  Cutoff cutoff;
};

Extent run_extent(const Vm *vm) { return heap_extent(&vm->heap); }

size_t run_size(const Vm *vm) { return arena_bytes(&vm->heap.lasting) + arena_bytes(&vm->heap.facts->arena); }

static Report report_on(Arena *arena, const Vm *vm, Extent since) {
  const Policy *policy = (const Policy *)vm;
  return (Report){catalogue_export(arena, &vm->heap, since), coverage_export(arena, vm),
                  arena_copy(arena, policy->arms, coverage_instructions(vm)),
                  arena_copy(arena, policy->long_loop_ticks, vm->code_count * sizeof(uint32_t)),
                  run_work(vm)};
}

static void learn_code(Vm *vm, const Report *report) {
  uint8_t *arms = policy_of(vm)->arms;
  coverage_merge(vm, report->coverage);
  for (uint32_t i = 0, count = coverage_instructions(vm); i < count; i++) arms[i] |= report->arms[i];
}

Briefing *run_brief(Arena *arena, const Vm *vm, Extent startup) {
  Briefing *briefing = ARENA_NEW(arena, Briefing);
  *briefing = (Briefing){report_on(arena, vm, startup), run_extent(vm)};
  // A sample has a whole budget. Shards must not each spend all that a function has left.
  if (vm->program->sampling) return briefing;
  const uint32_t least = LONG_LOOP_TICKS_PER_FUNCTION - LONG_LOOP_TICKS_PER_SHARD;
  uint32_t *given = briefing->report.long_loop_ticks;
  for (uint32_t i = 0; i < vm->code_count; i++) given[i] = given[i] > least ? given[i] : least;
  return briefing;
}

void briefing_free(Briefing *briefing) { catalogue_free(briefing->report.catalogue); }

void replica_open(Vm *vm, const Facts *first) {
  record_begin_logs(vm->heap.recorder, first);
  policy_of(vm)->cutoff = (Cutoff){0};
  arena_free(&vm->heap.fleeting);
}

Snapshot *replica_save(Arena *storage, Vm *vm, Arena *arena) {
  Arena *arenas[] = {arena, &vm->heap.lasting, &vm->heap.facts->arena};
  return snapshot_take(storage, arenas, COUNT_OF(arenas));
}

Facts *replica_close(Vm *vm) { return vm_free(vm); }

void replica_reset(Vm *vm, const Snapshot *snapshot) {
  // The limit on an episode's memory counts whole chunks, so none may be left from another shard.
  arena_free(&vm->heap.fleeting);
  snapshot_restore(snapshot);
}

void replica_begin(Vm *vm, const Briefing *briefing) {
  const Report *report = &briefing->report;
  Arena scratch = {0};
  catalogue_adopt(&scratch, &vm->heap, report->catalogue);
  learn_code(vm, report);
  program_update_throws(vm);
  memcpy(policy_of(vm)->long_loop_ticks, report->long_loop_ticks, vm->code_count * sizeof(uint32_t));
  vm->ticks = report->work.ticks;
  vm->instructions = report->work.instructions;
  arena_free(&scratch);
}

RunLog *replica_end(Arena *arena, const Vm *vm, const Briefing *briefing) {
  RunLog *log = ARENA_NEW(arena, RunLog);
  *log = (RunLog){report_on(arena, vm, briefing->extent), record_export_counts(arena, vm->heap.recorder),
                  ((const Policy *)vm)->cutoff};
  for (uint32_t i = 0; i < vm->code_count; i++)
    log->report.long_loop_ticks[i] -= briefing->report.long_loop_ticks[i];
  log->report.work.ticks -= briefing->report.work.ticks;
  log->report.work.instructions -= briefing->report.work.instructions;
  return log;
}

Facts *replica_facts(Vm *vm) {
  record_end_logs(vm->heap.recorder);
  vm_finish(vm);
  return vm->heap.facts;
}

void run_only_merge(Vm *vm) { record_only_logs(vm->heap.recorder); }

Renaming run_merge(Arena *scratch, Vm *vm, RunLog *log) {
  const Report *report = &log->report;
  Policy *policy = policy_of(vm);
  Renaming renaming = catalogue_merge(scratch, &vm->heap, report->catalogue, log->counts);
  catalogue_free(report->catalogue);
  learn_code(vm, report);
  coverage_merge_skimmed(vm, report->coverage, &renaming);
  for (uint32_t i = 0; i < vm->code_count; i++) policy->long_loop_ticks[i] += report->long_loop_ticks[i];
  vm->ticks += report->work.ticks;
  vm->instructions += report->work.instructions;
  if (!policy->cutoff.limit) policy->cutoff = log->cutoff;
  return renaming;
}
