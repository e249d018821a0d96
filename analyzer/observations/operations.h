// Which instructions may take one of V8's generic paths, other than the accesses.
#pragma once
#include "ir/ir.h"
#include "observations/observations.h"

// EXPENSE_COUNT for any other. `span` is the instruction's, in `source`.
Expense instruction_expense(const Instr *instr, Text source, Span span);
// Whether it is `f.call(a, b)`, where `f` may well be `hasOwnProperty`.
bool instruction_is_unnamed_call(const Instr *instr, Text source, Span span);
