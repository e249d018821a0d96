// Every access with its predicted maps, as text and as JSON.
#include <math.h>

#include "report/formats/json.h"
#include "report/report.h"

static const char *reason_name(UnknownReason unknown_reason) {
  return unknown_reason == REASON_NOT_REACHED ? "not-reached" : "unknown-value";
}

static const char *access_name(const SiteReport *site) { return site->is_store ? "store" : "load"; }

static cJSON *site_json(const Analysis *analysis, const SiteReport *site) {
  cJSON *object = cJSON_CreateObject();
  json_add_start(object, analysis, site->place);
  cJSON_AddStringToObject(object, "property", site->property);
  cJSON_AddStringToObject(object, "access", access_name(site));
  cJSON_AddStringToObject(object, "state", cache_state_name(site->state));
  cJSON *maps = cJSON_AddArrayToObject(object, "maps");
  for (uint32_t i = 0; i < site->maps.count; i++)
    cJSON_AddItemToArray(maps, cJSON_CreateNumber(site->maps.items[i]));
  cJSON_AddBoolToObject(object, "complete", site->complete);
  json_add_confidence(object, site->confidence);
  cJSON_AddNumberToObject(object, "heat", round(site->heat * 100) / 100);
  if (site->state == CACHE_UNKNOWN)
    cJSON_AddStringToObject(object, "reason", reason_name(site->unknown_reason));
  return object;
}

static cJSON *map_json(const MapReport *map, uint32_t id) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddNumberToObject(object, "id", id);
  cJSON_AddStringToObject(object, "root", map->root);
  cJSON *properties = cJSON_AddArrayToObject(object, "properties");
  for (uint32_t i = 0; i < map->properties.count; i++) {
    cJSON_AddItemToArray(properties, cJSON_CreateString(map->properties.items[i]));
  }
  cJSON_AddBoolToObject(object, "dictionary", map->is_dictionary);
  cJSON_AddStringToObject(object, "elements", elements_kind_name(map->elements));
  return object;
}

static cJSON *operation_json(const Analysis *analysis, const OperationReport *operation) {
  cJSON *object = cJSON_CreateObject();
  json_add_start(object, analysis, operation->place);
  cJSON_AddStringToObject(object, "operation", operation_kind_name(operation->kind));
  cJSON_AddStringToObject(object, "mechanism", mechanism_name(operation->mechanism));
  return object;
}

void json_write_sites(const Report *report, FILE *stream) {
  const Analysis *analysis = report->analysis;
  JsonList list = json_list_open(stream, "{\"version\":1,\"sites\":");
  for (uint32_t i = 0; i < analysis->sites.count; i++)
    json_list_add(&list, site_json(analysis, &analysis->sites.items[i]));
  json_list_close(&list, "");
  list = json_list_open(stream, ",\"maps\":");
  for (uint32_t i = 0; i < analysis->maps.count; i++)
    json_list_add(&list, map_json(&analysis->maps.items[i], i));
  json_list_close(&list, "");
  list = json_list_open(stream, ",\"operations\":");
  for (uint32_t i = 0; i < analysis->operations.count; i++)
    json_list_add(&list, operation_json(analysis, &analysis->operations.items[i]));
  json_list_close(&list, "");
  json_write_skipped(stream, analysis);
  fputs("}\n", stream);
}

static void write_site(const Report *report, const SiteReport *site, FILE *stream) {
  static const Style styles[] = {[CACHE_UNKNOWN] = STYLE_DIM,
                                 [CACHE_MONOMORPHIC] = STYLE_PLAIN,
                                 [CACHE_POLYMORPHIC] = STYLE_WARNING,
                                 [CACHE_MEGAMORPHIC] = STYLE_ERROR};
  Page page = page_open(stream, report->look);
  page_format(&page, STYLE_PLAIN, "%s: %s ", place_text(&page.arena, report->analysis, site->place),
              access_name(site));
  page_format(&page, STYLE_BOLD, ".%s ", site->property);
  page_add(&page, styles[site->state], cache_state_name(site->state));
  for (uint32_t i = 0; i < site->maps.count; i++)
    page_format(&page, STYLE_PLAIN, " #%u", site->maps.items[i]);
  if (site->state == CACHE_UNKNOWN) {
    page_format(&page, STYLE_DIM, " (%s)", reason_name(site->unknown_reason));
  } else {
    page_format(&page, STYLE_DIM, " (confidence %.2f%s)", site->confidence,
                site->complete ? "" : ", incomplete");
  }
  page_end_line(&page);
  page_close(&page);
}

static void write_map(Page *page, const MapReport *map, uint32_t id) {
  page_format(page, STYLE_BOLD, "#%u ", id);
  page_format(page, STYLE_PLAIN, "%s {", map->root);
  for (uint32_t i = 0; i < map->properties.count; i++) {
    page_add(page, STYLE_PLAIN, i ? ", " : " ");
    page_add(page, STYLE_PLAIN, map->properties.items[i]);
  }
  page_add(page, STYLE_PLAIN, map->properties.count ? " }" : "}");
  if (map->is_dictionary) page_add(page, STYLE_WARNING, " dictionary");
  page_format(page, STYLE_DIM, " %s", elements_kind_name(map->elements));
  page_end_line(page);
}

static void write_totals(Page *page, const Analysis *analysis) {
  uint32_t counts[CACHE_MEGAMORPHIC + 1] = {0};
  for (uint32_t i = 0; i < analysis->sites.count; i++) counts[analysis->sites.items[i].state]++;
  page_format(page, STYLE_BOLD, "%s in %s: ", counted(&page->arena, analysis->sites.count, "access"),
              counted(&page->arena, analysis->statistics.reported_files, "file"));
  page_format(page, STYLE_PLAIN, "%u monomorphic, %u polymorphic, %u megamorphic, %u unknown.",
              counts[CACHE_MONOMORPHIC], counts[CACHE_POLYMORPHIC], counts[CACHE_MEGAMORPHIC],
              counts[CACHE_UNKNOWN]);
  page_end_line(page);
}

void text_write_sites(const Report *report, FILE *stream) {
  const Analysis *analysis = report->analysis;
  for (uint32_t i = 0; i < analysis->sites.count; i++) write_site(report, &analysis->sites.items[i], stream);
  Page page = page_open(stream, report->look);
  if (analysis->maps.count) page_end_line(&page);
  for (uint32_t i = 0; i < analysis->maps.count; i++) write_map(&page, &analysis->maps.items[i], i);
  if (!report->is_quiet) {
    if (analysis->sites.count) page_end_line(&page);
    write_totals(&page, analysis);
  }
  page_close(&page);
}
