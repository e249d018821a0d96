#include "report/terminal/page.h"

#include <inttypes.h>

#include "report/escape.h"

static const char *const style_codes[] = {
    [STYLE_BOLD] = "1",    [STYLE_DIM] = "2",        [STYLE_FRAME] = "1;34",
    [STYLE_NOTE] = "1;36", [STYLE_WARNING] = "1;33", [STYLE_ERROR] = "1;31",
};

Page page_open(FILE *stream, Look look) {
  if (!look.width || look.width > MAX_PAGE_WIDTH) look.width = MAX_PAGE_WIDTH;
  return (Page){.stream = stream, .look = look};
}

void page_close(Page *page) { arena_free(&page->arena); }

void page_add_text(Page *page, Style style, Text text) {
  uint32_t trailing = 0;
  for (; text.length && text.bytes[text.length - 1] == ' '; text.length--) trailing++;
  if (text.length) {
    for (; page->spacing; page->spacing--) fputc(' ', page->stream);
    bool is_styled = page->look.has_colour && style != STYLE_PLAIN;
    if (is_styled) fprintf(page->stream, "\033[%sm", style_codes[style]);
    for (uint32_t offset = 0; offset < text.length;) {
      Glyph glyph = glyph_next(text, &offset);
      fputs(glyph.bytes, page->stream);
      page->column += glyph.width;
    }
    if (is_styled) fputs("\033[0m", page->stream);
  }
  page_move_to(page, page->column + trailing);
}

void page_add(Page *page, Style style, const char *text) { page_add_text(page, style, text_of(text)); }

void page_format(Page *page, Style style, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  page_add(page, style, arena_vformat(&page->arena, format, arguments));
  va_end(arguments);
}

void page_repeat(Page *page, Style style, char character, uint32_t count) {
  page_add(page, style, memset(arena_alloc(&page->arena, (size_t)count + 1), character, count));
}

void page_move_to(Page *page, uint32_t column) {
  if (column <= page->column) return;
  page->spacing += column - page->column;
  page->column = column;
}

void page_end_line(Page *page) {
  fputc('\n', page->stream);
  page->column = page->spacing = 0;
}

static Text first_word(const char *text) {
  const char *end = text;
  for (; *end && *end != ' '; end++) {
    const char *closing = *end == '`' ? strchr(end + 1, '`') : NULL;
    if (closing) end = closing;
  }
  return (Text){text, (uint32_t)(end - text)};
}

void page_paragraph_from(Page *page, Style style, const char *text, uint32_t margin) {
  uint32_t width = page->look.width < MAX_PROSE_WIDTH ? page->look.width : MAX_PROSE_WIDTH;
  while (*text) {
    Text word = first_word(text);
    if (page->column > margin && page->column + printable_width(word) > width) {
      page_end_line(page);
      page_move_to(page, margin);
    }
    page_add_text(page, style, word);
    page_add(page, style, " ");
    text += word.length;
    text += strspn(text, " ");
  }
  page_end_line(page);
}

void page_paragraph(Page *page, Style style, const char *text) {
  page_paragraph_from(page, style, text, page->column);
}

Style level_style(Level level) {
  return level == LEVEL_ERROR ? STYLE_ERROR : level == LEVEL_WARNING ? STYLE_WARNING : STYLE_NOTE;
}

static const char *grouped(Arena *arena, uint64_t count) {
  if (count < 1000) return arena_format(arena, "%" PRIu64, count);
  return arena_format(arena, "%s,%03" PRIu64, grouped(arena, count / 1000), count % 1000);
}

const char *counted(Arena *arena, uint64_t count, const char *noun) {
  const char *plural = ends_with(noun, "s") ? "es" : "s";
  return arena_format(arena, "%s %s%s", grouped(arena, count), noun, count == 1 ? "" : plural);
}
