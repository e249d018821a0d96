#include "run/interp/reliance.h"

#include "run/interp/machine.h"

enum {
  MOST_VISITED = 256,   // Objects, in one walk.
  MOST_ALIKE = 4,       // Of those, with one history.
  MOST_ENTRIES = 4096,  // Elements or entries, of one object.
  FIRST_DEPARTURES = 8, // After these, only each power of two is walked.
};

static bool is_instance(const Object *object) {
  return object->kind == OBJECT_PLAIN && is_object(object->prototype) &&
         as_object(object->prototype)->id != OBJECT_PROTOTYPE_ID;
}

// A forced branch, or an error that was passed over, can bring an instance to code that is meant for records.
static void note_listed(const Heap *heap, const Object *object, RelianceKind kind) {
  bool is_unlikely = heap->is_speculative && !heap->repeats_startup && object->flags & OBJECT_FLEETING;
  if (!is_unlikely || !is_instance(object)) record_reliance(heap->recorder, object->step, NONE, kind);
}

void rely_on_keys(Vm *vm, Value value, RelianceKind kind) {
  value = resolved(value);
  if (is_object(value)) note_listed(&vm->heap, as_object(value), kind);
}

typedef struct {
  const Object *queue[MOST_VISITED];
  uint32_t count;
  uint8_t alike[MOST_VISITED]; // By the hash of a step.
  bool skips_instances;
} Walk;

static void visit(Walk *walk, Value value) {
  value = resolved(value);
  if (!is_object(value) || walk->count == MOST_VISITED) return;
  const Object *object = as_object(value);
  if (object->kind == OBJECT_FUNCTION || object->flags & OBJECT_BUILTIN) return;
  uint8_t *alike = &walk->alike[object->step % MOST_VISITED];
  if (*alike == MOST_ALIKE || (walk->skips_instances && is_instance(object))) return;
  ++*alike;
  walk->queue[walk->count++] = object;
}

static void visit_parts(Walk *walk, const Object *object) {
  for (uint32_t i = 0; i < object->property_count && i < MOST_ENTRIES; i++)
    if (!(object->properties[i].attributes & ATTRIBUTE_DONT_ENUM)) visit(walk, object->properties[i].value);
  for (uint32_t i = 0; i < object->allocated && i < object->length && i < MOST_ENTRIES; i++)
    visit(walk, object->elements[i]);
  for (uint32_t i = 0; object->dict && i < object->dict->count && i < MOST_ENTRIES; i++) {
    visit(walk, object->dict->entries[i].key);
    visit(walk, object->dict->entries[i].value);
  }
}

static void depart(Vm *vm, Value value, bool skips_instances) {
  value = resolved(value);
  if (!is_object(value) || is_kind(value, OBJECT_FUNCTION)) return;
  uint32_t manner = skips_instances * 2U + !vm->heap.is_speculative;
  uint64_t place = table_pair(vm->heap.cursor.instruction, as_object(value)->step * 4 + manner);
  uint32_t *slot = table_slot(&vm->heap.lasting, &vm->departures, place);
  uint32_t times = *slot = *slot == NONE ? 1 : *slot + 1;
  if (times > FIRST_DEPARTURES && (times & (times - 1))) return;
  Walk walk = {.skips_instances = skips_instances};
  visit(&walk, value);
  for (uint32_t i = 0; i < walk.count; i++) {
    note_listed(&vm->heap, walk.queue[i], RELIES_ON_KEYS);
    visit_parts(&walk, walk.queue[i]);
  }
}

void rely_on_unseen_code(Vm *vm, Value value) { depart(vm, value, false); }

void rely_on_client_code(Vm *vm, Value value) { depart(vm, value, true); }

void rely_on_rerun(Vm *vm, const Object *self) {
  Recorder *recorder = vm->heap.recorder;
  if (!(self->flags & OBJECT_CONSTRUCTING)) record_reliance(recorder, self->step, NONE, RELIES_ON_RERUN);
  // The object may be of a subclass, which can also set properties before it calls its base.
  for (uint32_t i = 0; i < self->property_count && i < MOST_VISITED; i++)
    record_reliance(recorder, NONE, self->properties[i].key, RELIES_ON_RERUN);
}

bool is_tested_for_emptiness(Vm *vm, const Object *callee) {
  const Frame *frame = vm->frame;
  if (!frame || frame->pc + 3 >= frame->code->ir->code.count) return false;
  const Instr *call = &frame->code->instructions[frame->pc], *load = call + 1, *use = call + 2;
  if (call->op != OP_CALL || !value_is(frame->registers[call->b], object_value(callee))) return false;
  // A result that stays in the call's own window is used by the next link of the chain alone.
  if (call->a != call->b || load->op != OP_GET_NAMED || load->b != call->a) return false;
  Key key = module_key(vm, frame->code->module, load->c);
  if (key.kind != KEY_NAME || key.id != NAME_LENGTH) return false;
  if (use->op == OP_NOT) return use->b == load->a;
  if (use->op != OP_INTEGER || use->b != 0) return false;
  const Instr *test = use + 1;
  return test->op >= OP_EQUAL && test->op <= OP_GREATER_EQUAL && test->b == load->a && test->c == use->a;
}
