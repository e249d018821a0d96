// `await`. The rest of an async function waits its turn, as in a real run. A generator or a module's body
// cannot leave the stack, and runs the event loop from where it is instead.
#include "run/interp/jobs.h"
#include "run/interp/machine.h"
#include "run/interp/promise.h"

// A call that waits is off the stack, where no limit on recursion sees it. Recursion that follows unknown
// values has no end of its own, so from this depth on it stays on the stack.
enum { DEEPEST_UNKNOWN_WAIT = 2, LONGEST_WAITING_CHAIN = 64 };

typedef enum { WAITING, RUNNING, RETURNED } WaiterState;

struct Waiter {
  Frame frame;       // With registers and arguments of its own.
  const Frame *live; // While it runs.
  Object *result;    // The promise that the call has returned.
  Value awaited;
  WaiterState state;
  uint32_t waits; // So far. A job that was meant for an earlier one does nothing.
  uint32_t serial, epoch, depth;
};

enum { WAITER, WAIT, OUTCOME };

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

static Value run_rest(Vm *vm, const Waiter *waiter, Frame *frame, Value outcome) {
  Cursor *cursor = &vm->heap.cursor;
  if (!frame_enter(vm, frame)) return call_substitute(vm, frame->code);
  uint32_t instruction = cursor->instruction;
  frame->repeated = waiter->frame.repeated;
  memcpy(frame->registers, waiter->frame.registers, frame->code->register_count * sizeof(Value));
  adopt_objects(&vm->heap, frame, waiter->serial);
  Value value = promise_await(vm, outcome);
  if (!vm->unwinding) frame->registers[frame->code->ir->code.items[frame->pc++].a] = value;
  Value result = frame_run(vm, frame);
  frame_leave(vm, frame);
  cursor->instruction = instruction;
  return result;
}

static void resume(Vm *vm, const Job *job) {
  Waiter *waiter = payload_of(job->operands[WAITER]), *outer = vm->event_loop.resumed;
  bool is_awaited = waiter->state == WAITING && waiter->waits == (uint32_t)as_smi(job->operands[WAIT]);
  if (!is_awaited || waiter->epoch != vm->heap.epoch) return;
  Frame frame = waiter->frame;
  waiter->state = RUNNING;
  waiter->live = &frame;
  vm->event_loop.resumed = waiter;
  vm_try(vm);
  Value result = run_rest(vm, waiter, &frame, job->operands[OUTCOME]);
  bool threw = vm_catch(vm, &result);
  vm->event_loop.resumed = outer;
  waiter->live = NULL;
  if (frame.yielded) return;
  waiter->state = RETURNED;
  (threw ? promise_reject : promise_resolve)(vm, waiter->result, result);
}

// `outcome` is a promise that will have settled by then, or a value that is no object.
static Job resumption(Waiter *waiter, Value outcome) {
  return (Job){.run = resume,
               .operands = {tagged(TAG_CELL, (uintptr_t)waiter), smi_value((int32_t)waiter->waits), outcome},
               .depth = waiter->depth,
               .is_resumption = true};
}

static Waiter *waiter_new(Vm *vm, const Frame *frame) {
  Arena *arena = vm->heap.arena;
  Waiter *waiter = ARENA_NEW(arena, Waiter);
  *waiter = (Waiter){.result = promise_new(vm), .epoch = vm->heap.epoch, .depth = vm->event_loop.depth + 1};
  waiter->frame.registers = ARENA_ARRAY(arena, Value, frame->code->register_count);
  waiter->frame.arguments = arena_copy(arena, frame->arguments, frame->count * sizeof(Value));
  promise_set_producer(waiter->result, waiter);
  vec_push(arena, &vm->event_loop.waiters, waiter);
  return waiter;
}

static Value suspend(Vm *vm, Waiter *waiter, Frame *frame, Value awaited) {
  Value *registers = waiter->frame.registers;
  const Value *arguments = waiter->frame.arguments;
  waiter->frame = *frame;
  waiter->frame.registers = memcpy(registers, frame->registers, frame->code->register_count * sizeof(Value));
  waiter->frame.arguments = arguments;
  waiter->serial = current_serial(&vm->heap);
  waiter->awaited = awaited;
  waiter->state = WAITING;
  waiter->waits++;
  promise_enqueue_after(vm, awaited, resumption(waiter, awaited));
  frame->yielded = true;
  return object_value(waiter->result);
}

static bool may_start_waiting(Vm *vm, Value value) {
  uint32_t depth = vm->event_loop.depth;
  if (is_unknown(value) && (vm_in_episode(vm) || depth >= DEEPEST_UNKNOWN_WAIT)) return false;
  return !vm->hooks.budgets.ends_job(vm, NULL) && !vm->hooks.budgets.ends_job(vm, &(Job){.depth = depth + 1});
}

// The jobs that are ahead of a module's top-level `await` run first, even if its value is ready.
static Value await_in_module(Vm *vm, Value value) {
  Object *turn = promise_new(vm);
  promise_react(vm, value, UNDEFINED, UNDEFINED, turn);
  return promise_await(vm, object_value(turn));
}

Value await_instruction(Vm *vm, Frame *frame, Value value) {
  value = resolved(value);
  if (!frame->callee) return await_in_module(vm, value);
  Waiter *waiter = vm->event_loop.resumed;
  if (waiter && waiter->live != frame) waiter = NULL;
  if ((frame->code->flags & IR_FUNCTION_GENERATOR) || (!waiter && !may_start_waiting(vm, value)))
    return promise_await(vm, value);
  if (is_object(value)) value = promise_settled(vm, value, false);
  if (vm->unwinding) return UNDEFINED;
  return suspend(vm, waiter ? waiter : waiter_new(vm, frame), frame, value);
}

static Waiter *oldest_waiting(Vm *vm) {
  EventLoop *loop = &vm->event_loop;
  while (loop->first_waiter < loop->waiters.count &&
         loop->waiters.items[loop->first_waiter]->state == RETURNED)
    loop->first_waiter++;
  for (uint32_t i = loop->first_waiter; i < loop->waiters.count; i++, vm->instructions++)
    if (loop->waiters.items[i]->state == WAITING) return loop->waiters.items[i];
  return NULL;
}

bool await_release(Vm *vm, Job *job) {
  Waiter *waiter = oldest_waiting(vm);
  if (!waiter) return false;
  // A call that waits for another will get its true result.
  for (uint32_t i = 0; i < LONGEST_WAITING_CHAIN; i++) {
    Waiter *producer = promise_producer(waiter->awaited);
    if (!producer || producer->state != WAITING || producer->epoch != vm->heap.epoch) break;
    waiter = producer;
  }
  *job = resumption(waiter, unknown_new(&vm->heap, TYPE_ANY, vm_fresh_seed(vm, SALT_PROMISE)));
  return true;
}

bool await_abandon(Vm *vm) {
  bool was_waiting = oldest_waiting(vm) != NULL;
  vm->event_loop.waiters.count = vm->event_loop.first_waiter = 0;
  return was_waiting;
}
