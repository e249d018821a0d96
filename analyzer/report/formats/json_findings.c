// Findings as JSON.
#include <math.h>

#include "report/formats/json.h"
#include "report/run.h"

static const char *const related_kinds[] = {[RELATED_ACCESS] = "access",
                                            [RELATED_CREATION] = "creation",
                                            [RELATED_CAUSE] = "cause",
                                            [RELATED_CHANGE] = "change"};

static void add_range(cJSON *object, const Analysis *analysis, Place place) {
  Position end = place_end(analysis, place);
  json_add_start(object, analysis, place);
  cJSON_AddNumberToObject(object, "endLine", end.line);
  cJSON_AddNumberToObject(object, "endColumn", end.column);
}

static void add_related(cJSON *list, const Analysis *analysis, const Related *related) {
  if (related->place.file == NONE) return;
  cJSON *object = json_append_object(list);
  cJSON_AddStringToObject(object, "kind", related_kinds[related->kind]);
  add_range(object, analysis, related->place);
  cJSON_AddStringToObject(object, "message", related->message);
}

static void add_shape(cJSON *list, const Analysis *analysis, const Shape *shape) {
  cJSON *object = json_append_object(list);
  cJSON_AddStringToObject(object, "root", shape->root);
  json_add_optional(object, "detail", shape->detail);
  if (shape->creation.file != NONE)
    json_add_start(cJSON_AddObjectToObject(object, "creation"), analysis, shape->creation);
  cJSON *properties = cJSON_AddArrayToObject(object, "properties");
  cJSON *differing = cJSON_AddArrayToObject(object, "differing");
  for (uint32_t i = 0; i < shape->properties.count; i++) {
    const ShapeProperty *property = &shape->properties.items[i];
    cJSON_AddItemToArray(properties, cJSON_CreateString(property->name));
    if (property->differs) cJSON_AddItemToArray(differing, cJSON_CreateString(property->name));
  }
}

static void add_fix(cJSON *finding, const Analysis *analysis, const Fix *fix) {
  if (!fix) return;
  cJSON *object = cJSON_AddObjectToObject(finding, "fix");
  cJSON_AddStringToObject(object, "title", fix->title);
  cJSON_AddBoolToObject(object, "safe", !fix->risk);
  json_add_optional(object, "risk", fix->risk);
  cJSON *edits = cJSON_AddArrayToObject(object, "edits");
  for (uint32_t i = 0; i < fix->edits.count; i++) {
    cJSON *edit = json_append_object(edits);
    add_range(edit, analysis, fix->edits.items[i].place);
    cJSON_AddStringToObject(edit, "text", fix->edits.items[i].text);
  }
}

static cJSON *finding_json(const Report *report, const Finding *finding, uint32_t rank) {
  const Analysis *analysis = report->analysis;
  cJSON *object = cJSON_CreateObject();
  cJSON_AddStringToObject(object, "rule", finding->rule);
  cJSON_AddStringToObject(object, "level", level_name(finding->level));
  cJSON_AddStringToObject(object, "message", finding->message);
  add_range(object, analysis, finding->place);
  json_add_optional(object, "function", finding->function);
  json_add_optional(object, "subject", finding->subject);
  json_add_optional(object, "cost", finding->cost);
  json_add_optional(object, "evidence", finding->evidence);
  json_add_optional(object, "help", finding->help);
  cJSON_AddNumberToObject(object, "rank", rank);
  cJSON_AddNumberToObject(object, "share", round(finding->share * 1e4) / 1e4);
  cJSON_AddStringToObject(object, "shareBasis", share_basis_name(finding->share_basis));
  json_add_confidence(object, finding->confidence);
  json_add_optional(object, "measured", finding->measured);
  if (finding->measured) cJSON_AddNumberToObject(object, "timeShare", round(finding->time_share * 1e4) / 1e4);
  if (finding->confirmation)
    cJSON_AddStringToObject(object, "verdict", confirmation_name(finding->confirmation));
  json_add_optional(object, "observed", finding->observed);
  cJSON *related = cJSON_AddArrayToObject(object, "related");
  for (uint32_t i = 0; i < finding->related.count; i++)
    add_related(related, analysis, &finding->related.items[i]);
  cJSON *shapes = cJSON_AddArrayToObject(object, "shapes");
  for (uint32_t i = 0; i < finding->shapes.count; i++) add_shape(shapes, analysis, &finding->shapes.items[i]);
  add_fix(object, analysis, report_fix(report, finding));
  return object;
}

static void add_targets(cJSON *summary, const Analysis *analysis) {
  cJSON_AddStringToObject(summary, "target", target_traits(analysis->target)->name);
  if (analysis->targets.count) json_add_optional(summary, "targetSource", analysis->targets.items[0].source);
  cJSON *list = cJSON_AddArrayToObject(summary, "targets");
  for (uint32_t i = 0; i < analysis->targets.count; i++) {
    const TargetUse *use = &analysis->targets.items[i];
    cJSON *object = json_append_object(list);
    cJSON_AddStringToObject(object, "target", target_traits(use->target)->name);
    json_add_optional(object, "source", use->source);
    if (use->unmodelled_major) cJSON_AddNumberToObject(object, "nearestTo", use->unmodelled_major);
    cJSON_AddNumberToObject(object, "files", use->files);
  }
}

static void add_gaps(cJSON *summary, const Analysis *analysis) {
  cJSON_AddNumberToObject(summary, "accesses", analysis->statistics.accesses);
  cJSON_AddNumberToObject(summary, "unknownAccesses", analysis->statistics.unknown_accesses);
  cJSON *imports = cJSON_AddArrayToObject(summary, "unresolvedImports");
  for (uint32_t i = 0; i < analysis->unresolved.count; i++) {
    const UnresolvedImport *unresolved = &analysis->unresolved.items[i];
    cJSON *object = json_append_object(imports);
    cJSON_AddStringToObject(object, "file", unresolved->path);
    cJSON_AddStringToObject(object, "specifier", unresolved->specifier);
    cJSON_AddBoolToObject(object, "needsInstall", unresolved->needs_install);
  }
  cJSON *budgets = cJSON_AddArrayToObject(summary, "spentBudgets");
  for (uint32_t i = 0; i < analysis->spent_budgets.count; i++)
    cJSON_AddItemToArray(budgets, cJSON_CreateString(analysis->spent_budgets.items[i]));
}

static cJSON *summary_json(const Report *report) {
  const Statistics *statistics = &report->analysis->statistics;
  cJSON *object = cJSON_CreateObject();
  add_targets(object, report->analysis);
  cJSON_AddNumberToObject(object, "files", statistics->reported_files);
  cJSON_AddNumberToObject(object, "functions", statistics->functions);
  cJSON_AddNumberToObject(object, "reachedFunctions", statistics->reached_functions);
  cJSON_AddNumberToObject(object, "tests", statistics->tests);
  cJSON_AddNumberToObject(object, "finishedTests", statistics->finished_tests);
  cJSON_AddNumberToObject(object, "workloads", statistics->workloads);
  cJSON_AddNumberToObject(object, "finishedWorkloads", statistics->finished_workloads);
  cJSON_AddNumberToObject(object, "suppressed", statistics->suppressed_findings);
  cJSON_AddNumberToObject(object, "known", report_counts(report).known);
  add_gaps(object, report->analysis);
  return object;
}

void json_write_skipped(FILE *stream, const Analysis *analysis) {
  JsonList list = json_list_open(stream, ",\"skipped\":");
  for (uint32_t i = 0; i < analysis->skipped.count; i++) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "file", analysis->skipped.items[i].path);
    cJSON_AddStringToObject(object, "reason", analysis->skipped.items[i].reason);
    json_list_add(&list, object);
  }
  json_list_close(&list, "");
}

void json_write_findings(const Report *report, FILE *stream) {
  Arena arena = {0};
  const Findings *all = &report->analysis->findings;
  FindingList ranked = report_worst_first(&arena, report, FOR_PROGRAMS);
  uint32_t *ranks = ARENA_ARRAY(&arena, uint32_t, all->count);
  for (uint32_t i = 0; i < ranked.count; i++) ranks[ranked.items[i] - all->items] = i + 1;
  // A profile or a run is given in order to rank them.
  FindingList findings = report->analysis->profiled_files || report_has_run(report)
                             ? ranked
                             : report_findings(&arena, report, FOR_PROGRAMS);
  JsonList list = json_list_open(stream, "{\"version\":1,\"findings\":");
  for (uint32_t i = 0; i < findings.count; i++)
    json_list_add(&list, finding_json(report, findings.items[i], ranks[findings.items[i] - all->items]));
  json_list_close(&list, "");
  json_write_skipped(stream, report->analysis);
  if (report->verification) json_write_verification(stream, report->analysis, report->verification);
  if (report_has_run(report)) json_write_run(stream, report);
  fputs(",\"summary\":", stream);
  json_print(stream, summary_json(report));
  fputs("}\n", stream);
  arena_free(&arena);
}
