// What code outside the program can get hold of, in a run for pins. It may call such a function, and change
// such an object.
#include "run/policy/detours.h"

// The same call looks again into objects that it knows only this often, and then at each power of two.
enum { FIRST_DEPARTURES = 8 };

typedef struct {
  Arena arena;
  Vec(Object *) queue;
  Table seen;
  bool skips_unsure;
} Walk;

static void visit(Walk *walk, Value value) {
  value = resolved(has_tag(value, TAG_CELL) ? as_cell(value)->value : value);
  if (!is_object(value) || (walk->skips_unsure && as_object(value)->flags & OBJECT_UNSURE)) return;
  if (as_object(value)->flags & OBJECT_BUILTIN) return;
  uint32_t *seen = table_slot(&walk->arena, &walk->seen, value.bits);
  if (*seen != NONE) return;
  *seen = 0;
  vec_push(&walk->arena, &walk->queue, as_object(value));
}

static void visit_parts(Walk *walk, const Object *object) {
  for (uint32_t i = 0; i < object->property_count; i++) {
    const Property *property = &object->properties[i];
    visit(walk, property->is_accessor ? property_accessor(property)->getter : property->value);
    if (property->is_accessor) visit(walk, property_accessor(property)->setter);
  }
  for (uint32_t i = 0; i < object->allocated && object->kind != OBJECT_TYPED_ARRAY; i++)
    visit(walk, object->elements[i]);
  for (uint32_t i = 0; object->dict && i < object->dict->count; i++) {
    visit(walk, object->dict->entries[i].key);
    visit(walk, object->dict->entries[i].value);
  }
  visit(walk, object->prototype);
}

static void expose_function(Vm *vm, Value value) {
  const Code *code = code_of(resolved(value));
  if (code) policy_of(vm)->detour->is_exposed[code->function] = true;
}

static void complete(Vm *vm, Walk *walk) {
  for (uint32_t i = 0; i < walk->queue.count; i++) {
    expose_function(vm, object_value(walk->queue.items[i]));
    visit_parts(walk, walk->queue.items[i]);
  }
}

static void hand_over(Vm *vm, Object *object, uint32_t instruction) {
  Detour *detour = policy_of(vm)->detour;
  bool is_record = object->kind != OBJECT_FUNCTION && !(object->flags & (OBJECT_PROTOTYPE | OBJECT_EXPORTS));
  if (!is_record || object->integrity) return;
  object_add_flags(&vm->heap, object, OBJECT_UNSURE);
  uint32_t creation = vm->heap.facts->steps.items[object->step].creation;
  uint32_t *known = table_slot(&vm->heap.lasting, &detour->handed, creation);
  if (*known != NONE) return;
  *known = 0;
  vec_push(detour->forks->arena, &detour->forks->handovers,
           (Handover){creation, program_locate(vm, instruction).place});
}

void expose_arguments(Vm *vm, const Frame *frame, const Instr *call) {
  uint32_t instruction = frame->code->first_instruction + frame->pc;
  uint32_t *slot = table_slot(&vm->heap.lasting, &policy_of(vm)->detour->departures, instruction);
  uint32_t times = *slot = *slot == NONE ? 1 : *slot + 1;
  Walk walk = {.skips_unsure = times > FIRST_DEPARTURES && (times & (times - 1))};
  for (uint32_t i = 0; i <= call->c; i++) visit(&walk, frame->registers[call->b + 1 + i]);
  complete(vm, &walk);
  for (uint32_t i = 0; i < walk.queue.count; i++) hand_over(vm, walk.queue.items[i], instruction);
  arena_free(&walk.arena);
}

void expose_reactions(Vm *vm, const Frame *frame, const Instr *call) {
  for (uint32_t i = 0; i < call->c; i++) expose_function(vm, frame->registers[call->b + 2 + i]);
}

static void expose_exports(Vm *vm) {
  Walk walk = {0};
  visit_parts(&walk, vm->intrinsics[INTRINSIC_GLOBAL]);
  for (const Module *module = vm->modules; module < vm->modules + vm->program->unit_count; module++) {
    if (module->namespace) visit_parts(&walk, module->namespace);
    if (module->record) visit_parts(&walk, module->record);
  }
  complete(vm, &walk);
  arena_free(&walk.arena);
}

bool code_is_exposed(Vm *vm, const Code *code) {
  Detour *detour = policy_of(vm)->detour;
  if (!detour->knows_exports) expose_exports(vm);
  detour->knows_exports = true;
  return detour->is_exposed[code->function];
}
