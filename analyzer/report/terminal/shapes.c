#include "report/terminal/shapes.h"

#include "os/path.h"
#include "report/escape.h"
#include "report/report.h"
#include "report/terminal/frame.h"

// These keep the table short, and narrow enough for two shapes side by side.
enum { MAX_ROWS = 8, MAX_CELL_WIDTH = 36, COLUMN_GAP = 3 };

typedef struct {
  const char *text; // NULL for a blank.
  Style style;
} Cell;

typedef struct {
  Vec(Cell) cells;
  uint32_t width;
} Column;

// The shapes that fit across the page.
typedef struct {
  Page *page;
  const Analysis *analysis;
  const Shape *shapes;
  Column *columns;
  uint32_t count;
} Band;

static const char *shortened(Arena *arena, const char *string) {
  Text text = text_of(string);
  if (printable_width(text) <= MAX_CELL_WIDTH) return string;
  uint32_t end = 0, width = 0;
  for (uint32_t next = 0; (width += glyph_next(text, &next).width) <= MAX_CELL_WIDTH - 3;) end = next;
  return arena_format(arena, "%.*s...", (int)end, string);
}

static void add_cell(const Band *band, uint32_t index, const char *text, Style style) {
  Column *column = &band->columns[index];
  Cell cell = {text ? shortened(&band->page->arena, text) : NULL, style};
  vec_push(&band->page->arena, &column->cells, cell);
  uint32_t width = text ? printable_width(text_of(cell.text)) : 0;
  if (width > column->width) column->width = width;
}

static const char *creation_text(const Band *band, Place place) {
  if (place.file == NONE) return NULL;
  const char *name = path_base(band->analysis->files.items[place.file].path);
  return arena_format(&band->page->arena, "%s:%u", name, place_start(band->analysis, place).line);
}

static void add_headings(const Band *band) {
  for (uint32_t i = 0; i < band->count; i++) {
    const Shape *shape = &band->shapes[i];
    add_cell(band, i, shape->root, STYLE_BOLD);
    add_cell(band, i, creation_text(band, shape->creation), STYLE_DIM);
    add_cell(band, i, shape->detail, STYLE_NOTE);
  }
}

static bool row_differs(const Band *band, uint32_t row) {
  for (uint32_t i = 0; i < band->count; i++) {
    const Shape *shape = &band->shapes[i];
    if (row < shape->properties.count && shape->properties.items[row].differs) return true;
  }
  return false;
}

// The rows that differ come first, then the row before each, then those at the top.
static bool *choose_rows(const Band *band, uint32_t row_count) {
  bool *is_shown = ARENA_ARRAY(&band->page->arena, bool, row_count + 1);
  uint32_t left = row_count <= MAX_ROWS ? row_count : MAX_ROWS - 2;
  for (uint32_t pass = 0; pass < 3; pass++) {
    for (uint32_t row = 0; row < row_count && left; row++) {
      bool is_wanted = pass < 2 ? row_differs(band, row + pass) : row < 2 || row_count <= MAX_ROWS;
      if (is_shown[row] || !is_wanted) continue;
      is_shown[row] = true;
      left--;
    }
  }
  return is_shown;
}

// One row for the positions from `start` to `end`.
static void add_row(const Band *band, uint32_t start, uint32_t end) {
  Arena *arena = &band->page->arena;
  for (uint32_t i = 0; i < band->count; i++) {
    const Shape *shape = &band->shapes[i];
    uint32_t stop = end < shape->properties.count ? end : shape->properties.count;
    if (stop <= start) {
      add_cell(band, i, start == 0 ? "  (empty)" : NULL, STYLE_DIM);
      continue;
    }
    bool differs = false;
    for (uint32_t row = start; row < stop; row++) differs |= shape->properties.items[row].differs;
    bool is_one = stop == start + 1;
    const char *text =
        is_one ? shape->properties.items[start].name : arena_format(arena, "(%u more)", stop - start);
    Style style = differs ? STYLE_WARNING : is_one ? STYLE_PLAIN : STYLE_DIM;
    add_cell(band, i, arena_format(arena, "%c %s", differs ? '*' : ' ', text), style);
  }
}

static uint32_t position_count(const Band *band) {
  uint32_t count = 1; // An empty shape needs a row to say so.
  for (uint32_t i = 0; i < band->count; i++) {
    if (band->shapes[i].properties.count > count) count = band->shapes[i].properties.count;
  }
  return count;
}

static void add_properties(const Band *band) {
  uint32_t row_count = position_count(band);
  const bool *is_shown = choose_rows(band, row_count);
  for (uint32_t row = 0, end; row < row_count; row = end) {
    for (end = row + 1; !is_shown[row] && end < row_count && !is_shown[end];) end++;
    add_row(band, row, end);
  }
}

// Returns the cells that the columns need.
static uint32_t lay_out(Band *band) {
  band->columns = ARENA_ARRAY(&band->page->arena, Column, band->count);
  add_headings(band);
  add_properties(band);
  uint32_t width = 0;
  for (uint32_t i = 0; i < band->count; i++) width += band->columns[i].width + COLUMN_GAP;
  return width;
}

static void write_row(const Band *band, uint32_t row, uint32_t gutter) {
  bool is_blank = true;
  for (uint32_t i = 0; i < band->count; i++) is_blank &= !band->columns[i].cells.items[row].text;
  if (is_blank) return;
  frame_add_margin(band->page, gutter);
  uint32_t start = band->page->column + 2;
  for (uint32_t i = 0; i < band->count; i++) {
    Cell cell = band->columns[i].cells.items[row];
    page_move_to(band->page, start);
    if (cell.text) page_add(band->page, cell.style, cell.text);
    start += band->columns[i].width + COLUMN_GAP;
  }
  page_end_line(band->page);
}

static void write_caption(const Band *band, uint32_t total, uint32_t gutter) {
  Page *page = band->page;
  frame_add_margin(page, gutter);
  if (total > band->count) page_format(page, STYLE_BOLD, "%u of ", band->count);
  page_add(page, STYLE_BOLD, counted(&page->arena, total, "shape"));
  bool has_mark = false;
  for (uint32_t row = 0, count = position_count(band); row < count; row++) has_mark |= row_differs(band, row);
  page_add(page, STYLE_PLAIN, has_mark ? " (* marks what differs):" : ":");
  page_end_line(page);
}

void shapes_write(Page *page, const Analysis *analysis, const Finding *finding, uint32_t gutter) {
  uint32_t count = finding->shapes.count;
  if (!count) return;
  Band band = {page, analysis, finding->shapes.items, NULL, count};
  while (gutter + 2 + lay_out(&band) > page->look.width && band.count > 2) band.count--;
  write_caption(&band, finding->shape_count > count ? finding->shape_count : count, gutter);
  for (uint32_t row = 0; row < band.columns[0].cells.count; row++) write_row(&band, row, gutter);
  frame_add_margin(page, gutter);
  page_end_line(page);
}
