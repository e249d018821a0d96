// `await`. During initialisation the rest of the call waits its turn, as in a real run. An episode, a
// generator or a module's body cannot wait, and runs the queued jobs on the spot instead.
#include "interp/builtins/builtins.h"
#include "interp/builtins/operations.h"
#include "interp/builtins/promise.h"
#include "interp/machine.h"

struct Waiter {
  Frame frame;    // With registers and arguments of its own.
  Object *result; // The promise that the call has returned.
  uint32_t serial;
  bool is_resumed;
};

static uint32_t current_serial(const Heap *heap) { return heap->calls.serials[heap->calls.depth - 1]; }

// What the call was building when it stopped, it is building still.
static void adopt_objects(Heap *heap, const Frame *frame, uint32_t old_serial) {
  for (uint32_t i = 0; i < frame->code->register_count; i++) {
    Object *object = is_object(frame->registers[i]) ? as_object(frame->registers[i]) : NULL;
    if (!object || object->birth_call != old_serial) continue;
    object_touch(heap, object);
    object->birth_call = current_serial(heap);
    object->birth_depth = (uint16_t)heap->calls.depth;
  }
}

static Value run_rest(Vm *vm, const Waiter *waiter, Frame *frame, Value outcome, bool is_rejected) {
  Recorder *recorder = &vm->heap.recorder;
  if (!frame_enter(vm, frame)) return call_substitute(vm, frame->code);
  uint32_t instruction = recorder->instruction;
  bool repeated = recorder->repeated;
  frame->repeated = waiter->frame.repeated;
  memcpy(frame->registers, waiter->frame.registers, frame->code->register_count * sizeof(Value));
  adopt_objects(&vm->heap, frame, waiter->serial);
  if (is_rejected) {
    vm_throw(vm, outcome);
  } else {
    frame->registers[frame->code->ir->code.items[frame->pc++].a] = outcome;
  }
  Value result = frame_run(vm, frame);
  frame_leave(vm, frame);
  recorder->instruction = instruction;
  recorder->repeated = repeated;
  return result;
}

static void resume(Vm *vm, Waiter *waiter, Value outcome, bool is_rejected) {
  if (waiter->is_resumed || vm_in_episode(vm)) return;
  waiter->is_resumed = true;
  Frame frame = waiter->frame;
  vm_try(vm);
  Value result = run_rest(vm, waiter, &frame, outcome, is_rejected);
  bool threw = vm_catch(vm, &result);
  if (frame.yielded) {
    (*vec_last(&vm->path.waiters))->result = waiter->result;
  } else {
    (threw ? promise_reject : promise_resolve)(vm, waiter->result, result);
  }
}

// The variant says whether the promise was rejected.
static Value on_settled(Vm *vm, const Call *call) {
  resume(vm, payload_of(call->bound), argument(call, 0), call->variant);
  return UNDEFINED;
}

static Value suspend(Vm *vm, Frame *frame, Value awaited) {
  Arena *arena = vm->heap.arena;
  Waiter *waiter = ARENA_NEW(arena, Waiter);
  *waiter = (Waiter){*frame, promise_new(vm), current_serial(&vm->heap), false};
  waiter->frame.registers = arena_copy(arena, frame->registers, frame->code->register_count * sizeof(Value));
  waiter->frame.arguments = arena_copy(arena, frame->arguments, frame->count * sizeof(Value));
  Value bound = tagged(TAG_CELL, (uintptr_t)waiter);
  promise_react(vm, awaited, new_bound_native(vm, on_settled, false, bound),
                new_bound_native(vm, on_settled, true, bound), NULL);
  vec_push(arena, &vm->path.waiters, waiter);
  frame->yielded = true;
  return object_value(waiter->result);
}

Value await_instruction(Vm *vm, Frame *frame, Value value) {
  bool can_wait = !vm_in_episode(vm) && frame->callee && !(frame->code->flags & IR_FUNCTION_GENERATOR);
  value = resolved(value);
  if (!can_wait || is_unknown(value) || vm->path.waiters.count >= MAX_WAITS) return promise_await(vm, value);
  return suspend(vm, frame, value);
}

bool await_release(Vm *vm) {
  Path *path = &vm->path;
  while (path->first_waiter < path->waiters.count && path->waiters.items[path->first_waiter]->is_resumed)
    path->first_waiter++;
  if (vm->unwinding || path->first_waiter == path->waiters.count) return false;
  Value unknown = unknown_new(&vm->heap, TYPE_ANY, vm_fresh_seed(vm, OBJECT_PROMISE));
  resume(vm, path->waiters.items[path->first_waiter++], unknown, false);
  return true;
}
