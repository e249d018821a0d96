#include "clients/synthetic/explorer.h"

void explorer_start(Explorer *explorer, const Program *program) {
  *explorer = (Explorer){.program = program, .calling = NONE};
  Vm *vm = explorer->vm = run_open(&explorer->arena, program);
  explorer->heap = run_heap(vm);
  explorer->facts = explorer->heap->facts;
  explorer->function_count = explorer->facts->functions.count;
  inputs_connect(explorer);
  entries_add_first(explorer, startup_run(&explorer->arena, vm, program));
}
