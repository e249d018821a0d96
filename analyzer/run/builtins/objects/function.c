// Function, and its prototype.
#include "run/builtins/arrays/list.h"
#include "run/builtins/objects.h"
#include "run/builtins/primitives.h"
#include "run/interp/machine.h"
#include "run/interp/script.h"

enum { BOUND_TARGET, BOUND_SELF, BOUND_ARGUMENTS };

// The variant is the prototype of its kind of function.
static Value construct_function(Vm *vm, const Call *call) {
  bool is_async = call->variant == INTRINSIC_ASYNC_FUNCTION_PROTOTYPE ||
                  call->variant == INTRINSIC_ASYNC_GENERATOR_FUNCTION_PROTOTYPE;
  bool is_generator = call->variant == INTRINSIC_GENERATOR_FUNCTION_PROTOTYPE ||
                      call->variant == INTRINSIC_ASYNC_GENERATOR_FUNCTION_PROTOTYPE;
  StringBuilder script = {.vm = vm};
  append_ascii(&script, is_async ? "return async " : "return ");
  append_ascii(&script, is_generator ? "function* anonymous(" : "function anonymous(");
  for (uint32_t i = 0; i + 1 < call->count; i++) {
    if (i > 0) append_ascii(&script, ",");
    append_string(&script, vm_to_string(vm, argument(call, i)));
  }
  append_ascii(&script, "\n) {\n");
  if (call->count > 0) append_string(&script, vm_to_string(vm, argument(call, call->count - 1)));
  append_ascii(&script, "\n}");
  Value function = script_run(vm, built_string(&script, call));
  return code_of(function) ? function : vm_unknown_result(vm, call, TYPE_FUNCTION);
}

static Value function_call(Vm *vm, const Call *call) {
  return vm_call(vm, call->self, argument(call, 0), rest_arguments(call, 1), rest_count(call, 1));
}

static Value function_apply(Vm *vm, const Call *call) {
  Values arguments = {0};
  if (!is_nullish(argument(call, 1))) arguments = list_as_arguments(vm, argument(call, 1));
  return vm_call(vm, call->self, argument(call, 0), arguments.items, arguments.count);
}

// The variant is the number of bound arguments.
static Value call_bound(Vm *vm, const Call *call) {
  uint32_t bound_count = (uint32_t)call->variant;
  uint32_t count = bound_count + call->count;
  const Value *arguments = call->arguments;
  if (bound_count > 0) {
    if (!list_charge(vm, count)) return UNDEFINED;
    Value *all = ARENA_ARRAY(vm->heap.arena, Value, count);
    for (uint32_t i = 0; i < bound_count; i++) all[i] = slot_get(call->bound, BOUND_ARGUMENTS + i);
    for (uint32_t i = 0; i < call->count; i++) all[bound_count + i] = call->arguments[i];
    arguments = all;
  }
  Value target = slot_get(call->bound, BOUND_TARGET);
  if (is_undefined(call->new_target)) {
    return vm_call(vm, target, slot_get(call->bound, BOUND_SELF), arguments, count);
  }
  bool is_direct = value_is(call->new_target, object_value(call->callee));
  return vm_construct(vm, target, is_direct ? target : call->new_target, arguments, count);
}

static Value function_bind(Vm *vm, const Call *call) {
  if (!may_be_callable(call->self)) return type_error(vm);
  uint32_t count = rest_count(call, 1);
  Value *parts = ARENA_ARRAY(vm->heap.arena, Value, BOUND_ARGUMENTS + count);
  parts[BOUND_TARGET] = call->self;
  for (uint32_t i = 0; i <= count; i++) parts[BOUND_SELF + i] = argument(call, i);

  Value length = is_object(call->self) ? vm_get(vm, call->self, name_key(NAME_LENGTH)) : UNDEFINED;
  double remaining = is_smi(length) ? fmin(fmax(as_number(length) - count, 0), UINT8_MAX) : 0;
  NativeMethod method = {"bound ", call_bound, (uint8_t)remaining, (int)count};
  Object *bound = vm_new_native(vm, &method, slots_new(vm, parts, BOUND_ARGUMENTS + count));
  function_mark_bound(vm, bound, call->self);
  return object_value(bound);
}

// What stands before a member or class in the source, and is no part of its text.
static Text without_modifiers(Text text) {
  static const char *const modifiers[] = {"public ", "protected ", "private ",
                                          "static ", "override ",  "abstract "};
  for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
    uint32_t length = (uint32_t)strlen(modifiers[i]);
    if (text.length > length && memcmp(text.bytes, modifiers[i], length) == 0 && text.bytes[length] != '(')
      text = (Text){text.bytes + length, text.length - length};
  }
  return text;
}

static Value function_to_string(Vm *vm, const Call *call) {
  if (!vm_has_type(vm, call->self, TYPE_FUNCTION)) return vm_fail_brand(vm);
  if (!is_object(call->self)) return vm_unknown_result(vm, call, TYPE_STRING);
  const Closure *closure = closure_of(as_object(call->self));
  if (!closure->code) {
    const char *name = closure->native == call_bound ? "" : facts_key_text(vm->heap.facts, closure->name);
    return vm_string(vm, text_of(arena_format(vm->heap.arena, "function %s() { [native code] }", name)));
  }
  const Unit *unit = closure->code->module->unit;
  Span span = closure->code->ir->span;
  // Made-up calls pass functions for any value. The work on their text would change with each comment.
  bool is_made_up = vm_is_made_up(vm) && !vm->heap.repeats_startup && !program_is_thorough(vm->program);
  if (is_made_up || span.end > unit->source.length) return vm_unknown_result(vm, call, TYPE_STRING);
  const Fixtures *fixtures = &vm->program->fixtures;
  if (fixtures->note_quote) fixtures->note_quote(fixtures->context, (Place){unit->file, span});
  return vm_string(vm, without_modifiers(span_text(unit->source, span)));
}

// Its constructor is no global. `instances` is what its generators inherit from, or NULL.
static void install_function_kind(Vm *vm, const char *name, Intrinsic kind, Object *instances) {
  Object *prototype = vm->intrinsics[kind];
  Object *constructor = vm_new_native(vm, &(NativeMethod){name, construct_function, 1, (int)kind}, UNDEFINED);
  object_add_flags(&vm->heap, constructor, OBJECT_BUILTIN);
  install_value(vm, constructor, "prototype", object_value(prototype));
  install_value(vm, prototype, "constructor", object_value(constructor));
  install_tag(vm, prototype, name);
  if (!instances) return;
  install_value(vm, prototype, "prototype", object_value(instances));
  install_value(vm, instances, "constructor", object_value(prototype));
}

void install_function(Vm *vm) {
  static const NativeMethod constructor = {"Function", construct_function, 1, INTRINSIC_FUNCTION_PROTOTYPE};
  static const NativeMethod methods[] = {
      {"apply", function_apply, 2, 0},
      {"bind", function_bind, 1, 0},
      {"call", function_call, 1, 0},
      {"toString", function_to_string, 0, 0},
  };
  Object *prototype = vm->intrinsics[INTRINSIC_FUNCTION_PROTOTYPE];
  install_class(vm, &constructor, prototype);
  install_methods(vm, prototype, methods, COUNT_OF(methods));
  install_function_kind(vm, "AsyncFunction", INTRINSIC_ASYNC_FUNCTION_PROTOTYPE, NULL);
  install_function_kind(vm, "GeneratorFunction", INTRINSIC_GENERATOR_FUNCTION_PROTOTYPE,
                        vm->intrinsics[INTRINSIC_GENERATOR_PROTOTYPE]);
  install_function_kind(vm, "AsyncGeneratorFunction", INTRINSIC_ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
                        vm->intrinsics[INTRINSIC_ASYNC_GENERATOR_PROTOTYPE]);
}
