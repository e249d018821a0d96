#include "explain/html/html.h"

#include "report/escape.h"
#include "report/report.h"

// These keep minified lines and long functions from swelling the page.
enum { MAX_LINE_LENGTH = 400, MAX_EXCERPT_LINES = 3 };

extern const char html_style[]; // style.css

void html_bytes(Html *html, Text text) {
  for (uint32_t offset = 0; offset < text.length;) {
    Glyph glyph = glyph_next(text, &offset);
    if (strchr("&<>\"'", glyph.bytes[0])) {
      html_markup(html, "&#%d;", glyph.bytes[0]);
    } else {
      buffer_add_string(&html->out, glyph.bytes);
    }
  }
}

void html_text(Html *html, const char *text) { html_bytes(html, text_of(text)); }

void html_prose(Html *html, const char *text) {
  for (const char *opening, *closing;
       (opening = strchr(text, '`')) && (closing = strchr(opening + 1, '`'));) {
    html_bytes(html, (Text){text, (uint32_t)(opening - text)});
    html_markup(html, "<code>");
    html_bytes(html, (Text){opening + 1, (uint32_t)(closing - opening - 1)});
    html_markup(html, "</code>");
    text = closing + 1;
  }
  html_text(html, text);
}

const char *html_open_link(Html *html, Place place) {
  bool has_link = html->links.href && place.file != NONE;
  const char *href = has_link ? html->links.href(html->links.context, html->arena, place) : NULL;
  if (!href) return "";
  html_markup(html, "<a href=\"");
  html_text(html, href);
  html_markup(html, "\">");
  return "</a>";
}

void html_place(Html *html, Place place) {
  html_markup(html, "<span class=\"place\">");
  const char *closing = html_open_link(html, place);
  html_text(html, place_text(html->arena, html->analysis, place));
  html_markup(html, "%s</span>", closing);
}

void html_begin(Html *html, const char *title) {
  html_markup(html, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
                    "'unsafe-inline'\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
  html_text(html, title);
  html_markup(html, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<main>\n", html_style);
}

void html_end(Html *html) { html_markup(html, "</main>\n</body>\n</html>\n"); }

const char *html_anchor(Arena *arena, uint32_t file, uint32_t line) {
  return arena_format(arena, "L%u-%u", file, line);
}

static uint32_t character_start(const char *source, uint32_t offset, uint32_t least) {
  while (offset > least && ((uint8_t)source[offset] & 0xC0) == 0x80) offset--;
  return offset;
}

static Span visible_part(const char *source, Span line, uint32_t focus) {
  if (line.end - line.start <= MAX_LINE_LENGTH) return line;
  uint32_t start = focus > line.start + MAX_LINE_LENGTH / 8 ? focus - MAX_LINE_LENGTH / 8 : line.start;
  uint32_t end =
      line.end - start > MAX_LINE_LENGTH ? character_start(source, start + MAX_LINE_LENGTH, start) : line.end;
  return (Span){character_start(source, start, line.start), end};
}

// The highlight that shows at `at`, or NULL. `*end` comes down to where that may change.
static const Highlight *highlight_at(const Highlights *highlights, uint32_t at, uint32_t *end) {
  const Highlight *shown = NULL;
  for (uint32_t i = 0; i < highlights->count; i++) {
    Span span = highlights->items[i].span;
    uint32_t change = span.start > at ? span.start : span.end;
    if (change > at && change < *end) *end = change;
    if (span.start <= at && at < span.end) shown = &highlights->items[i];
  }
  return shown;
}

static void add_highlighted(Html *html, Text text, const Highlight *highlight) {
  if (highlight) html_markup(html, "<mark class=\"%s\"", highlight->style);
  if (highlight && highlight->title) {
    html_markup(html, " title=\"");
    html_text(html, highlight->title);
    html_markup(html, "\"");
  }
  if (highlight) html_markup(html, ">");
  html_bytes(html, text);
  if (highlight) html_markup(html, "</mark>");
}

void html_source_line(Html *html, uint32_t file, uint32_t line, uint32_t focus, const Highlights *highlights,
                      bool is_anchor) {
  const SourceFile *source = &html->analysis->files.items[file];
  Span whole = line_index_line(&source->lines, line), part = visible_part(source->text.bytes, whole, focus);
  html_markup(html, "<div class=\"line\" data-line=\"%u\"", line);
  if (is_anchor) html_markup(html, " id=\"%s\"", html_anchor(html->arena, file, line));
  html_markup(html, ">%s", part.start > whole.start ? "&hellip;" : "");
  for (uint32_t at = part.start, end; at < part.end; at = end) {
    end = part.end;
    const Highlight *highlight = highlight_at(highlights, at, &end);
    add_highlighted(html, (Text){source->text.bytes + at, end - at}, highlight);
  }
  html_markup(html, "%s</div>\n", part.end < whole.end ? "&hellip;" : "");
}

void html_excerpt(Html *html, Place place, const char *style) {
  Highlights highlights = {0};
  vec_push(html->arena, &highlights, (Highlight){place.span, style, NULL});
  uint32_t first = place_start(html->analysis, place).line, last = place_end(html->analysis, place).line;
  html_markup(html, "<div class=\"source\">\n");
  for (uint32_t line = first; line <= last && line < first + MAX_EXCERPT_LINES; line++)
    html_source_line(html, place.file, line, place.span.start, &highlights, false);
  html_markup(html, "</div>\n");
}
