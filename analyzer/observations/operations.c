#include "observations/operations.h"

static const struct {
  const char *callee; // Its end.
  Expense expense;
} CALLS[] = {
    {"Object.keys", EXPENSE_KEYS},
    {"Object.values", EXPENSE_KEYS},
    {"Object.entries", EXPENSE_KEYS},
    {".getOwnPropertyNames", EXPENSE_KEYS},
    {".getOwnPropertySymbols", EXPENSE_KEYS},
    {"Reflect.ownKeys", EXPENSE_KEYS},
    {"Object.assign", EXPENSE_COPY},
    {"Object.fromEntries", EXPENSE_COPY},
    {"hasOwnProperty", EXPENSE_LOOKUP},
    {"hasOwnProperty.call", EXPENSE_LOOKUP},
    {"Object.hasOwn", EXPENSE_LOOKUP},
    {"Reflect.deleteProperty", EXPENSE_DELETE},
    {"Object.create", EXPENSE_PROTOTYPE},
    {".setPrototypeOf", EXPENSE_PROTOTYPE},
    {".defineProperty", EXPENSE_DEFINE},
    {".defineProperties", EXPENSE_DEFINE},
    {".getOwnPropertyDescriptor", EXPENSE_DEFINE},
    {"Object.freeze", EXPENSE_DEFINE},
    {"Object.seal", EXPENSE_DEFINE},
    {".preventExtensions", EXPENSE_DEFINE},
};

// Whether the text of a call before its first parenthesis ends so.
static bool calls(Text source, Span span, const char *ending) {
  const char *start = source.bytes + span.start, *open = memchr(start, '(', span.end - span.start);
  size_t length = strlen(ending);
  return open && (size_t)(open - start) >= length && memcmp(open - length, ending, length) == 0;
}

// In `Object.keys(a).map(f)`, only the first call is one of `Object.keys`.
static bool is_single_call(Text source, Span span) {
  uint32_t depth = 0;
  for (uint32_t at = span.start; at + 1 < span.end; at++) {
    depth += source.bytes[at] == '(';
    if (source.bytes[at] == ')' && --depth == 0) return false;
  }
  return true;
}

Expense instruction_expense(const Instr *instr, Text source, Span span) {
  switch (instr->op) {
    case OP_ITERATE_KEYS: return EXPENSE_KEYS;
    case OP_CLONE_OBJECT:
    case OP_SPREAD_OBJECT:
    case OP_REST_OBJECT: return EXPENSE_COPY;
    case OP_DELETE: return EXPENSE_DELETE;
    case OP_HAS: return EXPENSE_LOOKUP;
    case OP_CLASS:
    case OP_LITERAL_PROTOTYPE: return EXPENSE_PROTOTYPE;
    case OP_DEFINE_NAMED:
    case OP_DEFINE_KEYED: {
      bool is_accessor = instr->flags & (IR_FLAG_GETTER | IR_FLAG_SETTER);
      return is_accessor && !(instr->flags & IR_FLAG_MEMBER) ? EXPENSE_DEFINE : EXPENSE_COUNT;
    }
    case OP_CALL: break;
    default: return EXPENSE_COUNT;
  }
  for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
    if (calls(source, span, CALLS[i].callee) && is_single_call(source, span)) return CALLS[i].expense;
  }
  return EXPENSE_COUNT;
}

bool instruction_is_unnamed_call(const Instr *instr, Text source, Span span) {
  return instr->op == OP_CALL && instr->c == 2 && calls(source, span, ".call") &&
         is_single_call(source, span);
}
