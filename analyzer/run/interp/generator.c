// Generators. A suspended call keeps a copy of its registers, which is never changed, so that it can be
// undone.
#include "run/interp/machine.h"

typedef struct {
  Object *callee;
  const Value *arguments;
  const Value *registers; // NULL before the first resumption.
  Value self;
  Value returned; // What `return()` was given, while `finally` blocks run.
  uint32_t count;
  uint32_t pc; // Of the `yield`.
  bool is_running, is_finished;
} Suspension;

Value generator_new(Vm *vm, const Frame *frame) {
  bool is_async = frame->code->flags & IR_FUNCTION_ASYNC;
  Object *prototype =
      vm->intrinsics[is_async ? INTRINSIC_ASYNC_GENERATOR_PROTOTYPE : INTRINSIC_GENERATOR_PROTOTYPE];
  Heap *heap = &vm->heap;
  // Each generator function has a prototype of its own, and so a map.
  ObjectId inherited = object_use_as_prototype(heap, object_value(prototype));
  MapId map = shared_root(vm, hash_mix(OP_YIELD, heap_label(heap, object_id(heap, frame->callee))), inherited,
                          HOLEY_ELEMENTS, "Generator");
  Object *generator = object_new(heap, OBJECT_GENERATOR, object_value(prototype), map, STEP_BUILTIN);
  *(Suspension *)object_add_data(heap, generator, sizeof(Suspension)) =
      (Suspension){.callee = frame->callee,
                   .self = frame->self,
                   .count = frame->count,
                   .arguments = arena_copy(heap->arena, frame->arguments, frame->count * sizeof(Value))};
  vm_tick(vm, 1);
  return object_value(generator);
}

static void restore(Vm *vm, Frame *frame, const Suspension *state, Resume how, Value sent) {
  const IrFunction *ir = frame->code->ir;
  for (uint32_t i = 0; i < TRACKED_LOOPS; i++) frame->loops[i] = loop_start(vm, false);
  if (!state->registers) {
    if (!is_script_code(frame->code)) record_call(vm->heap.recorder, frame->code->function);
    for (uint32_t i = 0; i < state->count && i < ir->parameters.count; i++)
      frame->registers[i] = state->arguments[i];
  } else {
    memcpy(frame->registers, state->registers, ir->register_count * sizeof(Value));
    frame->pc = state->pc;
    if (how == RESUME_NEXT) frame->registers[ir->code.items[frame->pc++].a] = sent;
  }
  if (how != RESUME_NEXT) vm_throw(vm, how == RESUME_THROW ? sent : HOLE);
}

bool vm_resume(Vm *vm, Object *generator, Resume how, Value sent, Value *result) {
  Suspension *state = generator->data;
  Cursor *cursor = &vm->heap.cursor;
  *result = how == RESUME_RETURN ? sent : UNDEFINED;
  if (state->is_running || !vm_tick(vm, 1)) return false;
  if (state->is_finished && how == RESUME_THROW) vm_throw(vm, sent);
  if (state->is_finished) return false;
  object_touch(&vm->heap, generator);
  state->is_finished = true;
  Frame frame = {.code = closure_of(state->callee)->code,
                 .callee = state->callee,
                 .self = state->self,
                 .arguments = state->arguments,
                 .count = state->count};
  const IrFunction *ir = frame.code->ir;
  bool has_cleanup = state->registers && ir->handlers.count + ir->iterations.count > 0;
  if (how == RESUME_RETURN) state->returned = sent;
  if ((how == RESUME_RETURN && !has_cleanup) || vm->hooks.budgets.ends_recursion(vm, &frame) ||
      !frame_enter(vm, &frame))
    return false;
  uint32_t instruction = cursor->instruction;
  bool repeated = cursor->repeated;
  restore(vm, &frame, state, how, sent);
  state->is_running = true;
  *result = frame_run(vm, &frame);
  state->is_running = false;
  if (vm->unwinding && !vm->is_stopped && is_hole(vm->exception)) {
    vm->unwinding = false;
    *result = state->returned;
  }
  if (frame.yielded) {
    state->registers = arena_copy(vm->heap.arena, frame.registers, ir->register_count * sizeof(Value));
    state->pc = frame.pc;
    state->is_finished = false;
  }
  frame_leave(vm, &frame);
  cursor->instruction = instruction;
  cursor->repeated = repeated;
  return frame.yielded;
}
