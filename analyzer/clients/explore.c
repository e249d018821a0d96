#include "clients/explore.h"

#include "clients/real.h"
#include "clients/synthetic/explorer.h"
#include "facts/average.h"

PinnedRun explore_pinned(const Program *program, bool has_client) {
  Explorer explorer;
  explorer_start(&explorer, program);
  Vm *vm = explorer.vm;
  PinnedRun run = {.met_unknowns = run_met_unknowns(vm)};
  uint32_t samples = 1;
  if (has_client) {
    Suite *suite = real_clients_begin(&explorer.arena, vm, program);
    Crew *crew = crew_new(&explorer);
    real_clients_finish(suite, crew);
    schedule_measure(&explorer);
    if (program->sampling) {
      samples = samples_play(&explorer, crew);
    } else {
      schedule_rounds(&explorer, crew);
    }
    crew_free(crew);
  }
  run.cutoff = *run_cutoff(vm);
  run.ticks = run_work(vm).ticks;
  bool has_room = samples_fit(&explorer);
  run.facts = run_close(vm);
  run.facts->has_room_for_samples = has_room;
  if (samples > 1) facts_average(run.facts, samples);
  arena_free(&explorer.arena);
  return run;
}

Facts *explore_program(const Program *program) { return explore_pinned(program, true).facts; }
