#include "run/interp/operations.h"

#include "run/interp/machine.h"

static Execution execution_on(const Vm *vm, OperationKind kind, Value value) {
  Execution execution = {
      .kind = kind, .site = NONE, .step = NONE, .name = NONE, .repeated = vm->heap.cursor.repeated};
  if (is_unknown(value) || (is_object(value) && as_object(value)->flags & OBJECT_INPUT)) {
    execution.marks = MARK_BIT(MARK_UNKNOWN_OBJECT);
  } else if (is_object(value)) {
    execution.step = as_object(value)->step;
    if (map_is_dictionary(vm->heap.maps, as_object(value)->map)) execution.marks = MARK_BIT(MARK_DICTIONARY);
  }
  return execution;
}

// What an episode leaves here may point to memory that the next one uses again.
static KeyedState *keyed_state(Vm *vm) {
  if (vm->keyed.epoch != vm->heap.epoch) vm->keyed = (KeyedState){.epoch = vm->heap.epoch};
  return &vm->keyed;
}

static uint32_t marks_of_instruction(const Vm *vm) {
  const Frame *frame = vm->frame;
  bool is_downlevelled = frame && frame->code->instructions[frame->pc].marks & IR_MARK_DOWNLEVELLED;
  return is_downlevelled ? MARK_BIT(MARK_DOWNLEVELLED) : 0;
}

void note_getter_import(Vm *vm, Place cause) {
  Execution execution = execution_on(vm, OPERATION_IMPORT, UNDEFINED);
  execution.cause = cause;
  record_operation(vm->heap.recorder, execution);
}

// Keyed accesses.

static bool has_frozen_elements(const Object *object) {
  return object->elements_kind >= PACKED_NONEXTENSIBLE_ELEMENTS &&
         object->elements_kind <= HOLEY_FROZEN_ELEMENTS;
}

static bool is_list(Value value) {
  return is_string(value) || is_kind(value, OBJECT_ARRAY) || is_kind(value, OBJECT_TYPED_ARRAY) ||
         is_kind(value, OBJECT_ARGUMENTS);
}

// Most keyed accesses are these, and their sites say all that there is to know.
static inline bool is_plain_index(Value target, Value given) {
  if (!is_smi(given)) return false;
  uint32_t index = (uint32_t)as_smi(given);
  if (is_string(target)) return index < as_string(target)->length;
  return is_object(target) && index < as_object(target)->length && !has_frozen_elements(as_object(target));
}

Value note_built(Vm *vm, Value string) {
  KeyedState *state = keyed_state(vm);
  state->built[state->built_count++ % REMEMBERED_STRINGS] = (BuiltString){string, vm->call_serial};
  return string;
}

// Whether the running call has just joined this key. One that a caller joined is data, like any other. V8
// interns it at its first use, so that later ones are cheap.
static bool take_built(Vm *vm, Value given) {
  const CallStack *calls = &vm->heap.calls;
  BuiltString *built = keyed_state(vm)->built;
  for (uint32_t i = 0; i < REMEMBERED_STRINGS; i++) {
    if (!value_is(built[i].string, given)) continue;
    built[i].string = UNDEFINED;
    return calls->depth > 0 && built[i].call_serial >= (calls->serials[calls->depth - 1] & ~CALL_IS_MODULE);
  }
  return false;
}

static bool is_argument(const Frame *frame, Value value) {
  for (uint32_t i = 0; frame && i < frame->count && i < frame->code->parameter_count; i++)
    if (value_is(frame->registers[i], value)) return true;
  return false;
}

static uint32_t marks_of_key(Vm *vm, Value given) {
  if (is_symbol(given) || (is_string(given) && as_string(given)->origin == STRING_CONSTANT))
    return MARK_BIT(MARK_CONSTANT_KEY) | (is_argument(vm->frame, given) ? MARK_BIT(MARK_PASSED_KEY) : 0);
  if (is_string(given) && as_string(given)->origin == STRING_LISTED) return MARK_BIT(MARK_LISTED_KEY);
  if (is_number(given)) return MARK_BIT(MARK_NUMBER_KEY);
  // The client may have passed an object where real callers pass a name.
  if (is_object(given) && !(as_object(given)->flags & (OBJECT_SUPPLIED | OBJECT_GUESSED | OBJECT_INPUT)))
    return MARK_BIT(MARK_OBJECT_KEY);
  if (!(types_of(given) & ~TYPE_NUMBER)) return 0;
  if (types_of(given) == TYPE_STRING && take_built(vm, given)) return MARK_BIT(MARK_BUILT_KEY);
  bool is_cut = is_string(given) && as_string(given)->length > 1 && !as_string(given)->key;
  return MARK_BIT(MARK_DATA_KEY) | (is_cut ? MARK_BIT(MARK_CUT_KEY) : 0);
}

static uint32_t marks_of_index(OperationKind kind, Value target, Value given) {
  if (kind != OPERATION_LOAD || !is_list(target)) return 0;
  if (is_object(target) && as_object(target)->flags & (OBJECT_INPUT | OBJECT_OPEN)) return 0;
  uint32_t length = is_string(target) ? as_string(target)->length : as_object(target)->length;
  return (is_smi(given) && (uint32_t)as_smi(given) >= length ? MARK_BIT(MARK_PAST_END) : 0) |
         (is_object(target) && has_frozen_elements(as_object(target)) ? MARK_BIT(MARK_FROZEN) : 0);
}

static bool has_changed_key(Vm *vm, Value object, Key key) {
  KeyedState *state = keyed_state(vm);
  const CallStack *calls = &vm->heap.calls;
  uint32_t call = calls->depth > 0 ? calls->serials[calls->depth - 1] : 0;
  bool has_changed =
      value_is(state->key_object, object) && state->key_call == call && state->key_id != key.id;
  state->key_object = object;
  state->key_id = key.id;
  state->key_call = call;
  return has_changed && key.kind != KEY_UNKNOWN;
}

// `marks` are those of `given`, which has become `key`.
static Execution keyed_execution(Vm *vm, OperationKind kind, Value target, Value given, Key key,
                                 uint32_t marks) {
  Execution execution = execution_on(vm, kind, target);
  if (key.kind == KEY_INDEX) {
    execution.marks |= marks_of_index(kind, target, given) | (marks & MARK_BIT(MARK_OBJECT_KEY));
  } else if (is_number(given) && (is_list(target) || is_unknown(target))) {
    // The length of a list that stands for an unknown one is a guess.
    bool is_negative = as_number(given) < 0 && !(execution.marks & MARK_BIT(MARK_UNKNOWN_OBJECT));
    execution.marks |= is_negative ? MARK_BIT(MARK_NEGATIVE_INDEX) : 0;
  } else {
    execution.marks |= marks;
    if (key.kind == KEY_NAME && !is_unknown(given) && !is_nullish(given) &&
        !key_info(&vm->heap, key.id)->is_invented)
      execution.name = key.id;
  }
  if (marks & MARK_BIT(MARK_OBJECT_KEY) && has_changed_key(vm, given, key))
    execution.marks |= MARK_BIT(MARK_CHANGED_KEY);
  // An object has no more keys in a real run than here, so their loop repeats nothing by itself.
  if (marks & MARK_BIT(MARK_LISTED_KEY)) execution.repeated &= keyed_state(vm)->listing_repeats;
  return execution;
}

static bool is_private(const Vm *vm, Value given) {
  return is_symbol(given) && key_info(&vm->heap, as_symbol(given))->is_private;
}

static bool tests_register(const Instr *instr, uint32_t tested) {
  if (instr->op >= OP_JUMP_IF_TRUE && instr->op <= OP_JUMP_IF_DEFINED) return instr->b == tested;
  if (instr->op == OP_NOT || instr->op == OP_TYPEOF) return instr->b == tested;
  return instr->op >= OP_EQUAL && instr->op <= OP_INSTANCEOF && (instr->b == tested || instr->c == tested);
}

// Whether the running load's result is tested before anything is read from it. If not, a real run
// never goes out of bounds there, or it would fail. A loop's own test does so only for the client's made-up
// data.
static bool is_result_tested(const Frame *frame) {
  enum { FARTHEST_TEST = 32 };
  const Instr *load = &frame->code->instructions[frame->pc];
  const Instr *end = frame->code->instructions + frame->code->ir->code.count;
  uint32_t result = load->a;
  for (const Instr *next = load + 1; next < end && next < load + FARTHEST_TEST; next++) {
    if (next->op == OP_MOVE && next->b == result) result = next->a;
    if ((next->op == OP_GET_NAMED || next->op == OP_GET_KEYED) && next->b == result) return false;
    if (!tests_register(next, result)) continue;
    const Instr *jump = next->op >= OP_JUMP_IF_TRUE ? next : next + 1;
    return jump->op < OP_JUMP_IF_TRUE || jump->op > OP_JUMP_IF_DEFINED || !(jump->flags & IR_FLAG_LOOP_TEST);
  }
  return false;
}

Value keyed_get(Vm *vm, uint32_t site, Value target, Value given) {
  target = resolved(target);
  given = resolved(given);
  if (is_plain_index(target, given) || is_private(vm, given))
    return access_get(vm, site, target, access_key(vm, target, given, false), HOLE);
  uint32_t marks = marks_of_key(vm, given);
  Key key = access_key(vm, target, given, false);
  Value value = access_get(vm, site, target, key, HOLE);
  if (vm->unwinding || is_nullish(target)) return value;

  target = resolved(target);
  Execution execution = keyed_execution(vm, OPERATION_LOAD, target, given, key, marks);
  KeyedState *state = keyed_state(vm);
  execution.site = site;
  if (execution.marks & MARK_BIT(MARK_NEGATIVE_INDEX) && is_result_tested(vm->frame))
    execution.marks |= MARK_BIT(MARK_EXPECTED);
  if (is_kind(value, OBJECT_FUNCTION)) execution.marks |= MARK_BIT(MARK_METHOD);
  if (marks & MARK_BIT(MARK_LISTED_KEY) && value_is(target, state->enumerated))
    execution.marks |= MARK_BIT(MARK_ENUM_CACHE);
  uint32_t operation = record_operation(vm->heap.recorder, execution);
  // A copy may first look at what its target holds.
  if (!is_undefined(value)) state->last = (KeyedLoad){target, given, value, operation};
  return value;
}

static bool is_new_literal(const Vm *vm, const Object *object) {
  const Step *steps = vm->heap.facts->steps.items, *creation = &steps[steps[object->step].creation];
  return creation->kind == STEP_LITERAL && !(object->flags & OBJECT_PUBLISHED);
}

// How many of the loops around the running instruction began after the object was made. One more than a copy
// needs makes its target an accumulator, which no spread can stand for.
static int loops_since(const Vm *vm, const Object *object) {
  const Frame *frame = vm->frame;
  uint32_t maker = frame ? object->maker - frame->code->first_instruction : NONE;
  if (!frame || maker >= frame->code->ir->code.count) return 0;
  return frame->code->instructions[frame->pc].loop_depth - frame->code->instructions[maker].loop_depth;
}

static uint32_t marks_of_target(const Object *target) {
  bool is_shared =
      target->kind == OBJECT_FUNCTION || target->flags & (OBJECT_PROTOTYPE | OBJECT_EXPORTS | OBJECT_BUILTIN);
  return (is_shared ? MARK_BIT(MARK_SHARED) : 0) |
         (target->flags & OBJECT_CONSTRUCTING ? MARK_BIT(MARK_CONSTRUCTING) : 0);
}

void keyed_set(Vm *vm, uint32_t site, Value target, Value given, Value value) {
  target = resolved(target);
  given = resolved(given);
  bool is_plain = (is_smi(given) && as_smi(given) >= 0) || is_private(vm, given) || is_nullish(target);
  uint32_t marks = is_plain ? 0 : marks_of_key(vm, given);
  Key key = access_key(vm, target, given, true);
  if (!is_plain && !vm->unwinding) {
    Execution execution = keyed_execution(vm, OPERATION_STORE, target, given, key, marks);
    const KeyedLoad *last = &keyed_state(vm)->last;
    execution.site = site;
    execution.source = last->operation;
    if (is_object(target)) execution.marks |= marks_of_target(as_object(target));
    if (is_object(target) && as_object(target)->property_count == 0 &&
        is_new_literal(vm, as_object(target)) && loops_since(vm, as_object(target)) <= 1)
      execution.marks |= MARK_BIT(MARK_NEW_TARGET);
    if (is_string(given) && value_is(given, last->key) && value_is(resolved(value), resolved(last->value)) &&
        !value_is(target, last->object) && key.kind == KEY_NAME)
      execution.marks |= MARK_BIT(MARK_COPIED);
    record_operation(vm->heap.recorder, execution);
  }
  access_set(vm, site, target, key, value, STEP_KEYED_STORE);
}

bool keyed_has(Vm *vm, OperationKind kind, Value target, Value given) {
  given = resolved(given);
  if (is_private(vm, given)) return vm_has_own(vm, target, vm_to_key(vm, given));
  uint32_t marks = marks_of_key(vm, given);
  Key key = vm_to_key(vm, given);
  bool has = (kind == OPERATION_IN ? vm_has : vm_has_own)(vm, target, key);
  if (vm->unwinding) return has;
  target = resolved(target);
  Execution execution = keyed_execution(vm, kind, target, given, key, marks);
  if (marks & MARK_BIT(MARK_LISTED_KEY) && value_is(target, keyed_state(vm)->enumerated))
    execution.marks |= MARK_BIT(MARK_ENUM_CACHE);
  record_operation(vm->heap.recorder, execution);
  return has;
}

void note_visit(Vm *vm, const Object *array) {
  if (!has_frozen_elements(array)) return;
  Execution execution = execution_on(vm, OPERATION_VISIT, object_value(array));
  execution.marks |= MARK_BIT(MARK_FROZEN);
  // The array has no more elements in a real run, so only what is around the loop repeats it.
  const Frame *frame = vm->frame;
  const Instr *running = &frame->code->instructions[frame->pc];
  execution.repeated = frame->repeated || running->loop_depth > (running->op == OP_NEXT);
  record_operation(vm->heap.recorder, execution);
}

// Enumerations.

static bool inherits_enumerable(const Vm *vm, const Object *object) {
  for (Value link = object->prototype; is_object(link) && !(as_object(link)->flags & OBJECT_BUILTIN);
       link = as_object(link)->prototype) {
    const Object *prototype = as_object(link);
    if (prototype->used > 0) return true;
    for (const Property *own = prototype->properties; own < prototype->properties + prototype->property_count;
         own++)
      if (!(own->attributes & ATTRIBUTE_DONT_ENUM) && !key_info(&vm->heap, own->key)->is_symbol) return true;
  }
  return false;
}

static uint32_t marks_of_listing(const Vm *vm, OperationKind kind, const Object *object) {
  return (object->used > 0 ? MARK_BIT(MARK_INDEXED) : 0) |
         (kind == OPERATION_FOR_IN && inherits_enumerable(vm, object) ? MARK_BIT(MARK_INHERITED) : 0);
}

void note_enumeration(Vm *vm, OperationKind kind, Value target, uint32_t count) {
  target = resolved(target);
  if (vm->unwinding || (!is_object(target) && !is_unknown(target))) return;
  Execution execution = execution_on(vm, kind, target);
  if (execution.step != NONE) {
    execution.marks |= marks_of_listing(vm, kind, as_object(target));
    execution.properties = count;
  } else if (is_kind(target, OBJECT_ARRAY)) {
    execution.marks |= MARK_BIT(MARK_INDEXED);
  }
  keyed_state(vm)->listing_repeats = execution.repeated;
  keyed_state(vm)->enumerated = UNDEFINED;
  record_operation(vm->heap.recorder, execution);
}

void note_next_key(Vm *vm, Value target) {
  if (!is_object(target)) return;
  const Object *object = as_object(target);
  const Frame *frame = vm->frame;
  KeyedState *state = keyed_state(vm);
  state->listing_repeats = frame->repeated || frame->code->instructions[frame->pc].loop_depth > 1;
  if (object->flags & OBJECT_INPUT) {
    const Property *unknown = object_find(object, SYMBOL_UNKNOWN_PART);
    state->enumerated = unknown ? unknown->value : target;
  } else if (!value_is(state->enumerated, target)) {
    bool has_cache =
        !map_is_dictionary(vm->heap.maps, object->map) && !marks_of_listing(vm, OPERATION_FOR_IN, object);
    state->enumerated = has_cache ? target : UNDEFINED;
  }
}

// Copies and definitions.

// Whether the running copy made `source` too, which then gained a key that its own source lacked.
static bool has_grown(const Vm *vm, const Object *target, const Object *source) {
  if (source->maker != (target ? target->maker : vm->heap.cursor.instruction)) return false;
  StepKind last = vm->heap.facts->steps.items[source->step].kind;
  // These keys leave no step.
  if (source->used > 0 || map_is_dictionary(vm->heap.maps, source->map) ||
      key_info(&vm->heap, source->properties[source->property_count - 1].key)->is_invented)
    return true;
  // Keys that an episode knows are the few that the source spells.
  return !vm_in_episode(vm) && last != STEP_COPIED_KEY && last != STEP_CLONE;
}

static bool can_take_map(const Vm *vm, const Object *target, const Object *source) {
  return vm->traits->assign_clones && map_equal(map_info(vm->heap.maps, source->map).root, target->map);
}

void note_copy(Vm *vm, OperationKind kind, const Object *target, Value source) {
  source = resolved(source);
  if (vm->unwinding || !(types_of(source) & TYPE_REFERENCE)) return;
  Execution execution = execution_on(vm, kind, source);
  execution.marks |= marks_of_instruction(vm);
  // In `Object.assign(Object.assign({}, a), b)`, both calls fill one new object.
  bool is_new = target && is_new_literal(vm, target) && loops_since(vm, target) <= 0 &&
                (target->property_count == 0 || target->flags & OBJECT_OPEN ||
                 vm->heap.facts->steps.items[target->step].kind == STEP_ASSIGN);
  if (target) execution.marks |= marks_of_target(target) | (is_new ? MARK_BIT(MARK_NEW_TARGET) : 0);
  if (execution.step != NONE) {
    const Object *from = as_object(source);
    execution.properties = from->property_count + from->used;
    if (from->flags & OBJECT_OPEN) execution.marks |= MARK_BIT(MARK_OPEN);
    if (execution.properties == 0) execution.marks |= MARK_BIT(MARK_EMPTY);
    if (execution.properties > 0 && has_grown(vm, target, from)) execution.marks |= MARK_BIT(MARK_GROWN);
    if (is_new && can_take_map(vm, target, from)) execution.marks |= MARK_BIT(MARK_SAME_LAYOUT);
  }
  record_operation(vm->heap.recorder, execution);
}

void note_definition(Vm *vm, Value target, Key key) {
  target = resolved(target);
  if (vm->unwinding || (!is_object(target) && !is_unknown(target))) return;
  Execution execution = execution_on(vm, OPERATION_DEFINE, target);
  execution.marks |= marks_of_instruction(vm);
  if (is_object(target)) execution.marks |= marks_of_target(as_object(target));
  if (key.kind == KEY_NAME && !key_info(&vm->heap, key.id)->is_invented) execution.name = key.id;
  record_operation(vm->heap.recorder, execution);
}
