// What each instruction's operands are, for code that treats all instructions alike.
#pragma once
#include "ir/ir.h"

typedef enum {
  OPERAND_NO,
  OPERAND_OUT,
  OPERAND_IN,
  OPERAND_WINDOW,
  OPERAND_INT,
  OPERAND_TARGET,
  OPERAND_CAPTURE,
  OPERAND_NAME,
  OPERAND_NUMBER,
  OPERAND_FUNCTION,
  OPERAND_SITE,
  OPERAND_REQUEST,
  OPERAND_IMPORT,
} OperandKind;

enum { IR_OPERAND_COUNT = 4 };

typedef struct {
  const char *name;
  uint8_t operands[IR_OPERAND_COUNT];
} OpInfo;

// NULL for a value that is no Op.
const OpInfo *ir_op_info(uint32_t op);

static inline uint32_t ir_operand(const Instr *instr, uint32_t index) {
  const uint32_t operands[] = {instr->a, instr->b, instr->c, instr->d};
  return operands[index];
}
