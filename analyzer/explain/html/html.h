// What the HTML pages are made of. Users' text enters a page only through html_text and html_prose.
#pragma once
#include "explain/render.h"

typedef struct {
  Buffer out;
  Arena *arena; // For temporary text.
  const Analysis *analysis;
  Links links;
} Html;

// For the page's own markup.
#define html_markup(html, ...) buffer_format(&(html)->out, __VA_ARGS__)

// These serve between tags, and html_text also in a quoted attribute.
void html_text(Html *html, const char *text);
void html_bytes(Html *html, Text text);
// What stands in backticks becomes code.
void html_prose(Html *html, const char *text);
// Opens a link to the place if it has one, and gives the markup that closes it.
const char *html_open_link(Html *html, Place place);
// "src/a.js:3:14", as such a link.
void html_place(Html *html, Place place);

void html_begin(Html *html, const char *title);
void html_end(Html *html);

// The tree, as SVG.
void html_picture(Html *html, const Explanation *explanation);
// The picture, the remarks and the layouts. With `is_folded`, the layouts open on a click.
void html_explanation(Html *html, const Explanation *explanation, bool is_folded);

// A span of source to mark. Of two that overlap, the later shows.
typedef struct {
  Span span;
  const char *style; // A class of the style sheet.
  const char *title; // Or NULL.
} Highlight;

typedef Vec(Highlight) Highlights;

// One numbered line. Of a very long one it shows the part around `focus`. With `is_anchor`, links lead to it.
void html_source_line(Html *html, uint32_t file, uint32_t line, uint32_t focus, const Highlights *highlights,
                      bool is_anchor);
// The first lines of a place, with the place marked.
void html_excerpt(Html *html, Place place, const char *style);
// What html_source_line calls a line.
const char *html_anchor(Arena *arena, uint32_t file, uint32_t line);
