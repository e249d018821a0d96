#include "report/run.h"

#include <math.h>

#include "cost/model.h"
#include "report/formats/json.h"

enum { MAX_LISTED_EXPENSES = 4, MAX_LISTED_FILES = 3 };
// With fewer, a share of 1% is a handful of samples.
static const double FEW_SAMPLES = 500;
static const double LEAST_MENTIONED = 0.005;

bool report_has_run(const Report *report) {
  const RunSummary *run = report->analysis->run;
  return run && run->isolates && !run->matches_nothing;
}

const char *run_headline(Arena *arena, const RunSummary *run) {
  return arena_format(arena, "Shapes cost %s of %s%s.",
                      share_text(arena, totals_cost(&run->totals[PERIOD_STEADY])),
                      run->path ? "the run saved in " : "this run", run->path ? run->path : "");
}

static void add_expenses(Buffer *text, const Totals *totals) {
  bool is_listed[EXPENSE_COUNT] = {0};
  for (uint32_t listed = 0; listed < MAX_LISTED_EXPENSES; listed++) {
    Expense most = EXPENSE_COUNT;
    for (Expense i = 0; i < EXPENSE_CHECKS; i++) {
      if (!is_listed[i] && totals->expenses[i] >= LEAST_MENTIONED &&
          (most == EXPENSE_COUNT || totals->expenses[i] > totals->expenses[most]))
        most = i;
    }
    if (most == EXPENSE_COUNT) break;
    is_listed[most] = true;
    buffer_format(text, "%s%s %.0f%%", listed ? ", " : ": ", expense_phrase(most),
                  100 * totals->expenses[most]);
  }
}

const char *run_details(Arena *arena, const Report *report) {
  const RunSummary *run = report->analysis->run;
  const Totals *steady = &run->totals[PERIOD_STEADY], *startup = &run->totals[PERIOD_STARTUP];
  double samples = steady->samples + startup->samples;
  Buffer text = {.arena = arena};
  buffer_add_string(&text, "That is the time in V8's generic property code once start-up is over");
  add_expenses(&text, steady);
  buffer_format(&text, ". Start-up took %.0f%% of the %.1f s, and shapes cost %s of it.",
                100 * startup->samples / fmax(samples, 1), run->seconds,
                share_text(arena, totals_cost(startup)));
  if (steady->expenses[EXPENSE_CHECKS] >= LEAST_MENTIONED)
    buffer_format(&text, " Inline checks of 2 to 4 shapes took %s more.",
                  share_text(arena, steady->expenses[EXPENSE_CHECKS]));
  if (steady->outside >= 2 * LEAST_MENTIONED)
    buffer_format(&text, " Dependencies and other code that was not analysed pay %s more.",
                  share_text(arena, steady->outside));
  if (steady->samples < FEW_SAMPLES)
    buffer_format(&text, " With only %.0f samples the shares are rough: run for a second or more.", samples);
  if (report->exit_status)
    buffer_format(&text, " The command ended with exit status %d, so this is only as far as it got.",
                  report->exit_status);
  return buffer_string(&text);
}

const char *run_staleness(Arena *arena, const RunSummary *run) {
  if (!run->stale_spots) return NULL;
  Buffer text = {.arena = arena};
  buffer_format(&text, "Stale: %s, with %s of its time, %s changed since (",
                counted(arena, run->stale_spots, "measured place"), share_text(arena, run->stale_share),
                run->stale_spots == 1 ? "has" : "have");
  for (uint32_t i = 0; i < run->stale_files.count && i < MAX_LISTED_FILES; i++)
    buffer_format(&text, "%s%s", i ? ", " : "", run->stale_files.items[i]);
  if (run->stale_files.count > MAX_LISTED_FILES)
    buffer_format(&text, " and %u more", run->stale_files.count - MAX_LISTED_FILES);
  buffer_add_string(&text,
                    "). Findings in changed code are predicted; measure again to bring it up to date.");
  return buffer_string(&text);
}

void text_write_run(Page *page, const Report *report) {
  page_add(page, STYLE_BOLD, run_headline(&page->arena, report->analysis->run));
  page_end_line(page);
  page_paragraph(page, STYLE_PLAIN, run_details(&page->arena, report));
  const char *staleness = run_staleness(&page->arena, report->analysis->run);
  if (staleness) page_paragraph(page, STYLE_WARNING, staleness);
  page_end_line(page);
}

static void add_share(cJSON *object, const char *name, double share) {
  cJSON_AddNumberToObject(object, name, round(share * 1e4) / 1e4);
}

static void add_period(cJSON *object, const Totals *totals) {
  cJSON_AddNumberToObject(object, "samples", totals->samples);
  add_share(object, "share", totals_cost(totals));
  cJSON *expenses = cJSON_AddObjectToObject(object, "expenses");
  for (Expense i = 0; i < EXPENSE_CHECKS; i++) add_share(expenses, expense_name(i), totals->expenses[i]);
  add_share(object, "checks", totals->expenses[EXPENSE_CHECKS]);
  add_share(object, "outside", totals->outside);
  add_share(object, "own", totals->own);
  add_share(object, "collector", totals->collector);
  add_share(object, "compiler", totals->compiler);
}

void json_add_totals(cJSON *object, const Totals totals[PERIOD_COUNT], double seconds) {
  add_share(object, "share", totals_cost(&totals[PERIOD_STEADY]));
  cJSON_AddNumberToObject(object, "seconds", round(seconds * 1e3) / 1e3);
  add_period(cJSON_AddObjectToObject(object, "startup"), &totals[PERIOD_STARTUP]);
  add_period(cJSON_AddObjectToObject(object, "steady"), &totals[PERIOD_STEADY]);
}

void json_write_run(FILE *stream, const Report *report) {
  const RunSummary *run = report->analysis->run;
  cJSON *object = cJSON_CreateObject();
  json_add_totals(object, run->totals, run->seconds);
  cJSON_AddStringToObject(object, "v8", run->v8_version);
  cJSON_AddNumberToObject(object, "processes", run->isolates);
  if (!run->path) cJSON_AddNumberToObject(object, "exitStatus", report->exit_status);
  cJSON *functions = cJSON_AddArrayToObject(object, "functions");
  for (const BusyCode *code = run->functions.items; code < run->functions.items + run->functions.count;
       code++) {
    cJSON *function = json_append_object(functions);
    cJSON_AddStringToObject(function, "name", code->name);
    if (code->place.file != NONE) json_add_start(function, report->analysis, code->place);
    add_share(function, "time", code->share);
    add_share(function, "share", code->shape_share);
  }
  if (run->path) {
    cJSON_AddStringToObject(object, "file", run->path);
    cJSON *stale = cJSON_AddObjectToObject(object, "stale");
    cJSON_AddNumberToObject(stale, "places", run->stale_spots);
    add_share(stale, "share", run->stale_share);
    cJSON *files = cJSON_AddArrayToObject(stale, "files");
    for (uint32_t i = 0; i < run->stale_files.count; i++)
      cJSON_AddItemToArray(files, cJSON_CreateString(run->stale_files.items[i]));
  }
  fputs(",\"run\":", stream);
  json_print(stream, object);
}
