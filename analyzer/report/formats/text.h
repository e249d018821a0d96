// The parts of the text report that others reuse.
#pragma once
#include "report/report.h"

// All of a finding but its headline: the code, the shapes, the cost and the help.
void text_write_details(Page *page, const Analysis *analysis, const Finding *finding);

// "Found 1 error and 2 warnings in 30 files."
const char *summary_verdict(Arena *arena, const Report *report);
// What was left out, and how much of the code the analysis saw.
const char *summary_remarks(Arena *arena, const Report *report);
// "node22 (from .nvmrc)"
const char *summary_targets(Arena *arena, const Analysis *analysis);
// A sentence on unresolved imports and spent budgets; NULL if there are none.
const char *summary_gaps(Arena *arena, const Analysis *analysis);
// These are for a report with a verification.
const char *verification_summary(Arena *arena, const Report *report);
const char *miss_text(Arena *arena, const Miss *miss);
void text_write_missed(Page *page, const Report *report);
// What `--stats` prints.
void statistics_write(const Analysis *analysis, FILE *stream);
