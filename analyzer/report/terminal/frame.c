#include "report/terminal/frame.h"

#include "report/escape.h"
#include "report/report.h"

enum {
  KEPT_INDENT = 8,    // Deeper indentation that all shown lines share is dropped.
  LEADING_CELLS = 24, // Shown before a mark on a line that is too long.
  MIN_CODE_WIDTH = 48,
  MAX_WHOLE_SPAN_LENGTH = 5, // In lines. A longer one shows its first two and its last.
};

static const char ellipsis[] = "...";

// A span over several lines is drawn as a bracket, from an opening to a closing stroke.
typedef enum { STROKE_NONE, STROKE_UNDERLINE, STROKE_OPEN, STROKE_CLOSE } StrokeKind;

typedef struct {
  StrokeKind kind;
  uint32_t line;
  Span span; // Within the line.
  const char *label;
  bool is_primary;
  uint32_t order;
} Stroke;

typedef struct {
  Page *page;
  const SourceFile *file;
  Style style;
  uint32_t gutter;
  uint32_t dedent; // In bytes.
  bool has_bracket, in_bracket;
  Vec(Stroke) strokes;
} Frame;

static uint32_t smaller(uint32_t left, uint32_t right) { return left < right ? left : right; }

static uint32_t width_of(const Frame *frame, uint32_t start, uint32_t end) {
  return end > start ? printable_width((Text){frame->file->text.bytes + start, end - start}) : 0;
}

static uint32_t line_of(const SourceFile *file, uint32_t offset) {
  return line_index_position(&file->lines, offset).line;
}

static uint32_t last_line_of(const SourceFile *file, Span span) {
  return line_of(file, span.end > span.start ? span.end - 1 : span.start);
}

static void add_stroke(Frame *frame, Stroke stroke) {
  Span line = line_index_line(&frame->file->lines, stroke.line);
  stroke.span.start = stroke.span.start < line.start ? line.start : smaller(stroke.span.start, line.end);
  stroke.span.end =
      stroke.span.end < stroke.span.start ? stroke.span.start : smaller(stroke.span.end, line.end);
  stroke.order = frame->strokes.count;
  vec_push(&frame->page->arena, &frame->strokes, stroke);
}

static uint32_t character_start(Text text, uint32_t offset, uint32_t floor) {
  while (offset > floor && ((uint8_t)text.bytes[offset] & 0xC0) == 0x80) offset--;
  return offset;
}

static void add_mark(Frame *frame, Mark mark, bool is_primary) {
  Span span = mark.place.span;
  uint32_t first = line_of(frame->file, span.start), last = last_line_of(frame->file, span);
  if (first == last || !is_primary) {
    add_stroke(frame, (Stroke){STROKE_UNDERLINE, first, span, mark.label, is_primary, 0});
    return;
  }
  frame->has_bracket = true;
  add_stroke(frame, (Stroke){STROKE_OPEN, first, {span.start, span.start}, NULL, true, 0});
  uint32_t inner_end = last - first < MAX_WHOLE_SPAN_LENGTH ? last : first + 2;
  for (uint32_t line = first + 1; line < inner_end; line++) add_stroke(frame, (Stroke){.line = line});
  uint32_t end = character_start(frame->file->text, span.end - 1, span.start);
  add_stroke(frame, (Stroke){STROKE_CLOSE, last, {end, end}, mark.label, true, 0});
}

static int compare_strokes(const void *left_stroke, const void *right_stroke) {
  const Stroke *left = left_stroke, *right = right_stroke;
  if (left->span.start != right->span.start) return COMPARE(left->span.start, right->span.start);
  return COMPARE(left->order, right->order);
}

// A lone line between two shown ones takes no more room than the ellipsis for it.
static void fill_gaps(Frame *frame) {
  vec_sort(&frame->strokes, compare_strokes);
  for (uint32_t i = 1, count = frame->strokes.count; i < count; i++) {
    uint32_t line = frame->strokes.items[i].line;
    if (line == frame->strokes.items[i - 1].line + 2) add_stroke(frame, (Stroke){.line = line - 1});
  }
  vec_sort(&frame->strokes, compare_strokes);
}

static uint32_t shared_indent(const Frame *frame) {
  uint32_t indent = NONE, cells = 0;
  const char *bytes = frame->file->text.bytes;
  for (uint32_t i = 0; i < frame->strokes.count; i++) {
    Span line = line_index_line(&frame->file->lines, frame->strokes.items[i].line);
    uint32_t end = line.start;
    while (end < line.end && (bytes[end] == ' ' || bytes[end] == '\t')) end++;
    if (end == line.end || end - line.start >= indent) continue;
    indent = end - line.start;
    cells = width_of(frame, line.start, end);
  }
  return cells > KEPT_INDENT ? indent : 0;
}

static uint32_t advance(Text text, uint32_t offset, uint32_t end, uint32_t cells) {
  for (uint32_t used = 0; offset < end;) {
    uint32_t next = offset;
    used += glyph_next(text, &next).width;
    if (used > cells) break;
    offset = next;
  }
  return offset;
}

// The part of a line that fits the page and shows `focus`. The work is bounded however long the line is.
static Span window_around(const Frame *frame, Span line, Span focus) {
  Text text = frame->file->text;
  uint32_t taken = frame->gutter + 5 + 2 * (uint32_t)strlen(ellipsis), width = frame->page->look.width;
  uint32_t cells = width > taken + MIN_CODE_WIDTH ? width - taken : MIN_CODE_WIDTH;
  Span window = {line.start, advance(text, line.start, line.end, cells)};
  if (window.end == line.end || focus.start + LEADING_CELLS <= window.end) return window;
  window.start = focus.start;
  while (window.start > line.start && width_of(frame, window.start, focus.start) < LEADING_CELLS &&
         focus.start - window.start < 4 * LEADING_CELLS) {
    window.start = character_start(text, window.start - 1, line.start);
  }
  window.end = advance(text, window.start, line.end, cells);
  return window;
}

void frame_add_margin(Page *page, uint32_t gutter) {
  page_move_to(page, gutter + 1);
  page_add(page, STYLE_FRAME, "| ");
}

static void add_bracket(const Frame *frame) {
  if (frame->has_bracket) page_add(frame->page, frame->style, frame->in_bracket ? "| " : "  ");
}

// Returns the column at which the window starts.
static uint32_t write_code(const Frame *frame, uint32_t number, Span line, Span window) {
  Page *page = frame->page;
  page_format(page, STYLE_FRAME, "%*u | ", (int)frame->gutter, number);
  add_bracket(frame);
  if (window.start > line.start) page_add(page, STYLE_DIM, ellipsis);
  uint32_t origin = page->column;
  page_add_text(page, STYLE_PLAIN, (Text){frame->file->text.bytes + window.start, window.end - window.start});
  if (window.end < line.end) page_add(page, STYLE_DIM, ellipsis);
  page_end_line(page);
  return origin;
}

// A label that would overflow goes on the next line, as near to its mark as it fits.
static void write_label(const Frame *frame, const char *label, Style style, uint32_t column) {
  Page *page = frame->page;
  uint32_t width = printable_width(text_of(label)), room = page->look.width;
  if (page->column + 1 + width > room) {
    page_end_line(page);
    frame_add_margin(page, frame->gutter);
    add_bracket(frame);
    page_move_to(page, width < room ? smaller(column, room - width) : 0);
  } else {
    page_add(page, STYLE_PLAIN, " ");
  }
  page_add(page, style, label);
}

static void write_stroke(Frame *frame, const Stroke *stroke, Span window, uint32_t origin) {
  Page *page = frame->page;
  Style style = stroke->is_primary ? frame->style : STYLE_FRAME;
  uint32_t column = origin + width_of(frame, window.start, stroke->span.start);
  frame_add_margin(page, frame->gutter);
  if (stroke->kind == STROKE_UNDERLINE) {
    uint32_t width = width_of(frame, stroke->span.start, smaller(stroke->span.end, window.end));
    add_bracket(frame);
    page_move_to(page, column);
    page_repeat(page, style, stroke->is_primary ? '^' : '-', width ? width : 1);
  } else {
    frame->in_bracket = stroke->kind == STROKE_OPEN;
    page_add(page, style, frame->in_bracket ? " " : "|");
    page_repeat(page, style, '_', column - page->column);
    page_add(page, style, "^");
  }
  if (stroke->label) write_label(frame, stroke->label, style, column);
  page_end_line(page);
}

// Writes the line of stroke `index` with all the strokes that its window shows; returns the next stroke.
static uint32_t write_line(Frame *frame, uint32_t index) {
  const Stroke *first = &frame->strokes.items[index];
  Span line = line_index_line(&frame->file->lines, first->line);
  line.start = smaller(line.start + frame->dedent, line.end);
  Span window = window_around(frame, line, first->span);
  uint32_t origin = write_code(frame, first->line, line, window);
  for (; index < frame->strokes.count; index++) {
    const Stroke *stroke = &frame->strokes.items[index];
    bool is_shown = window.end == line.end || stroke->span.start < window.end;
    if (stroke != first && (stroke->line != first->line || !is_shown)) break;
    if (stroke->kind != STROKE_NONE) write_stroke(frame, stroke, window, origin);
  }
  return index;
}

static void write_lines(Frame *frame) {
  fill_gaps(frame);
  frame->dedent = shared_indent(frame);
  for (uint32_t i = 0; i < frame->strokes.count; i = write_line(frame, i)) {
    if (i == 0 || frame->strokes.items[i].line <= frame->strokes.items[i - 1].line + 1) continue;
    page_add(frame->page, STYLE_FRAME, ellipsis);
    page_move_to(frame->page, frame->gutter + 3);
    add_bracket(frame);
    page_end_line(frame->page);
  }
}

static void write_blank(Page *page, uint32_t gutter) {
  frame_add_margin(page, gutter);
  page_end_line(page);
}

uint32_t frame_gutter(const Analysis *analysis, const Mark *marks, uint32_t count) {
  uint32_t gutter = 2;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t line = last_line_of(&analysis->files.items[marks[i].place.file], marks[i].place.span);
    uint32_t digits = (uint32_t)snprintf(NULL, 0, "%u", line);
    if (digits > gutter) gutter = digits;
  }
  return gutter;
}

static bool starts_file(const Mark *marks, uint32_t index) {
  for (uint32_t i = 0; i < index; i++) {
    if (marks[i].place.file == marks[index].place.file) return false;
  }
  return true;
}

void frame_write(Page *page, const Analysis *analysis, const Mark *marks, uint32_t count, Style style) {
  uint32_t gutter = frame_gutter(analysis, marks, count);
  for (uint32_t i = 0; i < count; i++) {
    if (!starts_file(marks, i)) continue;
    uint32_t file = marks[i].place.file;
    page_move_to(page, gutter);
    page_add(page, STYLE_FRAME, "--> ");
    page_add(page, STYLE_PLAIN, place_text(&page->arena, analysis, marks[i].place));
    page_end_line(page);
    write_blank(page, gutter);

    Frame frame = {.page = page, .file = &analysis->files.items[file], .style = style, .gutter = gutter};
    for (uint32_t j = i; j < count; j++) {
      if (marks[j].place.file == file) add_mark(&frame, marks[j], j == 0);
    }
    write_lines(&frame);
    write_blank(page, gutter);
  }
}
