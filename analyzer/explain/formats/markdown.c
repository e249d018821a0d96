// An explanation for a tooltip.
#include "report/formats/markdown.h"
#include "explain/formats/rows.h"
#include "explain/render.h"
#include "report/escape.h"
#include "report/report.h"

// These keep a tooltip to about one screen.
enum { MAX_TREE_ROWS = 30, FIELDS_IN_ALL = 24 };

// No row can end the fence: one that starts with a name from the source has more after it, or is indented.
static void add_rows(Buffer *text, Rows rows, uint32_t most) {
  if (!rows.count) return;
  buffer_add_string(text, "\n~~~~text\n");
  for (uint32_t i = 0; i < rows.count && i < most; i++) {
    uint32_t column = 0;
    for (uint32_t j = 0; j < rows.items[i].count; j++) {
      const Piece *piece = &rows.items[i].items[j];
      uint32_t gap = piece->column > column ? piece->column - column : j > 0 && *vec_last(text) != ' ';
      buffer_format(text, "%*s", (int)gap, "");
      buffer_add_printable(text, text_of(piece->text));
      column += gap + printable_width(text_of(piece->text));
    }
    buffer_add_char(text, '\n');
  }
  if (rows.count > most) buffer_add_string(text, "...\n");
  buffer_add_string(text, "~~~~\n");
}

static void add_remarks(Buffer *text, const Remarks *remarks) {
  if (remarks->count) buffer_add_char(text, '\n');
  for (uint32_t i = 0; i < remarks->count; i++)
    buffer_format(text, "- %s\n",
                  markdown_prose(text->arena, as_sentence(text->arena, remarks->items[i].text)));
}

const char *explanation_markdown(Arena *arena, const Analysis *analysis, const Explanation *explanation) {
  Buffer text = {.arena = arena};
  buffer_format(&text, "**%s**\n", markdown_prose(arena, as_sentence(arena, explanation->headline)));
  add_rows(&text, tree_rows(arena, analysis, explanation, true), MAX_TREE_ROWS);
  add_remarks(&text, &explanation->partings);
  uint32_t most_fields = explanation->layouts.count ? FIELDS_IN_ALL / explanation->layouts.count : 0;
  add_rows(&text, layout_rows(arena, explanation, most_fields), NONE);
  add_remarks(&text, &explanation->notes);
  return buffer_string(&text);
}
