#include "engine/cold.h"

#include "rules/rule.h"

static bool is_development(const Run *run, Place place) {
  const IrModule *ir = place.file == NONE ? NULL : run->loaded.items[place.file]->ir;
  for (uint32_t i = 0; ir && i < ir->development.count; i++) {
    if (place_contains((Place){place.file, ir->development.items[i]}, place)) return true;
  }
  return false;
}

void cool_development_code(const Run *run, Facts *facts) {
  for (Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    if (site->heat > 1 && is_development(run, site->place)) site->heat = 1;
  }
}

static bool is_jsx_props(const Run *run, Place place) {
  const IrModule *ir = place.file == NONE ? NULL : run->loaded.items[place.file]->ir;
  for (uint32_t i = 0; ir && i < ir->jsx_props.count; i++) {
    if (place_equal((Place){place.file, ir->jsx_props.items[i]}, place)) return true;
  }
  return false;
}

// Each use of a component has the attributes that it needs, and the framework copies them anyway.
static bool is_about_props(const Run *run, const Finding *finding) {
  for (uint32_t i = 0; i < finding->shapes.count; i++) {
    if (!is_jsx_props(run, finding->shapes.items[i].creation)) return false;
  }
  return finding->shapes.count > 0 || is_jsx_props(run, finding->place);
}

// The block comment that ends just above the line of `offset`; else an empty text.
static Text comment_above(Text text, uint32_t offset) {
  while (offset > 0 && text.bytes[offset - 1] != '\n') offset--;
  while (offset > 0 && strchr(" \t\r\n", text.bytes[offset - 1])) offset--;
  if (offset < 2 || memcmp(text.bytes + offset - 2, "*/", 2) != 0) return (Text){"", 0};
  uint32_t start = offset - 2;
  while (start > 0 && memcmp(text.bytes + start, "/*", 2) != 0) start--;
  return (Text){text.bytes + start, offset - start};
}

static bool is_deprecated(const Run *run, Place place) {
  const Module *module = run->loaded.items[place.file];
  for (uint32_t i = 1; module->ir && i < module->ir->functions.count; i++) {
    Span span = module->ir->functions.items[i].span;
    if (place_contains((Place){place.file, span}, place) &&
        text_find(comment_above(module->text, span.start), text_of("@deprecated")) != NONE)
      return true;
  }
  return false;
}

// The synthetic client calls what real users have been told to leave.
static bool is_of_deprecated_code(const Run *run, const Finding *finding) {
  if (finding->share_basis != SHARE_GUESSED || finding->witness.rank != RANK_SYNTHETIC) return false;
  for (uint32_t i = 0; rule_has(finding->rule, RULE_AT_ACCESS) && i < finding->related.count; i++) {
    const Related *related = &finding->related.items[i];
    if (related->kind == RELATED_ACCESS && !is_deprecated(run, related->place)) return false;
  }
  return is_deprecated(run, finding->place);
}

static bool is_cold(const Run *run, const Finding *finding) {
  const Module *module = run->loaded.items[finding->place.file];
  return module->is_script || (!module->is_named && text_is_generated(module->text)) ||
         is_development(run, finding->place) || is_about_props(run, finding) ||
         is_of_deprecated_code(run, finding);
}

static bool touches(const Finding *finding, const Places *hot) {
  for (uint32_t i = 0; i < hot->count; i++) {
    if (place_contains(hot->items[i], finding->place)) return true;
    for (uint32_t j = 0; j < finding->related.count; j++) {
      if (place_contains(hot->items[i], finding->related.items[j].place)) return true;
    }
  }
  return false;
}

void demote_cold_findings(const Run *run, Findings *findings, const Places *hot) {
  for (Finding *finding = findings->items; finding < findings->items + findings->count; finding++) {
    if (finding->share_basis == SHARE_MEASURED) continue;
    if (finding->level == LEVEL_WARNING && finding->place.file != NONE && is_cold(run, finding) &&
        !touches(finding, hot))
      finding->level = LEVEL_NOTE;
  }
}
