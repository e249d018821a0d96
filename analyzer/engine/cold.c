#include "engine/cold.h"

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

static bool is_cold(const Run *run, const Finding *finding) {
  const Module *module = run->loaded.items[finding->place.file];
  return module->is_script || (!module->is_named && text_is_generated(module->text)) ||
         is_development(run, finding->place) || is_about_props(run, finding);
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
