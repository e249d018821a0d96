// A script's accesses are in no file, so none is recorded. What it does to objects is placed at the call that
// built it, and marked as generated.
#include "run/interp/script.h"

#include "run/interp/machine.h"

enum { MAX_SCRIPTS = 1024, CHARACTERS_PER_TICK = 4 };

static void place_at(IrModule *ir, Span span) {
  for (IrFunction *function = ir->functions.items; function < ir->functions.items + ir->functions.count;
       function++) {
    function->span = function->head = span;
    for (uint32_t pc = 0; pc < function->code.count; pc++) {
      Instr *instr = &function->code.items[pc];
      function->spans.items[pc] = span;
      instr->marks |= IR_MARK_GENERATED;
      if (op_has_site(instr->op)) instr->d = 0; // With Module.first_site, NONE.
    }
  }
}

static bool load_script(Vm *vm, Text text, uint64_t seed) {
  Arena *arena = &vm->heap.lasting;
  IrModule *ir = vm->program->lower(arena, text);
  if (ir->problems.count > 0) return false;
  Location origin = program_locate(vm, vm->frame->code->first_instruction + vm->frame->pc);
  place_at(ir, origin.place.span);
  uint32_t *imports =
      memset(ARENA_ARRAY(arena, uint32_t, ir->requests.count), 0xFF, ir->requests.count * sizeof(uint32_t));
  Unit *unit = ARENA_NEW(arena, Unit);
  *unit = (Unit){.file = origin.place.file, .ir = ir, .imports = imports};
  return program_add_script(vm, unit, origin.function, seed);
}

Value script_run(Vm *vm, Value text) {
  if (!is_string(text) || !vm->program->lower || !vm->frame ||
      vm->next_script_instruction == vm->instruction_count ||
      !vm_tick(vm, as_string(text)->length / CHARACTERS_PER_TICK))
    return HOLE;
  uint64_t seed = string_hash(as_string(text));
  uint32_t *index = table_slot(&vm->heap.lasting, &vm->script_ids,
                               hash_mix(seed, vm->frame->code->first_instruction + vm->frame->pc));
  if (*index == NONE) {
    *index = vm->script_ids.count <= MAX_SCRIPTS &&
                     load_script(vm, string_to_text(&vm->heap, as_string(text)), seed)
                 ? vm->scripts.count
                 : 0;
  }
  return *index ? call_code(vm, &(Frame){.code = vm->scripts.items[*index - 1]->codes}) : HOLE;
}
