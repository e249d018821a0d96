#include "run/interp/coverage.h"

#include "run/interp/machine.h"
#include "run/interp/reliance.h"

// A function that has been entered.
typedef struct {
  uint32_t function;
  IdVec throwing_calls;
  const uint8_t *is_guarded;
  bool is_constructor, called_by_program, returns_object;
} Entered;

struct Coverage {
  Vec(Entered) functions;
  const uint16_t *passes;
  Vec(SkimmedReliance) skimmed;
};

uint32_t coverage_instructions(const Vm *vm) {
  if (vm->code_count == 0) return 0;
  const Code *last = &vm->codes[vm->code_count - 1];
  return last->first_instruction + last->ir->code.count;
}

static Entered describe(Arena *arena, const Vm *vm, const Code *code) {
  Entered entered = {.function = code->function,
                     .throwing_calls = code->throwing_calls,
                     .is_constructor = vm->heap.facts->functions.items[code->function].is_constructor,
                     .called_by_program = code->called_by_program,
                     .returns_object = code->returns_object};
  vec_unshare(arena, &entered.throwing_calls);
  if (code->is_guarded) entered.is_guarded = arena_copy(arena, code->is_guarded, code->ir->code.count);
  return entered;
}

Coverage *coverage_export(Arena *arena, const Vm *vm) {
  const Reliances *reliances = &vm->reliances;
  Coverage *coverage = ARENA_NEW(arena, Coverage);
  for (const Code *code = vm->codes; code < vm->codes + vm->code_count; code++) {
    if (code->must_throw) vec_push(arena, &coverage->functions, describe(arena, vm, code));
  }
  coverage->passes = arena_copy(arena, reliances->passes, coverage_instructions(vm) * sizeof(uint16_t));
  for (uint32_t i = 0; i < reliances->pending.count; i++) {
    SkimmedReliance item = reliances->pending.items[i];
    if (reliances->passes[item.instruction] == HAS_RUN) continue;
    // Another realm may have another script there. The number after the last never runs.
    if (item.instruction >= coverage_instructions(vm)) item.instruction = vm->instruction_count;
    vec_push(arena, &coverage->skimmed, item);
  }
  return coverage;
}

static void merge_function(Vm *vm, const Entered *entered) {
  Code *code = &vm->codes[entered->function];
  code_find_throws(vm, code);
  for (uint32_t i = 0; i < entered->throwing_calls.count; i++)
    code_note_throwing_call(vm, code, entered->throwing_calls.items[i]);
  vm->heap.facts->functions.items[code->function].is_constructor |= entered->is_constructor;
  code->called_by_program |= entered->called_by_program;
  code->returns_object |= entered->returns_object;
  if (!entered->is_guarded) return;
  if (!code->is_guarded) code->is_guarded = ARENA_ARRAY(&vm->heap.lasting, uint8_t, code->ir->code.count);
  for (uint32_t pc = 0; pc < code->ir->code.count; pc++) code->is_guarded[pc] |= entered->is_guarded[pc];
}

void coverage_merge(Vm *vm, const Coverage *coverage) {
  for (uint32_t i = 0; i < coverage->functions.count; i++) merge_function(vm, &coverage->functions.items[i]);
  uint16_t *passes = vm->reliances.passes;
  for (uint32_t i = 0, count = coverage_instructions(vm); i < count; i++)
    passes[i] = coverage->passes[i] > passes[i] ? coverage->passes[i] : passes[i];
}

void coverage_merge_skimmed(Vm *vm, const Coverage *coverage, const Renaming *renaming) {
  for (uint32_t i = 0; i < coverage->skimmed.count; i++) {
    SkimmedReliance item = coverage->skimmed.items[i];
    item.step = renamed(renaming->steps, item.step);
    item.key = renamed(renaming->keys, item.key);
    reliances_add_skimmed(vm, item);
  }
}
