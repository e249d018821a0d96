// Properties of unknown values.
#include "run/interp/machine.h"

static uint64_t key_seed(const Vm *vm, Key key) {
  return key.kind == KEY_NAME ? key_info(&vm->heap, key.id)->hash : hash_mix(key.kind, key.id);
}

static Value field_key(Key key) { return tagged(TAG_SYMBOL, table_pair(key.kind, key.id)); }

static bool has_method(const Vm *vm, Intrinsic prototype, Key key) {
  return key.kind == KEY_NAME && key.id != NAME_CONSTRUCTOR &&
         object_find(vm->intrinsics[prototype], key.id) &&
         !object_find(vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE], key.id);
}

Types opaque_types_with_method(const Vm *vm, Key key) {
  Types types = 0;
  if (has_method(vm, INTRINSIC_STRING_PROTOTYPE, key)) types |= TYPE_STRING;
  if (has_method(vm, INTRINSIC_ARRAY_PROTOTYPE, key)) types |= TYPE_ARRAY;
  if (has_method(vm, INTRINSIC_NUMBER_PROTOTYPE, key)) types |= TYPE_NUMBER;
  if (has_method(vm, INTRINSIC_FUNCTION_PROTOTYPE, key)) types |= TYPE_FUNCTION;
  return types;
}

// Whether the access under way fetches a method to call, as in `x.split(...)`, and not an option of that
// name.
static bool is_method_call(const Vm *vm) {
  enum { LONGEST_ARGUMENTS = 64 };
  if (!vm->frame) return false;
  const IrFunction *ir = vm->frame->code->ir;
  const Instr *load = &ir->code.items[vm->frame->pc], *end = ir->code.items + ir->code.count;
  if (load->op != OP_GET_NAMED) return false;
  for (const Instr *next = load + 1; next < end && next < load + LONGEST_ARGUMENTS; next++) {
    if (next->op == OP_CALL && next->b <= load->a) return next->b == load->a;
    if (next->op == OP_GET_NAMED && next->a == load->a) return false;
  }
  return false;
}

Value opaque_use(Vm *vm, Value value, Key key) {
  value = resolved(value);
  if (!is_unknown(value)) return value;
  Unknown *unknown = as_unknown(value);
  bool is_whole = key.kind == KEY_UNKNOWN && key.id == 0;
  if (!is_whole) unknown_narrow(&vm->heap, unknown, TYPE_ANY & ~TYPE_NULLISH);
  if (unknown->origin != NONE && vm->client.use) vm->client.use(vm->client.context, unknown, key);
  if (!is_unknown(resolved(value))) return resolved(value);
  // A call of one of the language's own methods says what the receiver is.
  Types types = opaque_types_with_method(vm, key) & unknown->types;
  if (types && is_method_call(vm)) {
    if (types == (TYPE_STRING | TYPE_ARRAY))
      types = vm_decide(vm, QUESTION_IS_STRING, hash_mix(unknown->seed, types)) ? TYPE_STRING : TYPE_ARRAY;
    unknown_narrow(&vm->heap, unknown, types);
  }
  return unknown->types == TYPE_ARRAY ? vm_as_array(vm, value) : value;
}

static Value new_part(Vm *vm, const Unknown *whole, Key key) {
  Types types = TYPE_ANY;
  bool is_length = key.kind == KEY_NAME && key.id == NAME_LENGTH;
  if (is_length) types = TYPE_SMI;
  if (whole->types == TYPE_STRING && key.kind != KEY_NAME) types = TYPE_STRING;
  Value value = unknown_new(&vm->heap, types, hash_mix(whole->seed, key_seed(vm, key)));
  Unknown *part = as_unknown(value);
  if (is_length) part->low = whole->types == TYPE_STRING && whole->truth > 0;
  part->source = is_length ? SOURCE_COMPUTED : whole->source;
  part->is_unresolved = whole->is_unresolved;
  part->is_external = whole->is_external;
  part->depth = (uint8_t)(whole->depth + (whole->depth < UINT8_MAX));
  // An array's elements are there, where an object's options may not be.
  if (key.kind == KEY_INDEX) unknown_narrow(&vm->heap, part, TYPE_ANY & ~TYPE_NULLISH);
  if (whole->origin != NONE && !is_length)
    part->origin = vm->client.part(vm->client.context, whole->origin, key);
  return value;
}

Value opaque_get(Vm *vm, Unknown *unknown, Key key) {
  Value value = unknown->fields ? dict_get(unknown->fields, field_key(key)) : HOLE;
  if (!is_hole(value)) return resolved(value);
  if (key.kind == KEY_NAME && key.id != NAME_CONSTRUCTOR) {
    Intrinsic holder =
        unknown->types == TYPE_FUNCTION ? INTRINSIC_FUNCTION_PROTOTYPE : INTRINSIC_OBJECT_PROTOTYPE;
    const Property *method = object_find(vm->intrinsics[holder], key.id);
    if (method && !method->is_accessor && key.id != NAME_TO_STRING) return method->value;
  }
  value = new_part(vm, unknown, key);
  opaque_set(vm, unknown, key, value);
  return value;
}

void opaque_set(Vm *vm, Unknown *unknown, Key key, Value value) {
  if (!unknown->fields) {
    unknown_touch(&vm->heap, unknown);
    unknown->fields = dict_new(&vm->heap);
  }
  dict_set(&vm->heap, unknown->fields, field_key(key), value);
  if (unknown->source != SOURCE_INPUT) vm_escape_into(vm, unknown, value);
}

// The language and module loaders look for these, and take them to mean something.
static bool is_protocol(const Heap *heap, Key key) {
  return key.kind == KEY_NAME && (key_info(heap, key.id)->is_symbol || key.id == NAME_THEN ||
                                  key.id == NAME_DEFAULT || key.id == NAME_ES_MODULE);
}

Value opaque_missing(Vm *vm, Object *object, Key key) {
  Heap *heap = &vm->heap;
  bool is_ambient = object->flags & OBJECT_AMBIENT;
  // What an object's missing properties were decided to be is kept beside it, so that it lists no more keys
  // than before.
  const Property *kept = object_find(object, SYMBOL_UNKNOWN_PART);
  // The model of a library may have one answer for every name.
  if (kept && is_object(kept->value)) return is_protocol(heap, key) ? UNDEFINED : kept->value;
  Value rest =
      kept ? kept->value
           : unknown_new(heap, TYPE_OBJECT, is_ambient ? object->kind : vm_fresh_seed(vm, SALT_MISSING_PART));
  if (!kept) {
    as_unknown(rest)->source = is_ambient                       ? SOURCE_ENVIRONMENT
                               : object->flags & OBJECT_BUILTIN ? SOURCE_COMPUTED
                                                                : SOURCE_INPUT;
    as_unknown(rest)->is_external = as_unknown(rest)->source != SOURCE_INPUT;
    object_reveal(heap, object, SYMBOL_UNKNOWN_PART, rest, ATTRIBUTE_DONT_ENUM);
  }
  return opaque_get(vm, as_unknown(rest), key);
}

Key opaque_meaning(Vm *vm, Value target, Key key, bool is_store) {
  if (key.kind != KEY_NAME || !key_info(&vm->heap, key.id)->is_invented || !is_object(target)) return key;
  return vm->hooks.guesses.meaning(vm, as_object(target), key, is_store);
}

static uint32_t choose_length(Vm *vm, Unknown *unknown) {
  enum { LONGEST = 16 };
  uint32_t length =
      unknown->depth >= MAX_UNKNOWN_DEPTH ? 0 : 1 + vm_choose(vm, unknown->seed, MAX_UNKNOWN_ELEMENTS);
  Value known =
      unknown->fields ? resolved(dict_get(unknown->fields, field_key(name_key(NAME_LENGTH)))) : HOLE;
  if (is_smi(known)) return (uint32_t)fmax(0, fmin(as_smi(known), LONGEST));
  if (!is_unknown(known)) return length;
  length =
      (uint32_t)fmax(0, fmin(fmin(fmax(length, as_unknown(known)->low), as_unknown(known)->high), LONGEST));
  unknown_resolve(&vm->heap, as_unknown(known), number_value(length));
  return length;
}

// What the unknown was found to have, or was given, stays: else a later store would be blamed for adding it.
static void keep_named_fields(Vm *vm, const Unknown *unknown, Object *array) {
  for (uint32_t i = 0; unknown->fields && i < unknown->fields->count; i++) {
    const DictEntry *field = &unknown->fields->entries[i];
    Key key = name_key((uint32_t)field->key.bits);
    bool may_be_absent = is_unknown(field->value) && (types_of(field->value) & TYPE_UNDEFINED);
    if (may_be_absent || field->key.bits != field_key(key).bits || key.id == NAME_LENGTH ||
        key.id == SYMBOL_UNKNOWN_PART || is_object(chain_holder(array->prototype, key.id)))
      continue;
    object_install(&vm->heap, array, key.id, field->value, 0);
  }
}

Value vm_as_array(Vm *vm, Value value) {
  value = resolved(value);
  if (!is_unknown(value) || !(types_of(value) & TYPE_REFERENCE)) return value;
  Unknown *unknown = as_unknown(value);
  Object *array = vm_start_array(vm);
  for (uint32_t i = 0, length = choose_length(vm, unknown); i < length; i++) {
    Value element = opaque_get(vm, unknown, index_key(i));
    if (is_unknown(element) && unknown->element_types)
      unknown_narrow(&vm->heap, as_unknown(element), unknown->element_types);
    object_put_element(&vm->heap, array, i, element);
  }
  // One history for them all, since where it was first used as an array says nothing of where it was made.
  uint32_t instruction = vm->heap.cursor.instruction;
  vm->heap.cursor.instruction = NONE;
  object_finish_array(&vm->heap, array, PACKED_ELEMENTS, STEP_BUILTIN);
  vm->heap.cursor.instruction = instruction;
  array->flags |= OBJECT_INPUT | OBJECT_PUBLISHED;
  keep_named_fields(vm, unknown, array);
  unknown_resolve(&vm->heap, unknown, object_value(array));
  return object_value(array);
}

Value vm_as_object(Vm *vm, Value value) {
  value = opaque_use(vm, value, (Key){KEY_UNKNOWN, 0});
  if (!is_unknown(value) || !(types_of(value) & TYPE_REFERENCE)) return value;
  Heap *heap = &vm->heap;
  Unknown *unknown = as_unknown(value);
  // It is a view for listing keys. The unknown itself stays unknown, for its map is not known any better.
  const Key view_key = name_key(SYMBOL_UNKNOWN_PART);
  Value view = unknown->fields ? dict_get(unknown->fields, field_key(view_key)) : HOLE;
  if (!is_hole(view)) return view;
  Object *object =
      vm_new_builtin(vm, OBJECT_PLAIN, vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE], UNDEFINED, HOLEY_ELEMENTS);
  object->flags |= OBJECT_INPUT | OBJECT_OPEN | OBJECT_PUBLISHED;
  object_install(heap, object, SYMBOL_UNKNOWN_PART, value, ATTRIBUTE_DONT_ENUM);
  uint32_t count = unknown->depth >= MAX_UNKNOWN_DEPTH
                       ? 0
                       : vm_choose(vm, hash_mix(unknown->seed, SALT_KEY_COUNT), MAX_UNKNOWN_ELEMENTS);
  for (uint32_t i = 0; i < count; i++) {
    Key key = key_invent(heap, (uint32_t)hash_mix(unknown->seed, i));
    Value part = opaque_get(vm, unknown, key);
    if (is_unknown(part)) unknown_narrow(heap, as_unknown(part), TYPE_ANY & ~TYPE_NULLISH);
    object_install(heap, object, key.id, part, 0);
  }
  opaque_set(vm, unknown, view_key, object_value(object));
  return object_value(object);
}
