// Calls: of source code, of builtins, and of functions that the analysis cannot see.
#include "run/interp/machine.h"
#include "run/interp/promise.h"
#include "run/interp/reliance.h"

enum { CALLBACK_ARGUMENTS = 3 };

// The client may call a function to make an argument for the same function, which is no recursion.
static bool is_recursive(const Vm *vm, const Code *code) {
  for (const Frame *frame = vm->frame; frame && code->active > 0; frame = frame->caller)
    if (frame->code == code) return true;
  return false;
}

bool frame_enter(Vm *vm, Frame *frame) {
  CallStack *calls = &vm->heap.calls;
  Code *code = frame->code;
  uint32_t size = code->register_count;
  if (calls->depth >= MAX_CALL_DEPTH || size > MAX_REGISTERS - vm->registers_used || !vm->registers) {
    vm->hooks.budgets.cut_off(vm, "call depth");
    return false;
  }
  frame->registers = memset(vm->registers + vm->registers_used, 0, size * sizeof(Value));
  vm->registers_used += size;
  vm->call_serial += 2;
  calls->serials[calls->depth++] = vm->call_serial + (frame->callee ? 0 : CALL_IS_MODULE);
  frame->repeated = frame->callee && (vm->heap.cursor.repeated || is_recursive(vm, code));
  frame->caller = vm->frame;
  vm->frame = frame;
  vm->test.instr = NULL;
  if (code->active++ == 0) code->entry_decisions = vm->decisions;
  if (!code->must_throw) code_find_throws(vm, code);
  return true;
}

void frame_leave(Vm *vm, Frame *frame) {
  frame->code->active--;
  vm->heap.calls.depth--;
  vm->registers_used -= frame->code->register_count;
  vm->frame = frame->caller;
}

// A call that is cut gives what the last one gave, which has the right shape more often than an unknown.
Value call_substitute(Vm *vm, const Code *code) {
  if (vm_in_episode(vm) && code->last_epoch == vm->heap.epoch) {
    // A copy, or the result would become a part of itself.
    bool is_record =
        is_kind(code->last_result, OBJECT_PLAIN) && (as_object(code->last_result)->flags & OBJECT_FLEETING);
    return is_record ? object_value(object_copy(&vm->heap, as_object(code->last_result))) : code->last_result;
  }
  return unknown_new(&vm->heap, TYPE_ANY, vm_fresh_seed(vm, code->seed));
}

Value call_code(Vm *vm, Frame *frame) {
  Code *code = frame->code;
  if (!vm_tick(vm, 1)) return UNDEFINED;
  if (vm->hooks.budgets.ends_recursion(vm, frame) || !frame_enter(vm, frame))
    return call_substitute(vm, code);
  Cursor caller = vm->heap.cursor;
  if (!is_script_code(code)) record_call(vm->heap.recorder, code->function);
  for (uint32_t i = 0; i < frame->count && i < code->parameter_count; i++)
    frame->registers[i] = frame->arguments[i];
  Value result = frame_run(vm, frame);
  frame_leave(vm, frame);
  vm->heap.cursor = caller;
  if (!vm->frame && vm_in_episode(vm)) rely_on_result(vm, result);
  if (!vm->unwinding && !is_unknown(result)) {
    code->last_result = result;
    code->last_epoch = vm->heap.epoch;
  }
  return result;
}

static Value call_async(Vm *vm, Frame *frame) {
  vm_try(vm);
  Value result = call_code(vm, frame);
  bool rejected = vm_catch(vm, &result);
  return promise_settled(vm, result, rejected);
}

static Value call_native(Vm *vm, Object *function, const Call *call) {
  const Closure *closure = closure_of(function);
  CallStack *calls = &vm->heap.calls;
  if (!vm_tick(vm, 1)) return UNDEFINED;
  // Builtins can recurse with no source code in between.
  if (vm->native_depth + calls->depth >= 2 * MAX_CALL_DEPTH)
    return vm_fail(vm, INTRINSIC_RANGE_ERROR_PROTOTYPE);
  Call native = *call;
  native.self = resolved(call->self);
  native.variant = closure->variant;
  native.bound = closure->bound;
  native.callee = function;
  vm->native_depth++;
  Value result = closure->native(vm, &native);
  vm->native_depth--;
  return vm->unwinding ? UNDEFINED : resolved(result);
}

Value call_function(Vm *vm, Object *function, const Call *call) {
  Code *code = closure_of(function)->code;
  if (!code) return call_native(vm, function, call);
  uint32_t flags = code->flags;
  code->called_by_program |= vm->frame != NULL;
  if (vm->heap.facts->functions.items[code->function].is_constructor && is_undefined(call->new_target) &&
      is_object(call->self) && vm->frame)
    rely_on_rerun(vm, as_object(call->self));
  if (!vm->frame && vm_in_episode(vm) && is_object(argument(call, 0)))
    object_add_flags(&vm->heap, as_object(argument(call, 0)), OBJECT_GUESSED);
  // Left uninitialised where that is safe: it is large, and calls are frequent.
  Frame frame;
  frame.code = code;
  frame.callee = function;
  frame.arguments = call->arguments;
  frame.count = call->count;
  frame.pc = 0;
  frame.self = call->self;
  frame.new_target = call->new_target;
  frame.yielded = false;
  if (!(flags & IR_FUNCTION_STRICT) && is_nullish(frame.self))
    frame.self = object_value(vm->intrinsics[INTRINSIC_GLOBAL]);
  if (flags & IR_FUNCTION_GENERATOR) return generator_new(vm, &frame);
  return flags & IR_FUNCTION_ASYNC ? call_async(vm, &frame) : call_code(vm, &frame);
}

static void tell_client(Vm *vm, Value value) {
  if (is_object(value) && vm->client.escape) vm->client.escape(vm->client.context, value);
}

void vm_escape_into(Vm *vm, const Unknown *holder, Value value) {
  rely_on_unknown_code(vm, holder, value);
  tell_client(vm, resolved(value));
}

void vm_escape(Vm *vm, Value value) {
  rely_on_unseen_code(vm, value);
  tell_client(vm, resolved(value));
}

// What is given to a function of the client's is a handler, as one that escapes is, and so counts as
// repeated.
static Value call_back(Vm *vm, const Unknown *callee, Value callback, uint64_t seed) {
  Value arguments[CALLBACK_ARGUMENTS];
  for (uint32_t i = 0; i < CALLBACK_ARGUMENTS; i++)
    arguments[i] = unknown_new(&vm->heap, TYPE_ANY, hash_mix(seed, i));
  Value self = unknown_new(&vm->heap, TYPE_OBJECT, hash_mix(seed, SALT_RECEIVER));
  return (callee->origin != NONE ? vm_call_each : vm_call)(vm, callback, self, arguments, CALLBACK_ARGUMENTS);
}

Value call_unknown(Vm *vm, Unknown *callee, const Call *call) {
  if (!vm_tick(vm, 1)) return UNDEFINED;
  unknown_narrow(&vm->heap, callee, TYPE_FUNCTION);
  uint64_t seed = vm_fresh_seed(vm, callee->seed);
  for (uint32_t i = 0; i < call->count; i++) {
    Value given = resolved(call->arguments[i]);
    const Code *code = code_of(given);
    // During start-up it is too early: a handler may need what the rest of the module sets up.
    if (code && vm_in_episode(vm) && !(code->flags & IR_FUNCTION_CLASS) && code->active == 0) {
      given = call_back(vm, callee, given, hash_mix(seed, i));
    } else {
      tell_client(vm, given);
    }
    rely_on_unknown_code(vm, callee, given);
  }
  Value result = unknown_new(&vm->heap, is_undefined(call->new_target) ? TYPE_ANY : TYPE_OBJECT, seed);
  as_unknown(result)->is_unresolved = callee->is_unresolved;
  as_unknown(result)->is_external = callee->is_external;
  if (callee->origin != NONE) vm->client.called(vm->client.context, callee, as_unknown(result));
  return result;
}

Value vm_call(Vm *vm, Value callee, Value self, const Value *arguments, uint32_t count) {
  if (vm->unwinding) return UNDEFINED;
  callee = resolved(callee);
  Call call = {.self = self, .arguments = arguments, .count = count};
  if (is_unknown(callee)) return call_unknown(vm, as_unknown(callee), &call);
  if (!is_kind(callee, OBJECT_FUNCTION)) return vm_fail(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE);
  const Code *code = code_of(callee);
  if (code && (code->flags & IR_FUNCTION_CLASS)) return vm_fail(vm, INTRINSIC_TYPE_ERROR_PROTOTYPE);
  return call_function(vm, as_object(callee), &call);
}

Value vm_call_each(Vm *vm, Value callee, Value self, const Value *arguments, uint32_t count) {
  bool repeated = vm->heap.cursor.repeated;
  vm->heap.cursor.repeated = true;
  Value result = vm_call(vm, callee, self, arguments, count);
  vm->heap.cursor.repeated = repeated;
  return result;
}

static uint32_t spread_arguments(Vm *vm, const Object *array, const Value **arguments) {
  uint32_t count = array->length < MAX_ARGUMENTS ? array->length : MAX_ARGUMENTS;
  *arguments = count ? arena_copy(vm->heap.arena, array->elements, count * sizeof(Value)) : NULL;
  return count;
}

Value call_unchecked(Vm *vm, Frame *frame, const Instr *instr) {
  const Value *window = frame->registers + instr->b, *arguments = window + 2;
  uint32_t count =
      instr->flags & IR_FLAG_SPREAD ? spread_arguments(vm, as_object(window[2]), &arguments) : instr->c;
  Code *callee = code_of(window[0]);
  if (callee) {
    __builtin_prefetch(callee->instructions);
    __builtin_prefetch(callee->instructions + 3);
    __builtin_prefetch(&vm->heap.facts->functions.items[callee->function].calls);
  }
  if (callee && !callee->must_throw) code_find_throws(vm, callee);
  if (callee && callee->always_throws) {
    code_note_throwing_call(vm, frame->code, frame->pc);
  }
  if (instr->op == OP_CONSTRUCT) return vm_construct(vm, window[0], window[1], arguments, count);
  // For predicates such as Array.isArray.
  if (!callee) vm->test = (Test){instr, frame->code, false};
  Value result = vm_call(vm, window[0], window[1], arguments, count);
  vm->test.instr = NULL;
  return result;
}

// The framework would call a component later, with these props; an element itself is the framework's own
// object.
Value call_component(Vm *vm, Value type, Value props) {
  type = resolved(type);
  const Code *code = code_of(type);
  if (code && (code->flags & IR_FUNCTION_CLASS)) {
    vm_escape(vm, vm_construct(vm, type, type, &props, 1));
  } else if (code) {
    vm_call(vm, type, UNDEFINED, &props, 1);
  } else {
    vm_escape(vm, props);
  }
  Value element = unknown_new(&vm->heap, TYPE_OBJECT, vm_fresh_seed(vm, SALT_JSX));
  opaque_set(vm, as_unknown(element), vm_key(vm, "props"), props);
  return element;
}
