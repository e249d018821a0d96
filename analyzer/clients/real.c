#include "clients/real.h"

#include "run/episode/trials.h"

enum { NAMED_TICKS = 60000000 };

void real_clients_run(Arena *arena, Vm *vm, const Program *program) {
  uint32_t files = 0;
  for (uint32_t i = 0; i < program->unit_count; i++) files += program->units[i].client == CLIENT_NAMED;
  if (files == 0) return;
  Trials *trials = trials_begin(arena, vm);
  for (uint32_t i = 0; i < program->unit_count; i++) {
    if (program->units[i].client == CLIENT_NAMED) trials_run_file(trials, i, NAMED_TICKS / files);
  }
  trials_end(trials);
}
