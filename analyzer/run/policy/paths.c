// The code through which objects pass, for a run that traces paths.
#include "run/policy/policy.h"

// The callers are noted at the first executions and then at four in each doubling, which finds the hot ones.
static bool is_sampled(uint32_t count) {
  while (count > 8 && count % 2 == 0) count /= 2;
  return count <= 8;
}

static void note_handled(Vm *vm, const Frame *frame, Value value) {
  value = resolved(value);
  if (!is_object(value) || is_kind(value, OBJECT_FUNCTION)) return;
  record_passage(vm->heap.recorder, as_object(value)->step, NONE, frame->code->first_instruction + frame->pc);
}

static void note_callers(Vm *vm, const Frame *frame, uint32_t site, Value receiver) {
  receiver = resolved(receiver);
  uint32_t step = is_object(receiver) ? as_object(receiver)->step : NONE;
  uint64_t key = table_pair(frame->code->first_instruction + frame->pc, step);
  uint32_t *count = table_slot(&vm->heap.lasting, &policy_of(vm)->executions, key);
  *count = *count == NONE ? 1 : *count + 1;
  if (!is_sampled(*count)) return;
  for (; frame; frame = frame->callee ? frame->caller : NULL)
    record_passage(vm->heap.recorder, step, site, frame->code->first_instruction + frame->pc);
}

Value trace_paths(Vm *vm, const Frame *frame, const Instr *instr, Value result) {
  const Value *r = frame->registers;
  bool is_store = instr->op == OP_SET_NAMED || instr->op == OP_SET_KEYED;
  if (op_has_site(instr->op)) {
    note_callers(vm, frame, frame->code->module->first_site + instr->d, r[is_store ? instr->a : instr->b]);
    note_handled(vm, frame, is_store ? r[instr->b] : result);
  } else if (instr->op == OP_DELETE) {
    note_callers(vm, frame, PASSAGE_TO_STEP, r[instr->b]);
  } else if (instr->op == OP_CALL || instr->op == OP_CONSTRUCT) {
    note_handled(vm, frame, result);
    for (uint32_t i = 0; i <= instr->c; i++) note_handled(vm, frame, r[instr->b + 1 + i]);
    bool makes_result = instr->op == OP_CONSTRUCT || !code_of(r[instr->b]);
    if (makes_result && is_object(result)) note_callers(vm, frame, PASSAGE_TO_STEP, result);
  }
  return result;
}
