// Function objects, classes, and `new`.
#include "run/interp/machine.h"

enum { MAX_CLASS_CHAIN = 256, CLOSURES_AHEAD = 6 };

// V8 has a map for each combination of the properties that a function is born with.
typedef enum {
  MAP_METHOD,
  MAP_SLOPPY,
  MAP_STRICT,
  MAP_ASYNC,
  MAP_GENERATOR,
  MAP_ASYNC_GENERATOR,
  MAP_BOUND,
  MAP_BOUND_CONSTRUCTOR,
} FunctionMap;

static FunctionMap function_map(uint32_t flags) {
  if (flags & IR_FUNCTION_GENERATOR) return flags & IR_FUNCTION_ASYNC ? MAP_ASYNC_GENERATOR : MAP_GENERATOR;
  if (flags & IR_FUNCTION_ASYNC) return MAP_ASYNC;
  if (flags & (IR_FUNCTION_ARROW | IR_FUNCTION_METHOD)) return MAP_METHOD;
  return flags & IR_FUNCTION_STRICT ? MAP_STRICT : MAP_SLOPPY;
}

static Intrinsic function_prototype(FunctionMap map) {
  switch (map) {
    case MAP_ASYNC: return INTRINSIC_ASYNC_FUNCTION_PROTOTYPE;
    case MAP_GENERATOR: return INTRINSIC_GENERATOR_FUNCTION_PROTOTYPE;
    case MAP_ASYNC_GENERATOR: return INTRINSIC_ASYNC_GENERATOR_FUNCTION_PROTOTYPE;
    default: return INTRINSIC_FUNCTION_PROTOTYPE;
  }
}

static Object *new_function(Vm *vm, FunctionMap map, uint32_t captures) {
  Value prototype = object_value(vm->intrinsics[function_prototype(map)]);
  Object *function = object_new_at(&vm->heap, OBJECT_FUNCTION, prototype, vm->function_steps[map]);
  function->data = arena_alloc(vm->heap.arena, sizeof(Closure) + captures * sizeof(Cell *));
  return function;
}

Object *vm_new_native(Vm *vm, const NativeMethod *method, Value bound) {
  Object *function = new_function(vm, MAP_METHOD, 0);
  *closure_of(function) = (Closure){.native = method->run,
                                    .bound = bound,
                                    .variant = method->variant,
                                    .name = vm_key(vm, method->name).id,
                                    .length = method->length};
  return function;
}

Value closure_new(Vm *vm, Frame *frame, uint32_t index) {
  Code *code = &frame->code->module->codes[index];
  // A function that holds hundreds of others makes them one after another.
  if (index + CLOSURES_AHEAD < frame->code->module->ir->functions.count)
    __builtin_prefetch(code[CLOSURES_AHEAD].captures);
  FunctionMap map = function_map(code->flags);
  Object *function = new_function(vm, map, code->capture_count);
  if (map != MAP_METHOD && map != MAP_ASYNC) function->flags |= OBJECT_LAZY;
  Closure *closure = closure_of(function);
  closure->code = code;
  if (!code->first_closure && !vm_in_episode(vm)) code->first_closure = function;
  closure->name = NAME_EMPTY;
  for (uint32_t i = 0; i < code->capture_count; i++) {
    IrCapture capture = code->captures[i];
    closure->captures[i] = capture.from_register ? as_cell(frame->registers[capture.index])
                                                 : closure_of(frame->callee)->captures[capture.index];
  }
  return object_value(function);
}

bool function_is_constructor(const Object *function) {
  const Code *code = closure_of(function)->code;
  if (!code || (code->flags & IR_FUNCTION_CLASS)) return true;
  FunctionMap map = function_map(code->flags);
  return map == MAP_SLOPPY || map == MAP_STRICT;
}

void function_mark_bound(Vm *vm, Object *function, Value target) {
  bool constructs = is_kind(target, OBJECT_FUNCTION) && function_is_constructor(as_object(target));
  function->step = vm->function_steps[constructs ? MAP_BOUND_CONSTRUCTOR : MAP_BOUND];
  function->map = vm->heap.facts->steps.items[function->step].map;
}

static Object *link_prototype(Vm *vm, Object *function, Value above) {
  Heap *heap = &vm->heap;
  uint64_t label = hash_mix(heap_label(heap, object_id(heap, function)), LABEL_PROTOTYPE);
  uint32_t instruction = heap->cursor.instruction;
  // Whichever access asks for it first, it is made where the function is, and has one identity with it.
  heap->cursor.instruction = function->maker;
  uint32_t own_id = heap_identity_of(heap, label);
  MapId map = shared_root(vm, label, object_use_as_prototype(heap, above), HOLEY_ELEMENTS, "prototype");
  Object *prototype = object_new(heap, OBJECT_PLAIN, above, map, STEP_BUILTIN);
  prototype->id = own_id;
  object_use_as_prototype(heap, object_value(prototype));
  heap->cursor.instruction = instruction;
  object_install(heap, prototype, NAME_CONSTRUCTOR, object_value(function), ATTRIBUTE_DONT_ENUM);
  object_reveal(heap, function, NAME_PROTOTYPE, object_value(prototype),
                ATTRIBUTE_DONT_ENUM | ATTRIBUTE_DONT_DELETE);
  function->flags &= (uint16_t)~OBJECT_LAZY;
  return prototype;
}

void function_make_prototype(Vm *vm, Object *function) {
  link_prototype(vm, function, object_value(vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE]));
}

Value class_define(Vm *vm, Object *constructor, Value parent) {
  Heap *heap = &vm->heap;
  parent = resolved(parent);
  Value above = is_hole(parent) ? object_value(vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE]) : NULL_VALUE;
  if (!is_hole(parent) && !value_is(parent, NULL_VALUE)) {
    // A parent that is no function is most likely one that the analysis lost, as in a cycle of imports.
    if (!is_kind(parent, OBJECT_FUNCTION)) {
      bool is_unresolved = is_unknown(parent) && as_unknown(parent)->is_unresolved;
      parent = unknown_new(heap, TYPE_FUNCTION, seed_of(heap, parent));
      as_unknown(parent)->is_unresolved = is_unresolved;
    }
    above = vm_get(vm, parent, name_key(NAME_PROTOTYPE));
    if (!is_object(above) && !is_unknown(above)) above = NULL_VALUE;
    constructor->prototype = parent;
  }
  ObjectId inherited = object_use_as_prototype(heap, constructor->prototype);
  constructor->map = shared_root(vm, hash_mix(OP_CLASS, heap_label(heap, object_id(heap, constructor))),
                                 inherited, HOLEY_ELEMENTS, "class");
  constructor->step = record_step(heap->recorder, NONE, STEP_BUILTIN, STEP_EXPORTS, constructor->map, NONE);
  return object_value(link_prototype(vm, constructor, above));
}

static bool is_derived(const Code *code) { return code && (code->flags & IR_FUNCTION_DERIVED); }

static uint32_t expected_fields(const Object *constructor) {
  uint32_t fields = 0;
  Value link = object_value(constructor);
  for (uint32_t depth = 0; code_of(link) && depth < MAX_CLASS_CHAIN;
       depth++, link = as_object(link)->prototype) {
    fields += map_expected_fields(code_of(link)->ir->expected_fields);
  }
  return fields;
}

static uint32_t constructor_root(Vm *vm, Object *owner, Object *named, Value prototype,
                                 ElementsKind elements) {
  Heap *heap = &vm->heap;
  ObjectId prototype_id = object_use_as_prototype(heap, prototype);
  uint64_t maker = heap_label(heap, object_id(heap, owner));
  uint32_t *map = heap_root_slot(heap, hash_mix(maker, heap_label(heap, prototype_id) + elements));
  if (*map != NONE) return record_root_of(heap->recorder, (MapId){*map});
  const Code *code = closure_of(owner)->code, *namesake = closure_of(named)->code;
  const Function *functions = heap->facts->functions.items;
  Place definition = code ? (Place){functions[code->function].place.file, code->ir->head} : NOWHERE;
  const char *name =
      namesake ? functions[namesake->function].name : facts_key_text(heap->facts, closure_of(named)->name);
  *map = map_root_constructor(heap->maps, prototype_id, expected_fields(owner), elements).index;
  return record_root(heap->recorder, (Root){.map = {*map},
                                            .name = name,
                                            .definition = definition,
                                            .maker = maker,
                                            .prototype = place_of_creation(vm, prototype)});
}

// Where V8 does not keep the root for a foreign `new.target`, each instance starts from a copy of it.
static MapId unshared_root(Vm *vm, const Root *root, Object *base, ElementsKind elements) {
  Heap *heap = &vm->heap;
  ObjectId prototype = map_info(heap->maps, root->map).prototype;
  uint64_t maker = hash_mix(heap_label(heap, object_id(heap, base)), heap_label(heap, prototype) + elements);
  uint32_t *map = heap_root_slot(heap, heap_label(heap, (ObjectId){heap_identity(heap, maker)}));
  if (*map == NONE) {
    *map = map_root_constructor(heap->maps, prototype, expected_fields(base), elements).index;
    record_root_name(heap->recorder, (MapId){*map}, *root->name ? root->name : "anonymous");
  }
  return (MapId){*map};
}

Object *instance_new(Vm *vm, ObjectKind kind, Object *base, Object *new_target, ElementsKind elements) {
  Heap *heap = &vm->heap;
  Value prototype = vm_get(vm, object_value(new_target), name_key(NAME_PROTOTYPE));
  if (!is_object(prototype) && !is_unknown(prototype))
    prototype = object_value(vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE]);
  // A subclass has a root of its own. With any other `new.target`, as in Reflect.construct, the root is the
  // base's.
  bool is_base_owned = base && !is_derived(closure_of(new_target)->code);
  uint32_t root = constructor_root(vm, is_base_owned ? base : new_target, new_target, prototype, elements);
  MapId map = heap->facts->roots.items[root].map;
  if (is_base_owned && base != new_target && !vm->traits->shares_foreign_roots)
    map = unshared_root(vm, &heap->facts->roots.items[root], base, elements);
  map_note_construction(heap->maps, map);
  uint32_t instruction = heap->cursor.instruction;
  // A subclass's instance is allocated at `super()`, but the reader made it at `new`.
  for (const Frame *frame = vm->frame;
       frame && is_derived(frame->code) && value_is(frame->new_target, object_value(new_target));
       frame = frame->caller) {
    heap->cursor.instruction =
        frame->caller ? frame->caller->code->first_instruction + frame->caller->pc : NONE;
  }
  // The synthetic client's `new` is nowhere in the source, so the class stands for it.
  if (heap->cursor.instruction == NONE) heap->cursor.instruction = new_target->maker;
  Object *instance = object_new(heap, kind, prototype, map, STEP_CONSTRUCT);
  heap->cursor.instruction = instruction;
  record_step_root(heap->recorder, instance->step, root);
  const Code *code = closure_of(new_target)->code;
  if (code) object_reserve(heap, instance, code->instance_size);
  vm->ticks++;
  return instance;
}

static Value construct_unknown(Vm *vm, Unknown *callee, const Call *call) {
  Value result = call_unknown(vm, callee, call);
  if (!code_of(call->new_target)) return result;
  Object *instance = instance_new(vm, OBJECT_PLAIN, NULL, as_object(call->new_target), HOLEY_ELEMENTS);
  instance->flags |= OBJECT_UNSURE;
  if (callee->is_unresolved) record_step_flags(vm->heap.recorder, instance->step, STEP_UNRESOLVED);
  return object_value(instance);
}

static Value construct(Vm *vm, Value callee, Call *call) {
  if (is_unknown(callee)) return construct_unknown(vm, as_unknown(callee), call);
  if (!is_kind(callee, OBJECT_FUNCTION) || !function_is_constructor(as_object(callee))) {
    return vm_fail(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE);
  }
  if (!is_kind(call->new_target, OBJECT_FUNCTION)) call->new_target = callee;
  Code *code = code_of(callee);
  if (code && !is_script_code(code)) vm->heap.facts->functions.items[code->function].is_constructor = true;
  if (!code || is_derived(code)) return call_function(vm, as_object(callee), call);
  Object *instance =
      instance_new(vm, OBJECT_PLAIN, as_object(callee), as_object(call->new_target), HOLEY_ELEMENTS);
  instance->flags |= OBJECT_CONSTRUCTING;
  call->self = object_value(instance);
  Value result = call_function(vm, as_object(callee), call);
  // One that returns some value is a factory, whatever `new` says, and a client never sees its `this`.
  if (is_unknown(result) && code->returns_object) unknown_narrow(&vm->heap, as_unknown(result), TYPE_OBJECT);
  code->returns_object |= is_object(result) && as_object(result) != instance;
  if (is_object(result) || (is_unknown(result) && !(types_of(result) & ~TYPE_REFERENCE))) {
    instance->flags &= (uint16_t)~OBJECT_CONSTRUCTING;
    return result;
  }
  return call->self;
}

Value vm_construct(Vm *vm, Value callee, Value new_target, const Value *arguments, uint32_t count) {
  if (vm->unwinding) return UNDEFINED;
  Call call = {.arguments = arguments, .count = count, .new_target = resolved(new_target)};
  callee = resolved(callee);
  Value result = construct(vm, callee, &call);
  if (!is_object(result)) return result;
  // After `super()` the subclass's constructor is still to run.
  Object *instance = as_object(result);
  bool is_super_call = !value_is(callee, call.new_target) && vm->frame && is_derived(vm->frame->code);
  if (is_super_call) {
    object_add_flags(&vm->heap, instance, OBJECT_CONSTRUCTING);
  } else if (instance->flags & OBJECT_CONSTRUCTING) {
    object_touch(&vm->heap, instance);
    instance->flags &= (uint16_t)~OBJECT_CONSTRUCTING;
    if (code_of(callee)) code_of(callee)->instance_size = instance->property_count;
  }
  return result;
}
