// Text for a terminal. All that is added is made printable, so only the page itself can write an escape
// sequence or end a line.
#pragma once
#include <stdio.h>

#include "base/text.h"
#include "rules/finding.h"

enum { MAX_PAGE_WIDTH = 140, MAX_PROSE_WIDTH = 100 };

typedef struct {
  bool has_colour;
  uint32_t width; // Of the terminal, in cells; 0 for a file or a pipe.
} Look;

typedef enum {
  STYLE_PLAIN,
  STYLE_BOLD,
  STYLE_DIM,
  STYLE_FRAME,
  STYLE_NOTE,
  STYLE_WARNING,
  STYLE_ERROR
} Style;

typedef struct {
  FILE *stream;
  Look look;
  Arena arena;      // For temporary text; page_close frees it.
  uint32_t column;  // Cells on the current line.
  uint32_t spacing; // Of those, the spaces at the end, which are written only if more follows.
} Page;

Page page_open(FILE *stream, Look look);
void page_close(Page *page);

void page_add_text(Page *page, Style style, Text text);
void page_add(Page *page, Style style, const char *text);
void page_format(Page *page, Style style, const char *format, ...) __attribute__((format(printf, 3, 4)));
void page_repeat(Page *page, Style style, char character, uint32_t count);
// Adds spaces up to a column, if the line has not passed it.
void page_move_to(Page *page, uint32_t column);
void page_end_line(Page *page);
// Adds prose and ends the line. Further lines start at `margin`; code in backticks stays whole.
void page_paragraph_from(Page *page, Style style, const char *text, uint32_t margin);
// The same, with the current column as the margin.
void page_paragraph(Page *page, Style style, const char *text);

Style level_style(Level level);
// "1 file", "1,024 files".
const char *counted(Arena *arena, uint64_t count, const char *noun);
