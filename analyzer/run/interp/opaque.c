// Properties of unknown values, and unknown keys of known ones.
#include "run/interp/machine.h"

static const double LOAD_FINDS_KEY = 0.65, STORE_FINDS_KEY = 0.4, NAME_MEANS_KEY = 0.65,
                    OVERRIDES_DEFAULT = 0.15;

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

bool opaque_is_method_call(const Vm *vm) {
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
  if (types && opaque_is_method_call(vm)) {
    if (types == (TYPE_STRING | TYPE_ARRAY))
      types = vm_decide(vm, hash_mix(unknown->seed, types), 0.6) ? TYPE_STRING : TYPE_ARRAY;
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
  if (unknown->source != SOURCE_INPUT) vm_escape(vm, value);
}

Value opaque_missing(Vm *vm, Object *object, Key key) {
  Heap *heap = &vm->heap;
  bool is_ambient = object->flags & OBJECT_AMBIENT;
  // What an object's missing properties were decided to be is kept beside it, so that it lists no more keys
  // than before.
  const Property *kept = object_find(object, SYMBOL_UNKNOWN_PART);
  Value rest =
      kept ? kept->value
           : unknown_new(heap, TYPE_OBJECT, is_ambient ? object->kind : vm_fresh_seed(vm, OBJECT_OPEN));
  if (!kept) {
    as_unknown(rest)->source = is_ambient                       ? SOURCE_ENVIRONMENT
                               : object->flags & OBJECT_BUILTIN ? SOURCE_COMPUTED
                                                                : SOURCE_INPUT;
    object_reveal(heap, object, SYMBOL_UNKNOWN_PART, rest, ATTRIBUTE_DONT_ENUM);
  }
  return opaque_get(vm, as_unknown(rest), key);
}

static bool is_candidate(const Vm *vm, const Property *property) {
  return !key_info(&vm->heap, property->key)->is_symbol && property->key != NAME_CONSTRUCTOR &&
         property->key != NAME_PROTOTYPE;
}

// The candidate with the highest hash, so that another key in the table changes few choices.
static void pick_name(const Vm *vm, const Object *object, uint64_t seed, uint64_t *best, Key *key) {
  enum { MOST_CANDIDATES = 256 };
  for (uint32_t i = 0; i < object->property_count && i < MOST_CANDIDATES; i++) {
    uint64_t rank = hash_mix(seed, key_info(&vm->heap, object->properties[i].key)->hash);
    if (rank <= *best || !is_candidate(vm, &object->properties[i])) continue;
    *best = rank;
    *key = name_key(object->properties[i].key);
  }
}

Key opaque_key(Vm *vm, Object *object, Key unknown, bool is_store) {
  uint64_t seed = hash_mix(unknown.id, vm->path.salt);
  if (object->kind == OBJECT_ARRAY || object->kind == OBJECT_TYPED_ARRAY ||
      object->kind == OBJECT_ARGUMENTS) {
    return index_key(vm_choose(vm, seed, object->length + (is_store && object->kind == OBJECT_ARRAY)));
  }
  Key key = key_invent(&vm->heap, unknown.id);
  if (object_find(object, key.id) || (object->flags & OBJECT_AMBIENT)) return key;
  if (!vm_decide(vm, seed, is_store ? STORE_FINDS_KEY : LOAD_FINDS_KEY)) return key;
  if (object->used > 0 && object->property_count == 0) {
    Key index = index_key(vm_choose(vm, seed, object->length));
    return is_hole(object_get_element(object, index.id)) ? key : index;
  }
  uint64_t best = 0;
  Key found = key;
  pick_name(vm, object, seed, &best, &found);
  // `this[name]()` dispatches to a method.
  for (Value link = object->prototype;
       !is_store && is_object(link) && !(as_object(link)->flags & OBJECT_BUILTIN);
       link = as_object(link)->prototype) {
    pick_name(vm, as_object(link), seed, &best, &found);
  }
  // A store may replace an entry of a table, but never a field of a record.
  return is_store && !key_info(&vm->heap, found.id)->is_invented ? key : found;
}

Key opaque_meaning(Vm *vm, Value target, Key key, bool is_store) {
  if (key.kind != KEY_NAME || !key_info(&vm->heap, key.id)->is_invented || !is_object(target)) return key;
  const Object *object = as_object(target);
  if ((object->flags & (OBJECT_INPUT | OBJECT_AMBIENT)) || object->kind != OBJECT_PLAIN ||
      object_find(object, key.id))
    return key;
  uint32_t meaning = table_get(&vm->path.meanings, key.id);
  if (meaning != NONE) return name_key(meaning);
  uint64_t seed = hash_mix(key_info(&vm->heap, key.id)->hash, vm->path.salt), best = 0;
  if (is_store || !decide_test(vm, seed, NAME_MEANS_KEY)) return key;
  Key found = key;
  for (Value link = target; is_object(link) && !(as_object(link)->flags & OBJECT_BUILTIN);
       link = as_object(link)->prototype) {
    pick_name(vm, as_object(link), seed, &best, &found);
  }
  if (key_info(&vm->heap, found.id)->is_invented) return key;
  table_set(vm->heap.arena, &vm->path.meanings, key.id, found.id);
  return found;
}

void opaque_override(Vm *vm, Object *target, Unknown *source) {
  enum { MOST_DEFAULTS = 64 };
  for (uint32_t i = 0; i < target->property_count && i < MOST_DEFAULTS; i++) {
    const Property *property = &target->properties[i];
    Key key = name_key(property->key);
    if (property->attributes || property->is_accessor || is_object(property->value) ||
        is_unknown(property->value))
      continue;
    if (hash_fraction(hash_mix(hash_mix(source->seed, key_seed(vm, key)), vm->path.salt)) >=
        OVERRIDES_DEFAULT)
      continue;
    Value value = opaque_get(vm, source, key);
    Types types = is_nullish(property->value) ? TYPE_ANY & ~TYPE_NULLISH : types_of(property->value);
    if (is_unknown(value)) unknown_narrow(&vm->heap, as_unknown(value), types);
    object_overwrite(&vm->heap, target, property, value);
  }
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
  uint32_t instruction = vm->heap.recorder.instruction;
  vm->heap.recorder.instruction = NONE;
  object_finish_array(&vm->heap, array, PACKED_ELEMENTS, STEP_BUILTIN);
  vm->heap.recorder.instruction = instruction;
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
                       : vm_choose(vm, hash_mix(unknown->seed, OP_ITERATE_KEYS), MAX_UNKNOWN_ELEMENTS);
  for (uint32_t i = 0; i < count; i++) {
    Key key = key_invent(heap, (uint32_t)hash_mix(unknown->seed, i));
    Value part = opaque_get(vm, unknown, key);
    if (is_unknown(part)) unknown_narrow(heap, as_unknown(part), TYPE_ANY & ~TYPE_NULLISH);
    object_install(heap, object, key.id, part, 0);
  }
  opaque_set(vm, unknown, view_key, object_value(object));
  return object_value(object);
}
