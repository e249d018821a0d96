// Initialisation: which modules run, in which order, and whose exports are the program's interface.
#include "clients/explorer.h"

typedef struct {
  bool is_wanted;   // Asked about, or imported by what is.
  bool is_imported; // By another that is wanted.
} Standing;

static bool is_start(const Unit *unit) { return unit->is_reported || unit->is_entry; }

// The shapes that only tests build are none of the product's, so tests run only when there is nothing else.
static bool has_product(const Program *program) {
  for (uint32_t i = 0; i < program->unit_count; i++) {
    if (is_start(&program->units[i]) && !program->units[i].is_test) return true;
  }
  return false;
}

static Standing *find_standings(Explorer *explorer) {
  const Program *program = explorer->vm->program;
  Standing *standings = ARENA_ARRAY(&explorer->arena, Standing, program->unit_count);
  IdVec queue = {0};
  bool skips_tests = has_product(program);
  for (uint32_t i = 0; i < program->unit_count; i++) {
    standings[i].is_wanted = is_start(&program->units[i]) && !(skips_tests && program->units[i].is_test);
    if (standings[i].is_wanted) vec_push(&explorer->arena, &queue, i);
  }
  for (uint32_t next = 0; next < queue.count; next++) {
    const Unit *unit = &program->units[queue.items[next]];
    for (uint32_t i = 0; unit->ir && i < unit->ir->requests.count; i++) {
      uint32_t imported = unit->imports[i];
      if (imported == NONE || imported == queue.items[next]) continue;
      standings[imported].is_imported = true;
      if (!standings[imported].is_wanted) vec_push(&explorer->arena, &queue, imported);
      standings[imported].is_wanted = true;
    }
  }
  return standings;
}

// In a cycle of imports the order matters, and Node starts from the outside.
static int turn_of(const Unit *unit, Standing standing) {
  if (!is_start(unit)) return 3;
  return unit->is_public ? 0 : standing.is_imported ? 2 : 1;
}

static void run_module(Explorer *explorer, Module *module, Standing *standing) {
  Vm *vm = explorer->vm;
  if (module->state != MODULE_NEW) return;
  // Nothing imported it at start-up, so whatever loads it does so later, and calls it.
  standing->is_imported = false;
  module_run(vm, module);
  vm_run_deferred(vm);
  vm_recover(vm);
}

void startup_run(Explorer *explorer) {
  Vm *vm = explorer->vm;
  const Program *program = vm->program;
  Standing *standings = find_standings(explorer);
  for (int turn = 0; turn <= 3; turn++) {
    for (uint32_t i = 0; i < program->unit_count; i++) {
      if (!standings[i].is_wanted || turn_of(&program->units[i], standings[i]) != turn) continue;
      run_module(explorer, &vm->modules[i], &standings[i]);
    }
  }
  for (uint32_t i = 0; i < program->unit_count; i++) {
    if (program->units[i].is_example) run_module(explorer, &vm->modules[i], &standings[i]);
  }
  vm_note_late_defaults(vm);
  budget_grant(vm, budget_of_startup(vm));
  for (uint32_t i = 0; i < program->unit_count; i++) {
    const Unit *unit = &program->units[i];
    if (!standings[i].is_wanted || !unit->is_entry || !unit->ir) continue;
    if (unit->is_public || !standings[i].is_imported)
      entries_collect(explorer, module_exports(vm, &vm->modules[i]), unit->is_component);
    // A thorough run is itself repeated under other settings.
    if (vm->modules[i].met_unknowns && !program_is_thorough(program))
      entries_add_rerun(explorer, &vm->modules[i]);
  }
  // A script may publish itself as a global.
  entries_collect(explorer, object_value(vm->intrinsics[INTRINSIC_GLOBAL]), false);
  for (uint32_t i = 0; i < explorer->escaped.count; i++)
    entries_collect(explorer, explorer->escaped.items[i], true);
  vm_recover(vm);
}
