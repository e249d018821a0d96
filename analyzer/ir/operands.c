#include "ir/operands.h"

static const OpInfo infos[] = {
#define OP(name, a, b, c, d) {#name, {OPERAND_##a, OPERAND_##b, OPERAND_##c, OPERAND_##d}},
#include "ir/ops.def"
#undef OP
};

const OpInfo *ir_op_info(uint32_t op) { return op < COUNT_OF(infos) ? &infos[op] : NULL; }
