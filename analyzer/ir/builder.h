// Builds one function's code, with labels for jumps and a stack of registers.
#pragma once
#include "ir/ir.h"

// Working memory. A nested function is finished before its parent goes on, so all builders of a module
// share it as a stack. Start one with `IrWorkspace workspace = {.arena = scratch}`.
typedef struct {
  Arena *arena;
  Vec(Instr) code;
  Vec(Span) spans;
  IdVec labels;
} IrWorkspace;

typedef struct {
  IrWorkspace *workspace;
  uint32_t first_instr, first_label;
  uint32_t top;            // The first free register. Lower it to release those above.
  uint32_t register_count; // The highest `top` so far.
  uint32_t loop_depth;     // These two go into each new instruction.
  uint8_t marks;
  Vec(IrCapture) captures;
  Vec(IrHandler) handlers;
  Vec(IrIteration) iterations;
} IrBuilder;

IrBuilder ir_builder(IrWorkspace *workspace);

// The first of `count` new registers.
uint32_t ir_registers(IrBuilder *builder, uint32_t count);

// A TARGET operand is given as a label. The result is valid until the next instruction.
Instr *ir_emit(IrBuilder *builder, Span span, Instr instr);

uint32_t ir_label(IrBuilder *builder);
// Puts the label on the next instruction.
void ir_place(IrBuilder *builder, uint32_t label);
// The index of the next instruction.
uint32_t ir_position(const IrBuilder *builder);

// Moves the code and its tables into `function`, in `arena` and with no spare capacity.
void ir_finish(IrBuilder *builder, Arena *arena, IrFunction *function);

// Sets vector `to` to a copy, in `arena`, of `length` items.
#define IR_KEEP(arena, to, from, length)                                                           \
  ((to)->count = (to)->capacity = (length),                                                        \
   (to)->items = (to)->count ? memcpy(arena_alloc((arena), sizeof(*(from)) * (to)->count), (from), \
                                      sizeof(*(from)) * (to)->count)                               \
                             : NULL)
