#include "explain/html/project_page.h"

#include <math.h>

#include "explain/html/listing.h"
#include "explain/html/time_picture.h"
#include "report/formats/text.h"
#include "report/run.h"

// The findings past these are only listed, so that a browser can still open the page.
enum { MAX_CARDS = 200, MAX_FINDINGS = 2000 };

static void add_access_states(Html *html) {
  static const CacheState order[] = {CACHE_MONOMORPHIC, CACHE_POLYMORPHIC, CACHE_MEGAMORPHIC, CACHE_UNKNOWN};
  const Analysis *analysis = html->analysis;
  if (!analysis->sites.count) return;
  uint32_t counts[CACHE_MEGAMORPHIC + 1] = {0};
  for (uint32_t i = 0; i < analysis->sites.count; i++) counts[analysis->sites.items[i].state]++;
  html_markup(html, "<div class=\"states\" aria-hidden=\"true\">");
  for (size_t i = 0; i < COUNT_OF(order); i++) {
    if (counts[order[i]])
      html_markup(html, "<i class=\"%s\" style=\"flex:%u\"></i>", cache_state_name(order[i]),
                  counts[order[i]]);
  }
  html_markup(html, "</div>\n<p class=\"legend\">Named accesses:");
  for (size_t i = 0; i < COUNT_OF(order); i++) {
    const char *name = cache_state_name(order[i]);
    html_markup(html, " <span><i class=\"%s\"></i>%u %s</span>", name, counts[order[i]], name);
  }
  html_markup(html, "</p>\n");
}

static void add_header(Html *html, const Report *report, const char *title) {
  html_markup(html, "<header>\n<h1>");
  html_text(html, title);
  html_markup(html, "</h1>\n<p><b>");
  html_prose(html, summary_verdict(html->arena, report));
  html_markup(html, "</b> ");
  html_prose(html, summary_remarks(html->arena, report));
  html_markup(html, "</p>\n");
  add_access_states(html);
  html_markup(html, "</header>\n");
}

static void add_tags(Html *html, const Finding *finding) {
  const char *level = level_name(finding->level);
  html_markup(html, "<span class=\"tag %s\">%s</span> <code class=\"rule\">%s</code> ", level, level,
              finding->rule);
  if (finding->confirmation) {
    const char *confirmation = confirmation_name(finding->confirmation);
    html_markup(html, "<span class=\"verdict %s\">%s</span> ", confirmation, confirmation);
  }
}

static double bar_percent(const Finding *finding, double heaviest) {
  return heaviest > 0 ? fmax(3, 100 * finding->weight / heaviest) : 3;
}

static void add_index_row(Html *html, const Finding *finding, uint32_t number, double heaviest) {
  html_markup(
      html,
      "<tr%s><td>%u</td><td><div class=\"bar\"><i class=\"%s\" style=\"width:%.0f%%\"></i></div></td><td>",
      number > MAX_CARDS ? arena_format(html->arena, " id=\"F%u\"", number) : "", number,
      level_name(finding->level), bar_percent(finding, heaviest));
  add_tags(html, finding);
  html_place(html, finding->place);
  html_markup(html, "<br><a class=\"message\" href=\"#F%u\">", number);
  html_prose(html, as_sentence(html->arena, finding->message));
  html_markup(html, "</a></td><td>%u</td></tr>\n", finding->access_count);
}

static void add_index(Html *html, const FindingList *findings, uint32_t total) {
  double heaviest = 0;
  for (uint32_t i = 0; i < findings->count; i++) heaviest = fmax(heaviest, findings->items[i]->weight);
  html_markup(html, "<h2>Findings by cost</h2>\n<table class=\"index\">\n<thead><tr><th>#</th>"
                    "<th>Cost</th><th>Finding</th><th>Accesses</th></tr></thead>\n");
  for (uint32_t i = 0; i < findings->count; i++) add_index_row(html, findings->items[i], i + 1, heaviest);
  html_markup(html, "</table>\n");
  if (total > findings->count) html_markup(html, "<p>And %u more.</p>\n", total - findings->count);
  if (total > MAX_CARDS) {
    html_markup(
        html,
        "<p>The first %d have their details below. For another, run <code>shapelint explain</code>.</p>\n",
        MAX_CARDS);
  }
}

static void add_spot(Html *html, Place place, const char *label, const char *style) {
  html_markup(html, "<p class=\"spot\">");
  html_place(html, place);
  html_markup(html, " ");
  html_prose(html, label ? label : "");
  html_markup(html, "</p>\n");
  html_excerpt(html, place, style);
}

static void add_fact(Html *html, const char *name, const char *text) {
  if (!text) return;
  html_markup(html, "<dt>%s</dt><dd>", name);
  html_prose(html, as_sentence(html->arena, text));
  html_markup(html, "</dd>\n");
}

// The first of each kind gets an excerpt; the others are only named.
static bool has_excerpt(const Finding *finding, uint32_t index) {
  const Related *related = finding->related.items;
  for (uint32_t i = 0; i < index; i++) {
    if (related[i].kind == related[index].kind) return false;
  }
  return related[index].kind != RELATED_CREATION;
}

static void add_other_places(Html *html, const Finding *finding, RelatedKind kind, const char *name) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < finding->related.count; i++) {
    const Related *related = &finding->related.items[i];
    if (related->kind != kind || related->place.file == NONE || has_excerpt(finding, i)) continue;
    html_markup(html, "%s", count++ ? " " : arena_format(html->arena, "<dt>%s</dt><dd>", name));
    html_place(html, related->place);
  }
  if (count && kind == RELATED_ACCESS && finding->access_count > count + 1)
    html_markup(html, " and %u more", finding->access_count - count - 1);
  if (count) html_markup(html, "</dd>\n");
}

static void add_card(Html *html, Explainer *explainer, const Finding *finding, uint32_t number) {
  html_markup(html, "<article id=\"F%u\" class=\"%s\">\n<p>%u. ", number, level_name(finding->level), number);
  add_tags(html, finding);
  html_markup(html, "</p>\n<h3>");
  html_prose(html, as_sentence(html->arena, finding->message));
  html_markup(html, "</h3>\n");
  add_spot(html, finding->place, finding->label, level_name(finding->level));
  for (uint32_t i = 0; i < finding->related.count; i++) {
    const Related *related = &finding->related.items[i];
    if (has_excerpt(finding, i) && related->place.file != NONE &&
        !place_equal(related->place, finding->place))
      add_spot(html, related->place, related->message, "note");
  }
  html_markup(html, "<dl>\n");
  add_fact(html, "Cost", finding->cost);
  add_fact(html, "Evidence", finding->evidence);
  add_fact(html, "Measured", finding->measured);
  add_fact(html, "Observed", finding->observed);
  add_fact(html, "Cure", finding->help);
  add_other_places(html, finding, RELATED_CREATION, "Created at");
  add_other_places(html, finding, RELATED_CAUSE, "Same cause");
  add_other_places(html, finding, RELATED_ACCESS, "Also slows");
  html_markup(html, "</dl>\n");
  const Explanation *explanation = explain_finding(explainer, finding);
  if (explanation && explanation->nodes.count) {
    html_markup(html, "<h4>");
    html_prose(html, as_sentence(html->arena, explanation->headline));
    html_markup(html, "</h4>\n");
    html_explanation(html, explanation, true);
  }
  html_markup(html, "</article>\n");
}

static void add_cards(Html *html, FindingList findings) {
  Explainer *explainer = explainer_new(html->analysis);
  html_markup(html, "<h2>Details</h2>\n");
  for (uint32_t i = 0; i < findings.count && i < MAX_CARDS; i++)
    add_card(html, explainer, findings.items[i], i + 1);
  explainer_free(explainer);
}

static void add_source(Html *html, Listing *listing, FindingList findings) {
  html_markup(html, "<h2>Source</h2>\n<p class=\"legend\">An access is underlined if it is "
                    "<mark class=\"polymorphic\">polymorphic</mark> or <mark "
                    "class=\"megamorphic\">megamorphic</mark>.</p>\n");
  html_listing(html, listing, &findings);
}

static void add_missed(Html *html, const Verification *verification) {
  if (!verification || !verification->missed.count) return;
  html_markup(html, "<h2>Megamorphic in the run, and not predicted</h2>\n<ul>\n");
  for (uint32_t i = 0; i < verification->missed.count && i < MAX_FINDINGS; i++) {
    html_markup(html, "<li>");
    html_place(html, verification->missed.items[i].place);
    html_markup(html, " ");
    html_prose(html, miss_text(html->arena, &verification->missed.items[i]));
    const MissCause *cause = &verification->missed.items[i].cause;
    if (cause->rule) {
      html_markup(html, "; the cause is <code>%s</code> at ", cause->rule);
      html_place(html, cause->place);
    }
    html_markup(html, "</li>\n");
  }
  html_markup(html, "</ul>\n");
}

static void add_skipped(Html *html) {
  if (!html->analysis->skipped.count) return;
  html_markup(html, "<h2>Skipped</h2>\n<ul>\n");
  for (uint32_t i = 0; i < html->analysis->skipped.count; i++) {
    html_markup(html, "<li><code>");
    html_text(html, html->analysis->skipped.items[i].path);
    html_markup(html, "</code>: ");
    html_prose(html, html->analysis->skipped.items[i].reason);
    html_markup(html, "</li>\n");
  }
  html_markup(html, "</ul>\n");
}

void html_write(const Report *report, FILE *stream) {
  Arena arena = {0};
  Listing *listing = &(Listing){.arena = &arena, .analysis = report->analysis};
  Html html = {.out = {.arena = &arena},
               .arena = &arena,
               .analysis = report->analysis,
               .links = listing_links(listing)};
  const char *title = "shapelint report";
  html_begin(&html, title);
  add_header(&html, report, title);
  FindingList findings = report_worst_first(&arena, report, FOR_PEOPLE);
  uint32_t total = findings.count;
  if (findings.count > MAX_FINDINGS) findings.count = MAX_FINDINGS;
  if (report_has_run(report)) html_time_picture(&html, report, &findings);
  if (findings.count) add_index(&html, &findings, total);
  if (findings.count) add_cards(&html, findings);
  add_missed(&html, report->verification);
  if (listing->targets.count) add_source(&html, listing, findings);
  add_skipped(&html);
  html_end(&html);
  fwrite(html.out.items, 1, html.out.count, stream);
  arena_free(&arena);
}
