// An explanation for a terminal.
#include "explain/formats/rows.h"
#include "explain/render.h"
#include "report/report.h"
#include "report/terminal/frame.h"

// The layouts share FIELDS_IN_ALL rows, so that many maps do not flood the terminal.
enum { INDENT = 2, FIELDS_IN_ALL = 120, MIN_FIELDS = 6 };

static void write_heading(Page *page, const char *title) {
  page_end_line(page);
  page_add(page, STYLE_BOLD, title);
  page_end_line(page);
}

static void write_rows(Page *page, const char *title, Rows rows) {
  if (rows.count) write_heading(page, title);
  for (uint32_t i = 0; i < rows.count; i++) {
    for (uint32_t j = 0; j < rows.items[i].count; j++) {
      const Piece *piece = &rows.items[i].items[j];
      if (j > 0 && !page->spacing) page_add(page, STYLE_PLAIN, " ");
      page_move_to(page, INDENT + piece->column);
      page_add(page, piece->style, piece->text);
    }
    page_end_line(page);
  }
}

static void write_remarks(Page *page, const Analysis *analysis, const char *title, const Remarks *remarks) {
  if (remarks->count) write_heading(page, title);
  for (uint32_t i = 0; i < remarks->count; i++) {
    const Remark *remark = &remarks->items[i];
    const char *text = remark->text;
    if (remark->place.file != NONE)
      text = arena_format(&page->arena, "%s (%s)", text, place_text(&page->arena, analysis, remark->place));
    page_move_to(page, INDENT);
    page_add(page, STYLE_FRAME, "- ");
    page_paragraph(page, STYLE_PLAIN, as_sentence(&page->arena, text));
  }
}

void explanation_write(Page *page, const Analysis *analysis, const Explanation *explanation) {
  Arena *arena = &page->arena;
  Style style = explanation->state == CACHE_MEGAMORPHIC   ? STYLE_ERROR
                : explanation->state == CACHE_POLYMORPHIC ? STYLE_WARNING
                                                          : STYLE_NOTE;
  page_add(page, STYLE_BOLD, as_sentence(arena, explanation->headline));
  page_end_line(page);
  frame_write(page, analysis, &(Mark){explanation->place, NULL}, 1, style);
  write_rows(page, "Transitions", tree_rows(arena, analysis, explanation, false));
  write_remarks(page, analysis, "Where the histories part", &explanation->partings);
  uint32_t most_fields = explanation->layouts.count > 1 ? FIELDS_IN_ALL / explanation->layouts.count : NONE;
  write_rows(page, "Layouts",
             layout_rows(arena, explanation, most_fields < MIN_FIELDS ? MIN_FIELDS : most_fields));
  write_remarks(page, analysis, "Notes", &explanation->notes);
}
