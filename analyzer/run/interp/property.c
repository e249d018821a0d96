// Reading and writing properties as the language does: through prototypes, accessors and primitives.
#include "run/heap/bytes.h"
#include "run/interp/machine.h"
#include "run/interp/proxy.h"
#include "run/interp/reliance.h"

static bool is_name(Key key, uint32_t name) { return key.kind == KEY_NAME && key.id == name; }

// A chain can be of any length, so each link counts as an instruction.
static Value next_link(Vm *vm, Value link) {
  vm->instructions++;
  return as_object(link)->prototype;
}

static Value function_property(Vm *vm, Object *function, uint32_t key) {
  const Closure *closure = closure_of(function);
  const Code *code = closure->code;
  if (key == NAME_LENGTH) return number_value(code ? code->ir->length : closure->length);
  if (key != NAME_NAME) return HOLE;
  if (code && code->ir->name != NONE) return module_string(vm, code->module, code->ir->name);
  return key_to_value(&vm->heap, name_key(closure->name));
}

static const Property *find_own(Vm *vm, Object *object, uint32_t key) {
  if (key == NAME_PROTOTYPE && (object->flags & OBJECT_LAZY)) function_make_prototype(vm, object);
  return object_find(object, key);
}

// An own value that is in no list of properties, or HOLE.
static Value implicit_value(Vm *vm, Object *object, Key key) {
  if (key.kind == KEY_INDEX && object->kind == OBJECT_TYPED_ARRAY && key.id < object->length)
    return bytes_load(&vm->heap, typed_array_element(object, key.id), object->elements_kind, false);
  if (key.kind == KEY_INDEX) return object_get_element(object, key.id);
  if (key.id == NAME_LENGTH && (object->kind == OBJECT_ARRAY || object->kind == OBJECT_TYPED_ARRAY)) {
    return number_value(object->length);
  }
  return object->kind == OBJECT_FUNCTION ? function_property(vm, object, key.id) : HOLE;
}

static Value value_of(Vm *vm, const Property *property, Value receiver) {
  if (property->is_accessor) {
    Value getter = property_accessor(property)->getter;
    return is_undefined(getter) ? UNDEFINED : vm_call(vm, getter, receiver, NULL, 0);
  }
  return resolved(has_tag(property->value, TAG_CELL) ? as_cell(property->value)->value : property->value);
}

// Whether the file of the class stores the key. Such a field does not come from its unseen base.
static bool is_own_field(const Vm *vm, const Object *prototype, Key key) {
  const Property *constructor = object_find(prototype, NAME_CONSTRUCTOR);
  const Code *code = constructor && key.kind == KEY_NAME ? code_of(constructor->value) : NULL;
  return code && table_get(&vm->stored_keys, table_pair(code->unit->file, key.id)) != NONE;
}

static Value get_from_object(Vm *vm, Object *object, Key key, Value receiver, uint32_t site) {
  if (key.kind == KEY_UNKNOWN) key = vm->hooks.guesses.key(vm, object, key, false);
  Object *open = NULL;
  for (Object *link = object;;) {
    if (link->is_proxy) return proxy_get(vm, object_value(link), key, receiver);
    const Property *property = key.kind == KEY_NAME ? find_own(vm, link, key.id) : NULL;
    if (link != object && site != NONE && !(link->flags & OBJECT_BUILTIN)) link->looked_through = site + 1;
    if (property) return value_of(vm, property, receiver);
    Value value = implicit_value(vm, link, key);
    if (!is_hole(value)) return resolved(value);
    bool is_open =
        (link->flags & (OBJECT_OPEN | OBJECT_AMBIENT)) || (link->awaits_constructor && !object->data);
    if (!open && is_open) open = link;
    Value above = resolved(next_link(vm, object_value(link)));
    if (is_unknown(above))
      return is_own_field(vm, link, key) ? UNDEFINED : opaque_get(vm, as_unknown(above), key);
    if (!is_object(above) || above.bits == object_value(object).bits) break;
    link = as_object(above);
  }
  return open ? opaque_missing(vm, open, key) : UNDEFINED;
}

Object *primitive_prototype(const Vm *vm, Types types) {
  if (types == TYPE_STRING) return vm->intrinsics[INTRINSIC_STRING_PROTOTYPE];
  if (types == TYPE_BOOLEAN) return vm->intrinsics[INTRINSIC_BOOLEAN_PROTOTYPE];
  if (types == TYPE_SYMBOL) return vm->intrinsics[INTRINSIC_SYMBOL_PROTOTYPE];
  return types & ~TYPE_NUMBER ? NULL : vm->intrinsics[INTRINSIC_NUMBER_PROTOTYPE];
}

static Value get_from_string(Vm *vm, String *string, Key key) {
  if (is_name(key, NAME_LENGTH)) return number_value(string->length);
  if (key.kind == KEY_UNKNOWN)
    return unknown_new(&vm->heap, TYPE_STRING, hash_mix(string_hash(string), key.id));
  if (key.kind != KEY_INDEX) return HOLE;
  return key.id < string->length ? string_value(string_from_units(&vm->heap, &string->units[key.id], 1))
                                 : UNDEFINED;
}

Value property_get(Vm *vm, Value target, Key key, Value receiver, uint32_t site) {
  if (is_object(target)) return get_from_object(vm, as_object(target), key, receiver, site);
  if (is_nullish(target)) return vm_fail(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE);
  Object *prototype = primitive_prototype(vm, types_of(target));
  if (is_unknown(target) && (!prototype || key.kind != KEY_NAME || key.id == NAME_LENGTH)) {
    return opaque_get(vm, as_unknown(target), key);
  }
  Value value = is_string(target) ? get_from_string(vm, as_string(target), key) : HOLE;
  if (!is_hole(value)) return value;
  return key.kind == KEY_NAME ? get_from_object(vm, prototype, key, receiver, NONE) : UNDEFINED;
}

Value vm_get(Vm *vm, Value target, Key key) {
  if (vm->unwinding) return UNDEFINED;
  target = opaque_use(vm, target, key);
  return property_get(vm, target, key, target, NONE);
}

void vm_define(Vm *vm, Object *object, Key key, Value value, StepKind how) {
  if (vm->unwinding) return;
  if (key.kind == KEY_UNKNOWN) key = vm->hooks.guesses.key(vm, object, key, true);
  while (object->is_proxy && !(key.kind == KEY_NAME && key_info(&vm->heap, key.id)->is_private))
    object = as_object(proxy_target(object_value(object)));
  if (key.kind == KEY_INDEX) {
    object_set_element(&vm->heap, object, key.id, value);
    return;
  }
  const KeyInfo *info = key_info(&vm->heap, key.id);
  if (object->integrity != INTEGRITY_OPEN && !info->is_private && !object_find(object, key.id)) return;
  object_define(&vm->heap, object, key.id, value, info->is_private ? ATTRIBUTE_DONT_ENUM : 0, how);
}

static void set_length(Vm *vm, Object *array, Value length) {
  length = vm_to_number(vm, length);
  if (is_unknown(length)) {
    object_set_length(&vm->heap, array, vm_choose(vm, as_unknown(length)->seed, array->length + 1));
  } else if (as_number(length) >= 0 && as_number(length) <= UINT32_MAX) {
    object_set_length(&vm->heap, array, (uint32_t)as_number(length));
  }
}

// Strict code and builtins, whose stores are STEP_ASSIGN, throw where sloppy code goes on.
void property_refuse(Vm *vm, StepKind how) {
  bool is_strict = vm->frame && (vm->frame->code->ir->flags & IR_FUNCTION_STRICT);
  if ((is_strict || how == STEP_ASSIGN) && !vm->hooks.forcing.passes_error(vm, ERROR_REFUSED))
    vm_fail(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE);
}

// Whether an accessor or a read-only property on the chain took the store.
static bool is_intercepted(Vm *vm, const Property *property, Value receiver, Value value, StepKind how) {
  if (!property->is_accessor && !(property->attributes & ATTRIBUTE_READ_ONLY)) return false;
  Value setter = property->is_accessor ? property_accessor(property)->setter : UNDEFINED;
  if (is_undefined(setter)) {
    property_refuse(vm, how);
  } else {
    vm->heap.is_storing_box = false;
    vm_call(vm, setter, receiver, &value, 1);
  }
  return true;
}

// Notes what a new property hides.
static void note_hidden(Vm *vm, const Object *object, uint32_t key) {
  Recorder *recorder = vm->heap.recorder;
  Value holder = chain_holder(object->prototype, key);
  if (is_unknown(holder)) {
    record_reliance(recorder, object->step, key, RELIES_ON_UNKNOWN);
  } else if (is_object(holder)) {
    record_reliance(recorder, object->step, key, RELIES_ON_DEFAULT);
    if (!is_kind(object_find(as_object(holder), key)->value, OBJECT_FUNCTION))
      record_reliance(recorder, object->step, key, RELIES_ON_SETTING);
  } else if (!vm_in_episode(vm) && is_object(object->prototype)) {
    vec_push(&vm->heap.lasting, &vm->reliances.early_properties,
             (EarlyProperty){object->prototype, object->step, key});
  }
  if (object->flags & OBJECT_PROTOTYPE) return;
  for (Value link = object->prototype; is_object(link) && !(as_object(link)->flags & OBJECT_BUILTIN);
       link = as_object(link)->prototype)
    object_add_flags(&vm->heap, as_object(link), OBJECT_HAS_HEIRS);
}

void vm_note_late_defaults(Vm *vm) {
  for (uint32_t i = 0; i < vm->reliances.early_properties.count; i++) {
    const EarlyProperty *early = &vm->reliances.early_properties.items[i];
    if (!is_object(chain_holder(early->prototype, early->key))) continue;
    // A constructor cannot copy a default that is not there yet.
    record_reliance(vm->heap.recorder, early->step, early->key, RELIES_ON_DEFAULT);
    record_reliance(vm->heap.recorder, early->step, early->key, RELIES_ON_UNKNOWN);
  }
}

static void set_name(Vm *vm, Object *object, Key key, Value value, StepKind how) {
  if (key.id == NAME_PROTOTYPE && (object->flags & OBJECT_LAZY)) {
    object_install(&vm->heap, object, NAME_PROTOTYPE, UNDEFINED, ATTRIBUTE_DONT_ENUM | ATTRIBUTE_DONT_DELETE);
    object->flags &= (uint16_t)~OBJECT_LAZY;
  }
  const Property *own = object_find(object, key.id);
  if (own) {
    if (is_intercepted(vm, own, object_value(object), value, how)) return;
    object_overwrite(&vm->heap, object, own, value);
    if (key.id == NAME_PROTOTYPE && object->kind == OBJECT_FUNCTION)
      object_use_as_prototype(&vm->heap, value);
    return;
  }
  if (key.id == NAME_LENGTH && object->kind == OBJECT_ARRAY) set_length(vm, object, value);
  if (!is_hole(implicit_value(vm, object, key))) return;
  Value first = key_info(&vm->heap, key.id)->is_guarded ? object->prototype : NULL_VALUE;
  for (Value link = first; is_object(link); link = next_link(vm, link)) {
    const Property *inherited = object_find(as_object(link), key.id);
    if (inherited && is_intercepted(vm, inherited, object_value(object), value, how)) return;
    if (inherited) break;
  }
  if (object->integrity != INTEGRITY_OPEN && !key_info(&vm->heap, key.id)->is_private)
    property_refuse(vm, how);
  uint32_t steps = vm->heap.facts->steps.count;
  vm_define(vm, object, key, value, how);
  if (vm->heap.facts->steps.count > steps) note_hidden(vm, object, key.id);
}

void vm_set(Vm *vm, Value target, Key key, Value value, StepKind how) {
  if (vm->unwinding) return;
  target = opaque_use(vm, target, key);
  value = resolved(value);
  if (is_unknown(target)) opaque_set(vm, as_unknown(target), key, value);
  if (is_nullish(target)) vm_fail(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE);
  if (!is_object(target)) return;
  Object *object = as_object(target);
  if (key.kind == KEY_UNKNOWN) key = vm->hooks.guesses.key(vm, object, key, true);
  if (object->is_proxy) {
    if (!proxy_set(vm, target, key, value, target, how)) property_refuse(vm, how);
  } else if (key.kind == KEY_INDEX) {
    if (object->kind == OBJECT_TYPED_ARRAY && is_object(value)) value = vm_to_number(vm, value);
    if (!object_set_element(&vm->heap, object, key.id, value)) property_refuse(vm, how);
  } else {
    set_name(vm, object, key, value, how);
  }
}

static bool has_property(Vm *vm, Value target, Key key, bool inherited) {
  target = opaque_use(vm, target, key);
  if (is_string(target))
    return key.kind == KEY_INDEX ? key.id < as_string(target)->length : is_name(key, NAME_LENGTH);
  // A test for a key that is not known may be one for any.
  if (key.kind == KEY_UNKNOWN) rely_on_keys(vm, target, RELIES_ON_TEST);
  if (is_object(target) && key.kind == KEY_UNKNOWN)
    key = vm->hooks.guesses.key(vm, as_object(target), key, false);
  key = opaque_meaning(vm, target, key, false);
  Value link = target;
  for (; is_object(link); link = inherited ? next_link(vm, link) : NULL_VALUE) {
    Object *object = as_object(link);
    if (object->is_proxy) return proxy_has(vm, link, key, inherited);
    if ((key.kind == KEY_NAME && find_own(vm, object, key.id)) || !is_hole(implicit_value(vm, object, key)))
      return true;
  }
  if (is_object(target) && key.kind == KEY_NAME && !key_info(&vm->heap, key.id)->is_invented)
    record_reliance(vm->heap.recorder, as_object(target)->step, key.id, RELIES_ON_TEST);
  bool may_have =
      is_unknown(link) || (is_object(target) && (as_object(target)->flags & (OBJECT_OPEN | OBJECT_AMBIENT)));
  if (!may_have || (key.kind == KEY_NAME && key_info(&vm->heap, key.id)->is_private)) return false;
  Value value =
      is_unknown(link) ? opaque_get(vm, as_unknown(link), key) : opaque_missing(vm, as_object(target), key);
  vm->test.is_negated = !vm->test.is_negated;
  return !vm_has_type(vm, value, TYPE_UNDEFINED);
}

bool vm_has(Vm *vm, Value target, Key key) { return !vm->unwinding && has_property(vm, target, key, true); }

bool vm_has_own(Vm *vm, Value target, Key key) {
  return !vm->unwinding && has_property(vm, target, key, false);
}

bool vm_delete(Vm *vm, Value target, Key key) {
  if (vm->unwinding) return false;
  target = opaque_use(vm, target, key);
  if (is_proxy(target)) return proxy_delete(vm, target, key);
  if (is_unknown(target)) opaque_set(vm, as_unknown(target), key, UNDEFINED);
  bool is_foreign = !is_object(target) || as_object(target)->flags & (OBJECT_SUPPLIED | OBJECT_INPUT);
  if (is_foreign && key.kind == KEY_NAME) record_reliance(vm->heap.recorder, NONE, key.id, RELIES_ON_DELETE);
  if (!is_object(target)) return true;
  Object *object = as_object(target);
  // Only a table is indexed by what the analysis cannot see; to pick one of a record's fields would be to
  // make up a fault.
  if (key.kind == KEY_UNKNOWN) key = key_invent(&vm->heap, key.id);
  if (key.kind == KEY_INDEX) {
    object_delete_element(&vm->heap, object, key.id);
    return is_hole(object_get_element(object, key.id));
  }
  return vm_tick(vm, object->property_count / 32) && object_delete(&vm->heap, object, key.id);
}

Value vm_prototype_of(Vm *vm, Value value) {
  value = opaque_use(vm, value, (Key){KEY_UNKNOWN, 0});
  if (is_proxy(value)) return proxy_prototype(vm, value);
  if (is_object(value)) return resolved(as_object(value)->prototype);
  if (is_nullish(value)) return vm_fail(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE);
  Object *prototype = primitive_prototype(vm, types_of(value));
  if (prototype) return object_value(prototype);
  // What a caller hands in, and has not been matched with one of the program's classes, is plain data.
  if (as_unknown(value)->source == SOURCE_INPUT)
    return object_value(vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE]);
  return unknown_new(&vm->heap, TYPE_OBJECT | TYPE_NULL, hash_mix(as_unknown(value)->seed, SALT_PROTOTYPE));
}

static bool unknown_is_instance(Vm *vm, Unknown *unknown, Value constructor, Value prototype) {
  if (is_object(prototype) && as_object(prototype)->id == ARRAY_PROTOTYPE_ID) {
    return vm_has_type(vm, unknown_value(unknown), TYPE_ARRAY);
  }
  uint64_t kind = code_of(constructor) ? code_of(constructor)->seed : seed_of(&vm->heap, constructor);
  if (!(unknown->types & TYPE_REFERENCE) ||
      !vm_decide(vm, QUESTION_IS_INSTANCE, hash_mix(unknown->seed, kind)))
    return false;
  unknown_narrow(&vm->heap, unknown, TYPE_REFERENCE);
  if (is_object(prototype) && code_of(constructor) && vm->client.instance) {
    vm->client.instance(vm->client.context, unknown, as_object(prototype));
  }
  return true;
}

bool vm_instance_of(Vm *vm, Value value, Value constructor) {
  value = resolved(value);
  constructor = resolved(constructor);
  if (!(types_of(constructor) & TYPE_REFERENCE))
    return vm_truthy(vm, vm_fail(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE));
  Value hook = is_object(constructor) ? vm_get(vm, constructor, name_key(SYMBOL_HAS_INSTANCE)) : UNDEFINED;
  if (code_of(hook) || (is_kind(hook, OBJECT_FUNCTION) && is_object(value)))
    return vm_truthy(vm, vm_call(vm, hook, constructor, &value, 1));
  Value prototype = vm_get(vm, constructor, name_key(NAME_PROTOTYPE));
  if (is_unknown(value)) return unknown_is_instance(vm, as_unknown(value), constructor, prototype);
  Value link = value;
  while (is_object(link)) {
    link = is_proxy(link) ? proxy_prototype(vm, link) : next_link(vm, link);
    if (value_is(link, prototype)) return true;
  }
  return is_unknown(link) && !code_of(constructor) &&
         vm_decide(vm, QUESTION_IS_INSTANCE, seed_of(&vm->heap, constructor));
}

static int compare_indices(const void *left, const void *right) {
  return COMPARE(((const Key *)left)->id, ((const Key *)right)->id);
}

static void add_indices(Vm *vm, const Object *object, KeyVec *keys) {
  uint32_t end = object->kind == OBJECT_TYPED_ARRAY || object->length < object->allocated ? object->length
                                                                                          : object->allocated;
  if (!vm_tick(vm, end / 8)) return;
  for (uint32_t i = 0; i < end; i++) {
    if (object->kind == OBJECT_TYPED_ARRAY || !is_hole(object_get_element(object, i)))
      vec_push(vm->heap.arena, keys, index_key(i));
  }
  if (!object->dict || object->kind == OBJECT_MAP || object->kind == OBJECT_SET) return;
  for (uint32_t i = 0; i < object->dict->count; i++) {
    Value index = object->dict->entries[i].key;
    if (!is_hole(index) && as_number(index) >= end)
      vec_push(vm->heap.arena, keys, index_key((uint32_t)as_number(index)));
  }
  vec_sort(keys, compare_indices);
}

static void add_names(Vm *vm, const Object *object, KeyVec *keys, uint32_t options) {
  for (uint32_t i = 0; i < object->property_count; i++) {
    const Property *property = &object->properties[i];
    const KeyInfo *info = key_info(&vm->heap, property->key);
    bool is_wanted = info->is_symbol ? options & KEYS_SYMBOLS : !(options & KEYS_NO_STRINGS);
    bool is_visible = (options & KEYS_HIDDEN) || !(property->attributes & ATTRIBUTE_DONT_ENUM);
    if (!is_wanted || !is_visible || info->is_private) continue;
    vec_push(vm->heap.arena, keys, name_key(property->key));
  }
}

KeyVec vm_own_keys(Vm *vm, Object *object, uint32_t options) {
  if (object->is_proxy) return proxy_own_keys(vm, object_value(object), options);
  KeyVec keys = {0};
  if (!vm_tick(vm, object->property_count / 8)) return keys;
  bool hidden = options & KEYS_HIDDEN;
  if (!(options & KEYS_NO_STRINGS)) {
    add_indices(vm, object, &keys);
    if (hidden && object->kind == OBJECT_ARRAY) vec_push(vm->heap.arena, &keys, name_key(NAME_LENGTH));
    if (hidden) find_own(vm, object, NAME_PROTOTYPE);
    add_names(vm, object, &keys, options & KEYS_AS_ADDED ? options : options & ~KEYS_SYMBOLS);
  }
  if ((options & KEYS_SYMBOLS) && !(options & KEYS_AS_ADDED))
    add_names(vm, object, &keys, options | KEYS_NO_STRINGS);
  return keys;
}
