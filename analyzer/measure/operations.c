// Parses a script as it ran, for the operations of which V8's log says nothing.
#include "observations/operations.h"

#include "measure/ledger.h"
#include "os/parallel.h"
#include "syntax/syntax.h"

typedef struct {
  Measurer *measurer;
  uint32_t page;
} Job;

// V8 places each round of `for (const key in object)` at the key, so the operation starts at the `for`.
static uint32_t loop_start(Text source, uint32_t subject) {
  for (uint32_t at = subject; at-- > 0 && subject - at < MAX_OPERATION_DISTANCE;) {
    if (starts_with(source.bytes + at, "for (") || starts_with(source.bytes + at, "for(")) return at;
  }
  return subject;
}

static void add_instruction(const Job *job, const Instr *instr, Span span) {
  const Page *page = &job->measurer->pages.items[job->page];
  Text source = page->lines.text;
  Expense expense = instruction_expense(instr, source, span);
  bool is_unnamed = expense == EXPENSE_COUNT && instruction_is_unnamed_call(instr, source, span);
  if (expense == EXPENSE_COUNT && !is_unnamed) return;
  if (instr->op == OP_ITERATE_KEYS) span.start = loop_start(source, span.start);
  uint32_t id =
      operation_at(job->measurer, job->page, page_offset(page, line_index_position(&page->lines, span.start)),
                   is_unnamed ? EXPENSE_LOOKUP : expense);
  RunOperation *operation = &job->measurer->operations.items[id];
  operation->span.end = page_offset(page, line_index_position(&page->lines, span.end));
  operation->is_unnamed_call = is_unnamed;
}

static void parse_job(void *context, uint32_t index, uint32_t worker) {
  (void)index, (void)worker;
  const Job *job = context;
  Arena scratch = {0};
  const IrModule *ir =
      syntax_lower(&scratch, job->measurer->pages.items[job->page].lines.text, &(SyntaxOptions){0});
  for (const IrFunction *function = ir->functions.items; function < ir->functions.items + ir->functions.count;
       function++) {
    for (uint32_t pc = 0; pc < function->code.count; pc++)
      add_instruction(job, &function->code.items[pc], function->spans.items[pc]);
  }
  arena_free(&scratch);
}

void page_parse(Measurer *measurer, uint32_t page) {
  Page *parsed = &measurer->pages.items[page];
  if (parsed->is_parsed || parsed->lines.text.length > MAX_PARSED_SCRIPT) return;
  parsed->is_parsed = true;
  parallel_for(1, 1, parse_job, &(Job){measurer, page});
}
