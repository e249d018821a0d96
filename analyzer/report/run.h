// What the reports say of a measured run.
#pragma once
#include <cjson/cJSON.h>

#include "report/report.h"

// Whether the analysis has one, with times.
bool report_has_run(const Report *report);
// "Shapes cost about 23% of this run."
const char *run_headline(Arena *arena, const RunSummary *run);
// Where that went, start-up, and how far the figures hold; in sentences.
const char *run_details(Arena *arena, const Report *report);
// NULL if nothing is stale.
const char *run_staleness(Arena *arena, const RunSummary *run);

void text_write_run(Page *page, const Report *report);
// The member `run`, with the comma before it.
void json_write_run(FILE *stream, const Report *report);
// Adds `share`, `seconds`, `startup` and `steady`.
void json_add_totals(cJSON *object, const Totals totals[PERIOD_COUNT], double seconds);
