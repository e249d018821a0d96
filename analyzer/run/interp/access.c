// The accesses of the source, each recorded at its site with the history of its receiver.
#include "run/interp/machine.h"
#include "run/interp/operations.h"

static inline uint32_t history_of(Vm *vm, Value value) {
  if (is_object(value)) object_migrate(&vm->heap, as_object(value));
  if (is_object(value)) return as_object(value)->step;
  Types types = types_of(value);
  if (types == TYPE_STRING) return vm->string_step;
  if (types == TYPE_BOOLEAN) return vm->boolean_step;
  if (types == TYPE_SYMBOL) return vm->symbol_step;
  return types & ~TYPE_NUMBER ? NONE : vm->number_step;
}

static inline uint32_t marks_of_receiver(Value receiver) {
  uint32_t flags = is_object(receiver) ? as_object(receiver)->flags : 0;
  return (flags & OBJECT_AMBIENT ? ACCESS_AMBIENT : 0) | (flags & OBJECT_SUPPLIED ? ACCESS_SUPPLIED : 0) |
         (flags & OBJECT_GUESSED ? ACCESS_GUESSED : 0) |
         (flags & (OBJECT_UNSURE | OBJECT_INPUT) ? ACCESS_DOUBTFUL : 0);
}

static inline uint32_t marks_of_value(const Vm *vm, Value value) {
  bool is_small = is_target_smi(&vm->heap, value);
  bool is_fraction =
      (is_number(value) && !is_small) || (is_unknown(value) && as_unknown(value)->types == TYPE_DOUBLE);
  return (is_small ? ACCESS_SMI : 0) | (is_fraction ? ACCESS_DOUBLE : 0) |
         (is_nullish(value) ? ACCESS_NULLISH : 0);
}

// What most loads find, with no code to run and no prototype to look at; else HOLE.
static inline Value plain_value(const Object *object, Key key, uint32_t *marks) {
  if (key.kind == KEY_INDEX) return key.id < object->allocated ? object->elements[key.id] : HOLE;
  if (key.kind != KEY_NAME) return HOLE;
  const Property *own = object_find(object, key.id);
  // Accessors and exports are both tagged as cells.
  if (own) return has_tag(own->value, TAG_CELL) ? HOLE : own->value;
  *marks |= ACCESS_ABSENT;
  return key.id == NAME_LENGTH && object->kind == OBJECT_ARRAY ? number_value(object->length) : HOLE;
}

// A private name is never inherited, and only its class can add it.
static bool lacks_private(const Vm *vm, Value target, Key key) {
  if (key.kind != KEY_NAME || !key_info(&vm->heap, key.id)->is_private || is_unknown(target)) return false;
  return !is_object(target) ||
         (!object_find(as_object(target), key.id) && !(as_object(target)->flags & OBJECT_INPUT));
}

// Made-up text says nothing of the forms that real text takes.
static void note_string_read(Vm *vm, uint32_t site, String *string) {
  if (site != NONE && !vm_is_made_up(vm)) record_string_map(vm->heap.recorder, site, string_map(string));
}

Value access_get(Vm *vm, uint32_t site, Value target, Key key, Value receiver) {
  if (!is_object(target)) target = opaque_use(vm, target, key);
  if (vm->unwinding) return UNDEFINED;
  uint32_t step = history_of(vm, target), marks = marks_of_receiver(target);
  Value value = is_object(target) ? resolved(plain_value(as_object(target), key, &marks)) : HOLE;
  if (!is_object(target) && key.kind == KEY_NAME) marks |= ACCESS_ABSENT;
  if (is_string(target)) note_string_read(vm, site, as_string(target));
  if (is_hole(value) && lacks_private(vm, target, key)) return vm_fail_brand(vm);
  if (is_hole(value)) value = property_get(vm, target, key, is_hole(receiver) ? target : receiver, site);
  // If an unknown was taken for a primitive that lacks the property, a real client most likely had an object.
  if (is_unknown(target) && is_nullish(value) && vm_in_trial(vm)) step = NONE;
  if (!is_nullish(target)) record_access(vm->heap.recorder, site, step, marks | marks_of_value(vm, value));
  return value;
}

// A method that the client calls on a prototype may be meant for its heirs, so what it stores in `this` is
// taken to discard no cache.
static void excuse_receiver(Vm *vm, uint32_t site, Object *receiver) {
  if (site == NONE || !vm->heap.facts->sites.items[site].is_on_this) return;
  object_touch(&vm->heap, receiver);
  receiver->looked_through = 0;
}

void access_set(Vm *vm, uint32_t site, Value target, Key key, Value value, StepKind how) {
  if (!is_object(target)) target = opaque_use(vm, target, key);
  if (vm->unwinding) return;
  value = resolved(value);
  uint32_t marks = marks_of_receiver(target) | marks_of_value(vm, value), step = history_of(vm, target);
  bool is_named = is_object(target) && key.kind == KEY_NAME;
  const Property *own = is_named ? object_find(as_object(target), key.id) : NULL;
  if (!own && lacks_private(vm, target, key)) {
    vm_fail_brand(vm);
    return;
  }
  if (is_named && !own) marks |= ACCESS_ABSENT;
  if (is_object(target) && as_object(target) == vm->heap.made_up_receiver)
    excuse_receiver(vm, site, as_object(target));
  if (!is_nullish(target)) record_access(vm->heap.recorder, site, step, marks);
  // An ordinary field has no attributes, and needs no second search.
  if (own && !own->attributes && !own->is_accessor && key.id != NAME_PROTOTYPE) {
    object_overwrite(&vm->heap, as_object(target), own, value);
  } else {
    vm_set(vm, target, key, value, how);
  }
}

Key access_key(Vm *vm, Value target, Value given, bool is_store) {
  if (is_smi(given) && as_smi(given) >= 0) return index_key((uint32_t)as_smi(given));
  Key key = vm_to_key(vm, given);
  target = resolved(target);
  if (key.kind != KEY_UNKNOWN || !is_object(target)) return opaque_meaning(vm, target, key, is_store);
  uint32_t seed = key.id;
  key = vm->hooks.guesses.key(vm, as_object(target), key, is_store);
  // From here on, the unknown is the key that it was taken for.
  given = resolved(given);
  if (!is_unknown(given)) return key;
  if (key.kind == KEY_INDEX && (types_of(given) & TYPE_NUMBER)) {
    unknown_resolve(&vm->heap, as_unknown(given), number_value(key.id));
  } else if (key.kind == KEY_NAME && key.id != key_invent(&vm->heap, seed).id &&
             (types_of(given) & TYPE_STRING)) {
    unknown_resolve(&vm->heap, as_unknown(given), key_to_value_from(&vm->heap, key, STRING_DATA));
  }
  return key;
}

// The site that loaded the method, or opened the iterator, which the running instruction uses; or NONE.
static uint32_t visiting_site(const Frame *frame) {
  const Instr *code = frame->code->ir->code.items, *running = code + frame->pc;
  if (running->op != OP_CALL && running->op != OP_NEXT) return NONE;
  Op source = running->op == OP_CALL ? OP_GET_NAMED : OP_ITERATE;
  for (uint32_t pc = frame->pc; pc-- > 0;) {
    if (code[pc].op == source && code[pc].a == running->b)
      return frame->code->module->first_site + code[pc].d;
  }
  return NONE;
}

void access_visit(Vm *vm, const Object *array, Value element) {
  if (!array || !vm->frame || array->elements_kind < PACKED_ELEMENTS) return;
  note_visit(vm, array);
  const Step *steps = vm->heap.facts->steps.items, *step = &steps[array->step];
  if (step->kind != STEP_ELEMENTS ||
      elements_with_holes(steps[step->parent].elements) != HOLEY_DOUBLE_ELEMENTS)
    return;
  uint32_t site = visiting_site(vm->frame);
  if (site != NONE)
    record_access(vm->heap.recorder, site, array->step, ACCESS_ABSENT | marks_of_value(vm, element));
}

Value access_iterate(Vm *vm, uint32_t site, Value iterable) {
  iterable = resolved(iterable);
  if (is_object(iterable))
    record_access(vm->heap.recorder, site, as_object(iterable)->step, marks_of_receiver(iterable));
  return iterate_at_site(vm, site, iterable);
}

Value global_get(Vm *vm, Key key) {
  Object *global = vm->intrinsics[INTRINSIC_GLOBAL];
  const Models *models = &vm->frame->code->module->models;
  Value model = models->context && !object_find(global, key.id) ? models->global(models->context, key) : HOLE;
  return is_hole(model) ? vm_get(vm, object_value(global), key) : model;
}
