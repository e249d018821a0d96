#include "ir/builder.h"

#include "ir/operands.h"

IrBuilder ir_builder(IrWorkspace *workspace) {
  return (IrBuilder){
      .workspace = workspace, .first_instr = workspace->code.count, .first_label = workspace->labels.count};
}

uint32_t ir_registers(IrBuilder *builder, uint32_t count) {
  uint32_t first = builder->top;
  builder->top += count;
  if (builder->top > builder->register_count) builder->register_count = builder->top;
  return first;
}

Instr *ir_emit(IrBuilder *builder, Span span, Instr instr) {
  IrWorkspace *workspace = builder->workspace;
  instr.marks |= builder->marks;
  instr.loop_depth = builder->loop_depth < UINT8_MAX ? builder->loop_depth : UINT8_MAX;
  vec_push(workspace->arena, &workspace->code, instr);
  vec_push(workspace->arena, &workspace->spans, span);
  return vec_last(&workspace->code);
}

uint32_t ir_label(IrBuilder *builder) {
  IrWorkspace *workspace = builder->workspace;
  vec_push(workspace->arena, &workspace->labels, NONE);
  return workspace->labels.count - 1;
}

void ir_place(IrBuilder *builder, uint32_t label) {
  builder->workspace->labels.items[label] = ir_position(builder);
}

uint32_t ir_position(const IrBuilder *builder) {
  return builder->workspace->code.count - builder->first_instr;
}

static void resolve_labels(const IrWorkspace *workspace, Instr *instr) {
  const uint8_t *operands = ir_op_info(instr->op)->operands;
  if (operands[0] == OPERAND_TARGET) instr->a = workspace->labels.items[instr->a];
  if (operands[2] == OPERAND_TARGET) instr->c = workspace->labels.items[instr->c];
}

void ir_finish(IrBuilder *builder, Arena *arena, IrFunction *function) {
  IrWorkspace *workspace = builder->workspace;
  uint32_t count = ir_position(builder);
  IR_KEEP(arena, &function->code, workspace->code.items + builder->first_instr, count);
  IR_KEEP(arena, &function->spans, workspace->spans.items + builder->first_instr, count);
  IR_KEEP(arena, &function->captures, builder->captures.items, builder->captures.count);
  IR_KEEP(arena, &function->handlers, builder->handlers.items, builder->handlers.count);
  IR_KEEP(arena, &function->iterations, builder->iterations.items, builder->iterations.count);
  for (uint32_t i = 0; i < count; i++) resolve_labels(workspace, &function->code.items[i]);
  function->register_count = builder->register_count;
  workspace->code.count = workspace->spans.count = builder->first_instr;
  workspace->labels.count = builder->first_label;
}
