// Checks what the interpreter takes for granted.
#pragma once
#include "ir/ir.h"

// NULL if the module is well formed; else the first fault, as a message in `arena`.
const char *ir_verify(Arena *arena, const IrModule *module, uint32_t source_length);
