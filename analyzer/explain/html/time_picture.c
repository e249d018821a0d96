#include "explain/html/time_picture.h"

#include <math.h>

#include "report/run.h"

enum { MAX_SHOWN_FUNCTIONS = 12 };
// A narrower block has no room for its text.
static const double LEAST_LABELLED = 0.045;

typedef struct {
  const char *style, *name;
  double share;
} Part;

enum { PART_COUNT = 6 };

static void parts_of(const Totals *totals, Part parts[PART_COUNT]) {
  parts[0] = (Part){"shapes", "shapes", totals_cost(totals)};
  parts[1] = (Part){"checks", "inline checks", totals->expenses[EXPENSE_CHECKS]};
  parts[2] = (Part){"work", "other work in these files", totals->own};
  parts[3] = (Part){"outside", "shapes in other code", totals->outside};
  parts[4] = (Part){"engine", "collector and compiler", totals->collector + totals->compiler};
  parts[5] = (Part){"rest", "all else", 1};
  for (size_t i = 0; i + 1 < PART_COUNT; i++) parts[5].share = fmax(parts[5].share - parts[i].share, 0);
}

static void add_period(Html *html, const char *name, const Totals *totals) {
  Part parts[PART_COUNT];
  parts_of(totals, parts);
  html_markup(html, "<span>%s</span><div class=\"blocks\">", name);
  for (const Part *part = parts; part < parts + PART_COUNT; part++) {
    if (part->share < 0.001) continue;
    html_markup(html, "<i class=\"%s\" style=\"flex:%.0f\" title=\"%s: %.1f%%\">%s</i>", part->style,
                1000 * part->share, part->name, 100 * part->share,
                part->share < LEAST_LABELLED ? "" : arena_format(html->arena, "%.0f%%", 100 * part->share));
  }
  html_markup(html, "</div>\n");
}

static void add_legend(Html *html, const Totals *totals) {
  Part parts[PART_COUNT];
  parts_of(totals, parts);
  html_markup(html, "<span></span><p class=\"legend\">");
  for (const Part *part = parts; part < parts + PART_COUNT; part++)
    html_markup(html, "<span><i class=\"%s\"></i>%s</span> ", part->style, part->name);
  html_markup(html, "</p>\n");
}

// The first part of the steady state's bar, enlarged.
static void add_findings(Html *html, const Totals *totals, const FindingList *findings) {
  double all = totals_cost(totals) + totals->expenses[EXPENSE_CHECKS], left = all;
  if (!findings->count || all == 0) return;
  html_markup(html, "<span>Shapes, by finding</span><div class=\"blocks\">");
  for (uint32_t i = 0; i < findings->count; i++) {
    const Finding *finding = findings->items[i];
    if (finding->share_basis != SHARE_MEASURED || finding->share < all / 500) continue;
    left -= finding->share;
    html_markup(html, "<a class=\"shapes\" href=\"#F%u\" style=\"flex:%.0f\" title=\"%u. %s, %.1f%%: ", i + 1,
                1e4 * finding->share, i + 1, finding->rule, 100 * finding->share);
    html_text(html, finding->message);
    html_markup(html, "\">%u", i + 1);
    if (finding->share >= 4 * LEAST_LABELLED * all)
      html_markup(html, ". %s, %.1f%%", finding->rule, 100 * finding->share);
    html_markup(html, "</a>");
  }
  if (left > 0)
    html_markup(html, "<i class=\"rest\" style=\"flex:%.0f\" title=\"smaller ones: %.1f%%\"></i>", 1e4 * left,
                100 * left);
  html_markup(html, "</div>\n");
}

static void add_functions(Html *html, const RunSummary *run) {
  if (!run->functions.count) return;
  double most = fmax(run->functions.items[0].share, 1e-9);
  html_markup(html,
              "<h4>The busiest functions, without their callees</h4>\n<div class=\"times functions\">\n");
  for (uint32_t i = 0; i < run->functions.count && i < MAX_SHOWN_FUNCTIONS; i++) {
    const BusyCode *code = &run->functions.items[i];
    html_markup(html, "<code>");
    const char *closing = code->place.file == NONE ? "" : html_open_link(html, code->place);
    html_text(html, *code->name ? code->name : "(anonymous)");
    html_markup(
        html,
        "%s</code><div class=\"blocks\"><i class=\"shapes\" style=\"width:%.1f%%\"></i>"
        "<i class=\"work\" style=\"width:%.1f%%\"></i><small>%.1f%%, of which shapes %.1f%%</small></div>\n",
        closing, 70 * code->shape_share / most, 70 * fmax(code->share - code->shape_share, 0) / most,
        100 * code->share, 100 * code->shape_share);
  }
  html_markup(html, "</div>\n");
}

void html_time_picture(Html *html, const Report *report, const FindingList *findings) {
  const RunSummary *run = report->analysis->run;
  html_markup(html, "<h2>Where the time goes</h2>\n<article>\n<h3>");
  html_prose(html, run_headline(html->arena, run));
  html_markup(html, "</h3>\n<p>");
  html_prose(html, run_details(html->arena, report));
  const char *staleness = run_staleness(html->arena, run);
  html_markup(html, " <b>");
  html_prose(html, staleness ? staleness : "");
  html_markup(html, "</b></p>\n<div class=\"times\">\n");
  add_period(html, "Start-up", &run->totals[PERIOD_STARTUP]);
  add_period(html, "Steady state", &run->totals[PERIOD_STEADY]);
  add_legend(html, &run->totals[PERIOD_STEADY]);
  add_findings(html, &run->totals[PERIOD_STEADY], findings);
  html_markup(html, "</div>\n");
  add_functions(html, run);
  html_markup(html, "</article>\n");
}
