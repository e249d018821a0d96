#include "ir/print.h"

#include "ir/operands.h"

static void print_name(Buffer *out, const IrModule *module, uint32_t name) {
  if (name == NONE) {
    buffer_add_string(out, " *");
    return;
  }
  Text text = module->names.texts.items[name];
  buffer_add_string(out, " \"");
  for (uint32_t i = 0; i < text.length; i++) {
    uint8_t byte = (uint8_t)text.bytes[i];
    if (byte < ' ') {
      buffer_format(out, "\\x%02x", byte);
    } else {
      buffer_add_char(out, (char)byte);
    }
  }
  buffer_add_char(out, '"');
}

static void print_operand(Buffer *out, const IrModule *module, OperandKind kind, uint32_t value) {
  switch (kind) {
    case OPERAND_NO:
    case OPERAND_SITE: break;
    case OPERAND_OUT:
    case OPERAND_IN:
    case OPERAND_WINDOW: buffer_format(out, " r%u", value); break;
    case OPERAND_INT: buffer_format(out, " %d", (int32_t)value); break;
    case OPERAND_TARGET: buffer_format(out, " @%u", value); break;
    case OPERAND_CAPTURE: buffer_format(out, " c%u", value); break;
    case OPERAND_FUNCTION: buffer_format(out, " f%u", value); break;
    case OPERAND_NAME: print_name(out, module, value); break;
    case OPERAND_NUMBER: buffer_format(out, " %.17g", module->numbers.items[value]); break;
    case OPERAND_REQUEST: print_name(out, module, module->requests.items[value].specifier); break;
    case OPERAND_IMPORT:
      print_operand(out, module, OPERAND_REQUEST, module->imports.items[value].request);
      print_name(out, module, module->imports.items[value].name);
      break;
  }
}

void ir_print_instr(Buffer *out, const IrModule *module, const Instr *instr) {
  const OpInfo *info = ir_op_info(instr->op);
  buffer_add_string(out, info->name);
  for (uint32_t i = 0; i < IR_OPERAND_COUNT; i++) {
    print_operand(out, module, info->operands[i], ir_operand(instr, i));
  }
  if (instr->flags) buffer_format(out, " flags=%u", instr->flags);
  if (instr->marks & IR_MARK_GENERATED) buffer_add_string(out, " generated");
  if (instr->marks & IR_MARK_IN_CATCH) buffer_add_string(out, " in-catch");
}

static void print_function(Buffer *out, const IrModule *module, uint32_t index) {
  const IrFunction *function = &module->functions.items[index];
  buffer_format(out, "f%u", index);
  if (function->name != NONE) print_name(out, module, function->name);
  buffer_format(out, " parameters=%u registers=%u flags=%u", function->parameters.count,
                function->register_count, function->flags);
  for (uint32_t i = 0; i < function->captures.count; i++) {
    IrCapture capture = function->captures.items[i];
    buffer_format(out, " c%u=%c%u", i, capture.from_register ? 'r' : 'c', capture.index);
  }
  for (uint32_t i = 0; i < function->code.count; i++) {
    buffer_format(out, "\n%4u ", i);
    ir_print_instr(out, module, &function->code.items[i]);
  }
  for (uint32_t i = 0; i < function->handlers.count; i++) {
    IrHandler handler = function->handlers.items[i];
    buffer_format(out, "\n     %s @%u..@%u @%u r%u", handler.is_finally ? "finally" : "catch", handler.start,
                  handler.end, handler.target, handler.exception);
  }
  buffer_add_char(out, '\n');
}

void ir_print(Buffer *out, const IrModule *module) {
  for (uint32_t i = 0; i < module->functions.count; i++) print_function(out, module, i);
  for (uint32_t i = 0; i < module->reexports.count; i++) {
    IrReexport reexport = module->reexports.items[i];
    buffer_add_string(out, "reexport");
    print_operand(out, module, OPERAND_REQUEST, reexport.request);
    print_name(out, module, reexport.imported);
    print_name(out, module, reexport.exported);
    buffer_add_char(out, '\n');
  }
  for (uint32_t i = 0; i < module->problems.count; i++) {
    IrProblem problem = module->problems.items[i];
    buffer_format(out, "problem %u..%u %s\n", problem.span.start, problem.span.end, problem.reason);
  }
}
