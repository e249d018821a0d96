#include "ir/verify.h"

#include "ir/operands.h"

typedef struct {
  const IrModule *module;
  uint32_t source_length;
  uint32_t index;
  const IrFunction *function;
} Check;

static bool span_fits(const Check *check, Span span) {
  return span.start <= span.end && span.end <= check->source_length;
}

static bool is_name_or_none(const Check *check, uint32_t name) {
  return name == NONE || name < check->module->names.texts.count;
}

static uint64_t window_size(const Instr *instr) {
  if (instr->op == OP_REST_OBJECT) return instr->d;
  return instr->op == OP_GET_SUPER ? 2 : 2 + (uint64_t)instr->c;
}

static bool operand_fits(const Check *check, const Instr *instr, OperandKind kind, uint32_t value) {
  const IrModule *module = check->module;
  const IrFunction *function = check->function;
  switch (kind) {
    case OPERAND_NO: return value == 0;
    case OPERAND_INT: return true;
    case OPERAND_OUT:
    case OPERAND_IN: return value < function->register_count;
    case OPERAND_WINDOW: return value + window_size(instr) <= function->register_count;
    case OPERAND_TARGET: return value < function->code.count;
    case OPERAND_CAPTURE: return value < function->captures.count;
    case OPERAND_NAME: return value < module->names.texts.count;
    case OPERAND_NUMBER: return value < module->numbers.count;
    case OPERAND_FUNCTION:
      return value < module->functions.count && module->functions.items[value].parent == check->index;
    case OPERAND_SITE:
      return value < module->sites.count && module->sites.items[value].function == check->index;
    case OPERAND_REQUEST: return value < module->requests.count;
    case OPERAND_IMPORT: return value < module->imports.count;
  }
  return false;
}

static const char *check_instr(const Check *check, uint32_t at) {
  const Instr *code = check->function->code.items;
  const Instr *instr = &code[at];
  const OpInfo *info = ir_op_info(instr->op);
  if (!info) return "unknown instruction";
  if (!span_fits(check, check->function->spans.items[at])) return "span outside the source";
  for (uint32_t i = 0; i < IR_OPERAND_COUNT; i++) {
    uint32_t value = ir_operand(instr, i);
    if (!operand_fits(check, instr, info->operands[i], value)) return "operand out of range";
    if (info->operands[i] == OPERAND_TARGET && value <= at && code[value].op != OP_LOOP_HEAD) {
      return "backward jump that misses a LOOP_HEAD";
    }
  }
  if (instr->op == OP_LOOP_HEAD && (at == 0 || instr[-1].op != OP_LOOP_ENTER || instr[-1].a != instr->b)) {
    return "LOOP_HEAD without its LOOP_ENTER";
  }
  bool is_call = instr->op == OP_CALL || instr->op == OP_CONSTRUCT;
  if (is_call && instr->flags & IR_FLAG_SPREAD && instr->c != 1) return "spread call without one argument";
  return NULL;
}

static const char *check_captures(const Check *check) {
  const IrFunction *function = check->function;
  if (check->index == 0)
    return function->parent == NONE && !function->captures.count ? NULL : "body has a parent";
  if (function->parent >= check->index) return "parent does not come first";
  const IrFunction *parent = &check->module->functions.items[function->parent];
  for (uint32_t i = 0; i < function->captures.count; i++) {
    IrCapture capture = function->captures.items[i];
    uint32_t limit = capture.from_register ? parent->register_count : parent->captures.count;
    if (capture.index >= limit) return "capture out of range";
  }
  return NULL;
}

static const char *check_function(const Check *check) {
  const IrFunction *function = check->function;
  uint32_t count = function->code.count;
  if (function->spans.count != count) return "not one span for each instruction";
  uint8_t last = count ? vec_last(&function->code)->op : OP_UNDEFINED;
  if (last != OP_RETURN && last != OP_RETURN_DERIVED) return "no final return";
  if (function->parameters.count > function->register_count) return "parameter without a register";
  if (!span_fits(check, function->span) || !span_fits(check, function->head))
    return "span outside the source";
  if (!is_name_or_none(check, function->name)) return "name out of range";
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    if (!is_name_or_none(check, function->parameters.items[i].class_name)) return "name out of range";
  }
  for (uint32_t i = 0; i < function->handlers.count; i++) {
    IrHandler handler = function->handlers.items[i];
    bool is_ordered = handler.start <= handler.end && handler.end <= handler.target && handler.target < count;
    if (!is_ordered || handler.exception >= function->register_count) return "handler out of range";
    if (i > 0 && handler.end < function->handlers.items[i - 1].end)
      return "outer handler before an inner one";
  }
  for (uint32_t i = 0; i < function->iterations.count; i++) {
    IrIteration iteration = function->iterations.items[i];
    if (iteration.end >= count || iteration.iterator >= function->register_count)
      return "iteration out of range";
  }
  return check_captures(check);
}

static const char *check_tables(const Check *check) {
  const IrModule *module = check->module;
  if (module->functions.count == 0) return "no body";
  for (uint32_t i = 0; i < module->sites.count; i++) {
    const IrSite *site = &module->sites.items[i];
    bool is_named = site->kind == IR_SITE_NAMED || site->kind == IR_SITE_QUOTED;
    if (is_named != (site->name != NONE) || !is_name_or_none(check, site->name))
      return "site has a wrong name";
    if (site->function >= module->functions.count || !span_fits(check, site->span))
      return "site out of range";
  }
  for (uint32_t i = 0; i < module->requests.count; i++) {
    if (module->requests.items[i].specifier >= module->names.texts.count) return "request out of range";
  }
  for (uint32_t i = 0; i < module->imports.count; i++) {
    IrImport import = module->imports.items[i];
    if (import.request >= module->requests.count || !is_name_or_none(check, import.name)) {
      return "import out of range";
    }
  }
  for (uint32_t i = 0; i < module->reexports.count; i++) {
    IrReexport reexport = module->reexports.items[i];
    bool names_fit = is_name_or_none(check, reexport.imported) && is_name_or_none(check, reexport.exported);
    if (reexport.request >= module->requests.count || !names_fit) return "re-export out of range";
  }
  for (uint32_t i = 0; i < module->problems.count; i++) {
    if (!span_fits(check, module->problems.items[i].span)) return "problem outside the source";
  }
  return NULL;
}

const char *ir_verify(Arena *arena, const IrModule *module, uint32_t source_length) {
  Check check = {.module = module, .source_length = source_length};
  for (; check.index < module->functions.count; check.index++) {
    check.function = &module->functions.items[check.index];
    const char *fault = check_function(&check);
    if (fault) return arena_format(arena, "function %u: %s", check.index, fault);
    for (uint32_t at = 0; at < check.function->code.count; at++) {
      fault = check_instr(&check, at);
      if (fault) return arena_format(arena, "function %u, instruction %u: %s", check.index, at, fault);
    }
  }
  return check_tables(&check);
}
