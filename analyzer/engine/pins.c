#include "engine/pins.h"

#include "engine/hot.h"
#include "engine/outline.h"
#include "rules/expectation.h"

// The statement that starts first on the line; else a function that does, such as a callback.
static Span scope_on(const Module *module, const Outline *outline, const HotCandidates *functions,
                     uint32_t line) {
  Span range = line_index_line(&module->lines, line);
  for (uint32_t i = 0; i < outline->statements.count; i++) {
    Span statement = outline->statements.items[i];
    if (statement.start >= range.start && statement.start < range.end) return statement;
  }
  return hot_subject(functions, &module->lines, line);
}

void check_pins(Arena *scratch, const Module *module, const Facts *facts, Findings *out) {
  Outline outline = {0};
  HotCandidates functions = {0};
  uint32_t next_code = 0, count = 0;
  for (uint32_t i = 0; i < module->suppressions.others.count; i++) {
    const Directive *directive = &module->suppressions.others.items[i];
    if (directive->kind != DIRECTIVE_EXPECT) continue;
    if (count++ == 0) {
      outline = file_outline(scratch, module->file->path, module->text);
      functions = hot_candidates(scratch, module->ir);
    }
    uint32_t line = directive_subject_line(&module->lines, directive->comment, &next_code);
    Pin pin = {.comment = {module->index, directive->comment},
               .scope = {module->index, scope_on(module, &outline, &functions, line)}};
    if (directive->arguments.count) pin.claim = span_text(module->text, directive->arguments.items[0]);
    check_pin(facts, &pin, out);
  }
}
