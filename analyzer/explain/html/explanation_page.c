// An explanation in HTML.
#include "explain/formats/rows.h"
#include "explain/html/html.h"
#include "report/report.h"

// For each layout, so that wide objects can still be compared side by side.
enum { MAX_FIELDS = 24 };

static void add_remarks(Html *html, const Remarks *remarks, const char *style) {
  if (!remarks->count) return;
  html_markup(html, "<ul class=\"%s\">\n", style);
  for (uint32_t i = 0; i < remarks->count; i++) {
    html_markup(html, "<li>");
    html_prose(html, as_sentence(html->arena, remarks->items[i].text));
    if (remarks->items[i].place.file != NONE) {
      html_markup(html, " ");
      html_place(html, remarks->items[i].place);
    }
    html_markup(html, "</li>\n");
  }
  html_markup(html, "</ul>\n");
}

static void add_field(Html *html, const Field *field) {
  bool is_outside = !field->property.is_inobject && !field->property.is_accessor;
  html_markup(html, "<tr class=\"%s%s\"><th scope=\"row\">", field->differs ? "differs " : "",
              field->is_accessed ? "accessed" : "");
  html_text(html, field->name);
  html_markup(html, "</th><td%s>%s%s</td><td>%s</td></tr>\n", is_outside ? " class=\"outside\"" : "",
              field_storage(html->arena, field), is_outside && field->is_hot ? " (hot)" : "",
              field_traits(html->arena, field));
}

static void add_layout(Html *html, const Layout *layout) {
  html_markup(html, "<table class=\"layout\">\n<caption><span class=\"name\">%s</span> <b>", layout->name);
  html_text(html, layout->root);
  html_markup(html, "</b><small>%s</small></caption>\n", layout->summary);
  uint32_t shown = 0;
  for (uint32_t i = 0; i < layout->fields.count; i++) {
    if (!field_is_shown(layout, i, shown, MAX_FIELDS)) continue;
    add_field(html, &layout->fields.items[i]);
    shown++;
  }
  if (shown < layout->fields.count) {
    html_markup(html, "<tr><td colspan=\"3\">and %s</td></tr>\n",
                counted(html->arena, layout->fields.count - shown, "more field"));
  }
  html_markup(html, "</table>\n");
}

void html_explanation(Html *html, const Explanation *explanation, bool is_folded) {
  html_picture(html, explanation);
  add_remarks(html, &explanation->partings, "partings");
  add_remarks(html, &explanation->notes, "notes");
  if (!explanation->layouts.count) return;
  html_markup(html, "<details%s><summary>Layouts</summary><div class=\"layouts\">\n",
              is_folded ? "" : " open");
  for (uint32_t i = 0; i < explanation->layouts.count; i++) add_layout(html, &explanation->layouts.items[i]);
  html_markup(html, "</div></details>\n");
}

const char *explanations_page(Arena *arena, const Analysis *analysis, Explanations explanations,
                              Links links) {
  Html html = {.out = {.arena = arena}, .arena = arena, .analysis = analysis, .links = links};
  html_begin(&html,
             explanations.count ? place_text(arena, analysis, explanations.items[0]->place) : "shapelint");
  for (uint32_t i = 0; i < explanations.count; i++) {
    const Explanation *explanation = explanations.items[i];
    html_markup(&html, "<article>\n<h3>");
    html_prose(&html, as_sentence(arena, explanation->headline));
    html_markup(&html, "</h3>\n<p class=\"spot\">");
    html_place(&html, explanation->place);
    html_markup(&html, "</p>\n");
    html_excerpt(&html, explanation->place, explanation->map_count > 1 ? "warning" : "note");
    html_explanation(&html, explanation, false);
    html_markup(&html, "</article>\n");
  }
  if (!explanations.count)
    html_markup(&html, "<p>No property is accessed here, and no object is made.</p>\n");
  html_end(&html);
  return buffer_string(&html.out);
}
