#include "clients/startup.h"

static bool is_start(const Unit *unit) { return unit->is_reported || unit->is_entry; }

// The shapes that only tests build are none of the product's, so tests run only when there is nothing else.
static bool has_product(const Program *program) {
  for (uint32_t i = 0; i < program->unit_count; i++) {
    if (is_start(&program->units[i]) && !program->units[i].is_test) return true;
  }
  return false;
}

static ModuleRole *find_roles(Arena *arena, const Program *program) {
  ModuleRole *roles = ARENA_ARRAY(arena, ModuleRole, program->unit_count);
  IdVec queue = {0};
  bool skips_tests = has_product(program);
  for (uint32_t i = 0; i < program->unit_count; i++) {
    roles[i].is_wanted = is_start(&program->units[i]) && !(skips_tests && program->units[i].is_test);
    if (roles[i].is_wanted) vec_push(arena, &queue, i);
  }
  for (uint32_t next = 0; next < queue.count; next++) {
    const Unit *unit = &program->units[queue.items[next]];
    for (uint32_t i = 0; unit->ir && i < unit->ir->requests.count; i++) {
      uint32_t imported = unit->imports[i];
      if (imported == NONE || imported == queue.items[next]) continue;
      roles[imported].is_imported = true;
      if (!roles[imported].is_wanted) vec_push(arena, &queue, imported);
      roles[imported].is_wanted = true;
    }
  }
  return roles;
}

// In a cycle of imports the order matters, and Node starts from the outside.
static int turn_of(const Unit *unit, ModuleRole role) {
  if (!is_start(unit)) return 3;
  return unit->is_public ? 0 : role.is_imported ? 2 : 1;
}

static void start(Vm *vm, uint32_t unit, ModuleRole *role) {
  // If nothing has imported it by now, whatever loads it does so later, and calls it.
  if (run_module(vm, unit)) role->is_imported = false;
}

static void run_examples(Vm *vm, const Program *program, ModuleRole *roles) {
  run_set_examples(vm, true);
  for (uint32_t i = 0; i < program->unit_count; i++) {
    if (program->units[i].is_example) start(vm, i, &roles[i]);
  }
  run_set_examples(vm, false);
}

const ModuleRole *startup_run(Arena *arena, Vm *vm, const Program *program) {
  ModuleRole *roles = find_roles(arena, program);
  for (int turn = 0; turn <= 3; turn++) {
    for (uint32_t i = 0; i < program->unit_count; i++) {
      if (roles[i].is_wanted && turn_of(&program->units[i], roles[i]) == turn) start(vm, i, &roles[i]);
    }
  }
  run_examples(vm, program, roles);
  run_end_startup(vm);
  return roles;
}
