// Register code as text, for tests and debugging.
#pragma once
#include "ir/ir.h"

// Such as `GET_NAMED r2 r0 "x"`, with no newline.
void ir_print_instr(Buffer *out, const IrModule *module, const Instr *instr);
void ir_print(Buffer *out, const IrModule *module);
