// A summary for a job's page or a comment.
#include "report/formats/markdown.h"

#include "report/escape.h"
#include "report/formats/text.h"
#include "rules/rule.h"

// These keep it far below the 1 MiB that GitHub allows a step's summary.
enum { MAX_FINDINGS = 50, MAX_SKIPPED = 20 };

static void add_literal(Buffer *markdown, Text text) {
  for (uint32_t i = 0; i < text.length; i++) {
    if (strchr("\\`*_[]<>&|~#!$@", text.bytes[i])) buffer_add_char(markdown, '\\');
    buffer_add_char(markdown, text.bytes[i]);
  }
}

const char *markdown_prose(Arena *arena, const char *raw) {
  Buffer markdown = {.arena = arena};
  for (const char *text = printable(arena, raw); *text;) {
    const char *closing = *text == '`' ? strchr(text + 1, '`') : NULL;
    // Backticks that touch would pair up in another way, and let what follows out of its span.
    if (closing && closing > text + 1 && closing[1] != '`') {
      buffer_add(&markdown, text, (size_t)(closing + 1 - text));
      text = closing + 1;
    } else {
      add_literal(&markdown, (Text){text++, 1});
    }
  }
  return buffer_string(&markdown);
}

static void write_prose(FILE *stream, Arena *arena, const char *raw) {
  fputs(markdown_prose(arena, raw), stream);
}

static void write_name(FILE *stream, Arena *arena, const char *name) {
  if (strchr(name, '`')) {
    Buffer markdown = {.arena = arena};
    add_literal(&markdown, text_of(printable(arena, name)));
    fputs(buffer_string(&markdown), stream);
  } else {
    fprintf(stream, "`%s`", printable(arena, name));
  }
}

static void write_totals(FILE *stream, const FindingList *findings) {
  fputs("\n| Rule | Findings | Meaning |\n| --- | ---: | --- |\n", stream);
  for (uint32_t i = 0; i < rule_count(); i++) {
    const Rule *rule = rule_at(i);
    uint32_t count = 0;
    for (uint32_t j = 0; j < findings->count; j++) count += strcmp(findings->items[j]->rule, rule->id) == 0;
    if (count) fprintf(stream, "| `%s` | %u | %s |\n", rule->id, count, rule->summary);
  }
}

static void write_finding(FILE *stream, const Analysis *analysis, const Finding *finding) {
  Page page = page_open(stream, (Look){0});
  fprintf(stream, "\n**%s** `%s` at ", level_name(finding->level), finding->rule);
  write_name(stream, &page.arena, place_text(&page.arena, analysis, finding->place));
  fputs(": ", stream);
  write_prose(stream, &page.arena, finding->message);
  // No line of the details starts with users' text, so none can end the fence.
  fputs("\n\n<details><summary>Code, cost and cure</summary>\n\n```text\n", stream);
  text_write_details(&page, analysis, finding);
  fputs("```\n\n</details>\n", stream);
  page_close(&page);
}

static void write_rest(FILE *stream, uint32_t count, uint32_t shown) {
  if (count > shown) fprintf(stream, "\nAnd %u more.\n", count - shown);
}

static void write_skipped(FILE *stream, Arena *arena, const Analysis *analysis) {
  if (analysis->skipped.count) fputs("\n### Skipped\n\n", stream);
  for (uint32_t i = 0; i < analysis->skipped.count && i < MAX_SKIPPED; i++) {
    fputs("- ", stream);
    write_name(stream, arena, analysis->skipped.items[i].path);
    fputs(": ", stream);
    write_prose(stream, arena, analysis->skipped.items[i].reason);
    fputc('\n', stream);
  }
  write_rest(stream, analysis->skipped.count, MAX_SKIPPED);
}

void markdown_write(const Report *report, FILE *stream) {
  Arena arena = {0};
  fprintf(stream, "## shapelint\n\n**%s** ", summary_verdict(&arena, report));
  write_prose(stream, &arena, summary_remarks(&arena, report));
  fputc('\n', stream);
  FindingList findings = report_worst_first(&arena, report, FOR_PEOPLE);
  if (findings.count) write_totals(stream, &findings);
  for (uint32_t i = 0; i < findings.count && i < MAX_FINDINGS; i++)
    write_finding(stream, report->analysis, findings.items[i]);
  write_rest(stream, findings.count, MAX_FINDINGS);
  write_skipped(stream, &arena, report->analysis);
  arena_free(&arena);
}
