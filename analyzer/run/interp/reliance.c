#include "run/interp/reliance.h"

#include "run/interp/machine.h"

enum {
  MOST_VISITED = 256,   // Objects, in one walk.
  MOST_ALIKE = 4,       // Of those, with one history.
  MOST_ENTRIES = 4096,  // Elements or entries, of one object.
  FIRST_DEPARTURES = 8, // After these, only each power of two is walked.
  DEEPEST_MEANT = 2,    // Calls, from an entry to code that is taken to be meant for its argument.
};

static bool is_instance(const Object *object) {
  return object->kind == OBJECT_PLAIN && is_object(object->prototype) &&
         as_object(object->prototype)->id != OBJECT_PROTOTYPE_ID;
}

void reliances_start(Vm *vm) {
  // A function's last instruction passes by the one after it.
  vm->reliances.passes = ARENA_ARRAY(&vm->heap.lasting, uint16_t, vm->instruction_count + 1);
  vm->reliances.skimmed = NONE;
}

void reliances_settle(Vm *vm) {
  Reliances *state = &vm->reliances;
  for (uint32_t i = 0; i < state->pending.count; i++) {
    const SkimmedReliance *item = &state->pending.items[i];
    if (state->passes[item->instruction] != HAS_RUN)
      record_reliance(vm->heap.recorder, item->step, item->key, item->kind);
  }
  state->pending.count = 0;
}

void reliances_preview(const Vm *vm, Facts *copy) {
  const Reliances *state = &vm->reliances;
  for (uint32_t i = 0; i < state->pending.count; i++) {
    const SkimmedReliance *item = &state->pending.items[i];
    if (state->passes[item->instruction] != HAS_RUN)
      vec_push(&copy->arena, &copy->reliances, (Reliance){item->step, item->key, item->kind});
  }
}

void reliances_add_skimmed(Vm *vm, SkimmedReliance item) {
  Reliances *state = &vm->reliances;
  uint64_t id = hash_mix(table_pair(item.instruction, item.step), table_pair(item.key, item.kind));
  uint32_t *slot = table_slot(&vm->heap.lasting, &state->pending_ids, id);
  if (*slot == NONE) vec_push(&vm->heap.lasting, &state->pending, item);
  *slot = 0;
}

static void note(Vm *vm, uint32_t step, uint32_t key, RelianceKind kind) {
  Reliances *state = &vm->reliances;
  if (state->skimmed == NONE) {
    record_reliance(vm->heap.recorder, step, key, kind);
    return;
  }
  uint32_t creation = step == NONE ? NONE : vm->heap.facts->steps.items[step].creation;
  reliances_add_skimmed(vm, (SkimmedReliance){state->skimmed, creation, key, kind});
}

// Its first place among the arguments, or NONE.
static uint32_t argument_index(const Frame *frame, const Object *object) {
  for (uint32_t i = 0; i < frame->count; i++)
    if (value_is(resolved(frame->arguments[i]), object_value(object))) return i;
  return NONE;
}

static const Frame *entry_frame(const Vm *vm) {
  const Frame *entry = vm->frame;
  while (entry && entry->caller) entry = entry->caller;
  return entry;
}

static bool is_entry_argument(const Vm *vm, const Object *object) {
  const Frame *entry = entry_frame(vm);
  return entry && argument_index(entry, object) != NONE;
}

// A function that has no parameter for an argument, such as a wrapper or a logger, takes any value there.
static bool is_surplus_argument(const Vm *vm, const Object *object) {
  return is_entry_argument(vm, object) &&
         argument_index(entry_frame(vm), object) >= entry_frame(vm)->code->parameter_count;
}

// Whether the instance is here only by a guess of the synthetic client's. That holds for a constructor's
// options, for a part of an argument, and in general code, such as that far below the function that was
// called.
static bool is_guessed(const Vm *vm, const Object *object) {
  if (!is_instance(object)) return false;
  if (vm_is_made_up(vm) && is_surplus_argument(vm, object)) return true;
  if (!(object->flags & OBJECT_SUPPLIED)) return false;
  bool is_receiver = false;
  uint32_t depth = 0;
  for (const Frame *frame = vm->frame; frame; frame = frame->caller, depth++) {
    if (!is_undefined(frame->new_target) && argument_index(frame, object) != NONE) return true;
    is_receiver |= value_is(resolved(frame->self), object_value(object));
  }
  return !is_receiver && (depth > DEEPEST_MEANT || !is_entry_argument(vm, object));
}

// A forced branch, or an error that was passed over, can bring an instance to code that is meant for records.
static bool is_astray(const Heap *heap, const Object *object) {
  return heap->is_speculative && !heap->repeats_startup && object->flags & OBJECT_FLEETING &&
         is_instance(object);
}

bool is_guessed_options(const Vm *vm, const Object *object) {
  return is_guessed(vm, object) || is_astray(&vm->heap, object) ||
         (vm_is_made_up(vm) && is_instance(object) && is_entry_argument(vm, object));
}

static void note_listed(Vm *vm, const Object *object, RelianceKind kind) {
  if (!is_astray(&vm->heap, object)) note(vm, object->step, NONE, kind);
}

// Whether the value is the first argument of the client's own call, and the callee reads no property of it by
// name. Such a function takes any object.
static bool is_bare_argument(const Vm *vm, Value value) {
  const Frame *frame = vm->frame;
  if (!frame || frame->caller || !vm_in_episode(vm) || frame->count == 0 || frame->code->parameter_count == 0)
    return false;
  if (is_object(value) ? !(as_object(value)->flags & OBJECT_INPUT) : !is_unknown(value)) return false;
  if (!value_is(resolved(frame->arguments[0]), value)) return false;
  for (uint32_t pc = 0; pc < frame->code->ir->code.count; pc++)
    if (frame->code->instructions[pc].op == OP_GET_NAMED && frame->code->instructions[pc].b == 0)
      return false;
  return types_of(value) & TYPE_OBJECT;
}

void rely_on_keys(Vm *vm, Value value, RelianceKind kind) {
  value = resolved(value);
  if (is_object(value) && !is_guessed(vm, as_object(value))) note_listed(vm, as_object(value), kind);
  if (kind == RELIES_ON_KEYS && is_bare_argument(vm, value)) note(vm, NONE, NONE, RELIES_ON_RESULT);
}

void rely_on_key(Vm *vm, Value value, Key key, RelianceKind kind) {
  value = resolved(value);
  if (key.kind == KEY_INDEX || (!is_object(value) && !is_hole(value))) return;
  note(vm, is_hole(value) ? NONE : as_object(value)->step, key.kind == KEY_NAME ? key.id : NONE, kind);
}

void rely_on_thrown(Vm *vm, Value value) {
  if (is_object(resolved(value))) note_listed(vm, as_object(resolved(value)), RELIES_ON_KEYS);
}

void rely_on_result(Vm *vm, Value value) {
  if (is_kind(value, OBJECT_PLAIN) && !is_instance(as_object(value)))
    note(vm, as_object(value)->step, NONE, RELIES_ON_RESULT);
}

// The instances that code is taken to list, among the objects that it can reach from a value.
typedef enum {
  LISTS_NO_INSTANCE,
  LISTS_OUTER_INSTANCES, // Not those that an instance holds, which are its private parts.
  LISTS_EVERY_INSTANCE,
  LISTING_COUNT
} Listing;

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

static void list_all(Vm *vm, Value value, Listing listing) {
  bool skips_instances = listing == LISTS_NO_INSTANCE;
  Walk walk = {.skips_instances = skips_instances};
  visit(&walk, value);
  for (uint32_t i = 0; i < walk.count; i++) {
    if (listing == LISTS_OUTER_INSTANCES && is_guessed_options(vm, walk.queue[i])) continue;
    note_listed(vm, walk.queue[i], RELIES_ON_KEYS);
    walk.skips_instances =
        skips_instances || (listing == LISTS_OUTER_INSTANCES && is_instance(walk.queue[i]));
    visit_parts(&walk, walk.queue[i]);
  }
}

static void depart(Vm *vm, Value value, Listing listing) {
  bool skips_instances = listing == LISTS_NO_INSTANCE;
  value = resolved(value);
  if (!skips_instances && is_bare_argument(vm, value)) note(vm, NONE, NONE, RELIES_ON_RESULT);
  if (!is_object(value) || is_kind(value, OBJECT_FUNCTION)) return;
  uint32_t manner = listing * 2U + !vm->heap.is_speculative;
  uint32_t skimmed = vm->reliances.skimmed, at = skimmed == NONE ? vm->heap.cursor.instruction : ~skimmed;
  uint64_t place = table_pair(at, as_object(value)->step * 2 * LISTING_COUNT + manner);
  uint32_t *slot = table_slot(&vm->heap.lasting, &vm->reliances.departures, place);
  uint32_t times = *slot = *slot == NONE ? 1 : *slot + 1;
  if (times > FIRST_DEPARTURES && (times & (times - 1))) return;
  list_all(vm, value, listing);
}

void rely_on_unseen_code(Vm *vm, Value value) { depart(vm, value, LISTS_EVERY_INSTANCE); }

// One helper may make all the comparisons of a suite, so none is passed over as a repetition.
void rely_on_comparison(Vm *vm, Value value) { list_all(vm, value, LISTS_EVERY_INSTANCE); }

void rely_on_client_code(Vm *vm, Value value) { depart(vm, value, LISTS_NO_INSTANCE); }

static bool is_console(Vm *vm, Value value) {
  const Property *console = object_find(vm->intrinsics[INTRINSIC_GLOBAL], vm_key(vm, "console").id);
  return console && value_is(console->value, value);
}

// Made-up calls go down every path that logs a complaint, with the instance that it is about.
void rely_on_stand_in(Vm *vm, Value holder, Value value) {
  if (vm_is_made_up(vm)) {
    depart(vm, value, is_console(vm, holder) ? LISTS_NO_INSTANCE : LISTS_OUTER_INSTANCES);
  } else {
    rely_on_unseen_code(vm, value);
  }
}

// Under a made-up call most unknown code is made up too: it is what an input gave, or stands for an error
// that was passed over.
bool is_unseen_code(const Vm *vm, const Unknown *code) {
  return code->origin == NONE && code->source != SOURCE_INPUT && (!vm_is_made_up(vm) || code->is_external);
}

void rely_on_stranger(Vm *vm, Value value) { depart(vm, value, LISTS_OUTER_INSTANCES); }

void rely_on_unknown_code(Vm *vm, const Unknown *code, Value value) {
  (is_unseen_code(vm, code) ? rely_on_stranger : rely_on_client_code)(vm, value);
}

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
