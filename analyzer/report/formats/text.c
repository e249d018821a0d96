// Findings for a terminal.
#include "report/formats/text.h"

#include "base/table.h"
#include "report/run.h"
#include "report/terminal/frame.h"
#include "report/terminal/shapes.h"

// These keep a finding to about one screen.
enum { MAX_MARKS = 5, MAX_LISTED_PLACES = 3, HEADLINE_INDENT = 4 };

typedef struct {
  Mark items[MAX_MARKS];
  uint32_t count;
} Marks;

static bool is_marked(const Marks *marks, Place place) {
  for (uint32_t i = 0; i < marks->count; i++) {
    if (place_equal(marks->items[i].place, place)) return true;
  }
  return false;
}

static void mark_related(Marks *marks, const Finding *finding, RelatedKind kind, uint32_t most) {
  for (uint32_t i = 0; i < finding->related.count && most; i++) {
    const Related *related = &finding->related.items[i];
    if (related->kind != kind || related->place.file == NONE) continue;
    most--;
    if (!is_marked(marks, related->place))
      marks->items[marks->count++] = (Mark){related->place, related->message};
  }
}

static Marks choose_marks(const Finding *finding) {
  Marks marks = {.items = {{finding->place, finding->label}}, .count = 1};
  mark_related(&marks, finding, RELATED_CAUSE, 2);
  mark_related(&marks, finding, RELATED_CREATION, 1);
  mark_related(&marks, finding, RELATED_ACCESS, 1);
  return marks;
}

static uint64_t line_key(const Analysis *analysis, Place place) {
  return table_pair(place.file, place_start(analysis, place).line);
}

// The places of one kind that no frame marks, of `total` in all. It names only those on further lines, and is
// NULL if there is none.
static const char *other_places(Arena *arena, const Analysis *analysis, const Finding *finding,
                                const Marks *marks, RelatedKind kind, uint32_t total) {
  Table lines = {0};
  for (uint32_t i = 0; i < marks->count; i++)
    table_set(arena, &lines, line_key(analysis, marks->items[i].place), 0);
  Buffer list = {.arena = arena};
  uint32_t seen = 0, marked = 0, listed = 0;
  for (uint32_t i = 0; i < finding->related.count; i++) {
    const Related *related = &finding->related.items[i];
    if (related->kind != kind || related->place.file == NONE) continue;
    seen++;
    marked += is_marked(marks, related->place);
    uint32_t *line = table_slot(arena, &lines, line_key(analysis, related->place));
    if (*line != NONE || listed == MAX_LISTED_PLACES) continue;
    *line = 0;
    buffer_format(&list, "%s%s", listed++ ? ", " : "", place_text(arena, analysis, related->place));
  }
  uint32_t more = (total > seen ? total : seen) - marked - listed;
  if (more) buffer_format(&list, " and %u more", more);
  return listed ? buffer_string(&list) : NULL;
}

static const char *change_text(Arena *arena, const Analysis *analysis, const Finding *finding) {
  const Related *last = finding->related.count ? vec_last(&finding->related) : NULL;
  if (!last || last->kind != RELATED_CHANGE) return NULL;
  return arena_format(arena, "%s: %s", place_text(arena, analysis, last->place), last->message);
}

static void write_remark(Page *page, uint32_t gutter, const char *name, const char *text) {
  if (!text) return;
  page_move_to(page, gutter + 1);
  page_add(page, STYLE_FRAME, "= ");
  page_format(page, STYLE_BOLD, "%s: ", name);
  page_paragraph(page, STYLE_PLAIN, text);
}

void text_write_details(Page *page, const Analysis *analysis, const Finding *finding) {
  Arena *arena = &page->arena;
  Marks marks = choose_marks(finding);
  uint32_t gutter = frame_gutter(analysis, marks.items, marks.count);
  frame_write(page, analysis, marks.items, marks.count, level_style(finding->level));
  shapes_write(page, analysis, finding, gutter);
  write_remark(page, gutter, "same cause", other_places(arena, analysis, finding, &marks, RELATED_CAUSE, 0));
  write_remark(page, gutter, "also slows",
               other_places(arena, analysis, finding, &marks, RELATED_ACCESS, finding->access_count));
  write_remark(page, gutter, "change", change_text(arena, analysis, finding));
  write_remark(page, gutter, "cost", finding->cost);
  write_remark(page, gutter, "evidence", finding->evidence);
  write_remark(page, gutter, "measured", finding->measured);
  write_remark(page, gutter, confirmation_name(finding->confirmation), finding->observed);
  write_remark(page, gutter, "help", finding->help);
}

static void write_fix(Page *page, const Report *report, const Finding *finding) {
  const Fix *fix = report_fix(report, finding);
  if (!fix) return;
  Marks marks = choose_marks(finding);
  const char *flags = fix->risk ? "--fix --unsafe-fixes" : "--fix";
  if (finding->remedy.is_trade)
    flags = arena_format(&page->arena, "%s --only %s", flags,
                         place_text(&page->arena, report->analysis, finding->place));
  write_remark(page, frame_gutter(report->analysis, marks.items, marks.count), "fix",
               arena_format(&page->arena, "`%s` can %s", flags, fix_description(&page->arena, fix)));
}

static void write_finding(const Report *report, const Finding *finding, FILE *stream) {
  Page page = page_open(stream, report->look);
  page_format(&page, level_style(finding->level), "%s[%s]", level_name(finding->level), finding->rule);
  page_add(&page, STYLE_BOLD, ": ");
  // In a log the headline stays one line, for grep.
  if (report->look.width) {
    page_paragraph_from(&page, STYLE_BOLD, finding->message, HEADLINE_INDENT);
  } else {
    page_add(&page, STYLE_BOLD, finding->message);
    page_end_line(&page);
  }
  text_write_details(&page, report->analysis, finding);
  write_fix(&page, report, finding);
  page_end_line(&page);
  page_close(&page);
}

void text_write_findings(const Report *report, FILE *stream) {
  Page page = page_open(stream, report->look);
  FindingList findings = report_worst_first(&page.arena, report, FOR_PEOPLE);
  if (report_has_run(report) && !report->is_quiet) text_write_run(&page, report);
  for (uint32_t i = 0; i < findings.count; i++) write_finding(report, findings.items[i], stream);
  if (report->verification) text_write_missed(&page, report);
  if (!report->is_quiet) {
    page_add(&page, STYLE_BOLD, summary_verdict(&page.arena, report));
    page_end_line(&page);
    page_paragraph(&page, STYLE_PLAIN, summary_remarks(&page.arena, report));
    if (findings.count) {
      page_format(&page, STYLE_PLAIN, "To learn more, run `shapelint rule %s`.", findings.items[0]->rule);
      page_end_line(&page);
    }
  }
  page_close(&page);
}
