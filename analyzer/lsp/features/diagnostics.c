#include "lsp/features/diagnostics.h"

#include "report/escape.h"
#include "report/formats/json.h"
#include "report/report.h"
#include "rules/rule.h"

enum { TAG_UNNECESSARY = 1 };

static Severity severity_of(const Server *server, Level level) {
  if (level == LEVEL_NOTE) return server->settings.notes;
  return level == LEVEL_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING;
}

// Editors that have room for one line show the first.
static const char *message_of(Arena *arena, const Finding *finding) {
  Buffer message = {.arena = arena};
  buffer_add_printable(&message, text_of(finding->message));
  if (finding->cost) buffer_format(&message, "\ncost: %s", printable(arena, finding->cost));
  if (finding->measured) buffer_format(&message, "\nmeasured: %s", printable(arena, finding->measured));
  if (finding->evidence) buffer_format(&message, "\nevidence: %s", printable(arena, finding->evidence));
  if (finding->help) buffer_format(&message, "\nhelp: %s", printable(arena, finding->help));
  return buffer_string(&message);
}

static void add_related(View *view, cJSON *diagnostic, const Finding *finding) {
  cJSON *list = cJSON_AddArrayToObject(diagnostic, "relatedInformation");
  for (uint32_t i = 0; i < finding->related.count; i++) {
    const Related *related = &finding->related.items[i];
    cJSON *location = view_location(view, related->place);
    if (!location) continue;
    cJSON *item = json_append_object(list);
    cJSON_AddItemToObject(item, "location", location);
    cJSON_AddStringToObject(item, "message", printable(&view->server->scratch, related->message));
  }
}

cJSON *diagnostic_of(View *view, const Finding *finding) {
  Server *server = view->server;
  const FileView *file = view_file(view, finding->place.file);
  Severity severity = severity_of(server, finding->level);
  Span span;
  if (severity == SEVERITY_NONE || !drift_carry(&file->drift, finding->place.span, &span)) return NULL;
  cJSON *diagnostic = rpc_object("range", rpc_range(file->lines, span));
  cJSON_AddNumberToObject(diagnostic, "severity", severity);
  cJSON_AddStringToObject(diagnostic, "code", finding->rule);
  cJSON_AddStringToObject(diagnostic, "source", "shapelint");
  cJSON_AddStringToObject(diagnostic, "message", message_of(&server->scratch, finding));
  if (server->manuals_uri) {
    const char *href = arena_format(&server->scratch, "%s/%s.md", server->manuals_uri, finding->rule);
    cJSON_AddItemToObject(diagnostic, "codeDescription", rpc_object("href", cJSON_CreateString(href)));
  }
  if (server->client.takes_tags && rule_has(finding->rule, RULE_ABOUT_COMMENTS))
    cJSON_AddItemToObject(diagnostic, "tags", cJSON_CreateIntArray((int[]){TAG_UNNECESSARY}, 1));
  if (server->client.takes_related && finding->related.count) add_related(view, diagnostic, finding);
  return diagnostic;
}

cJSON *diagnostics_in_file(View *view, uint32_t file) {
  cJSON *list = cJSON_CreateArray();
  Span findings = file == NONE ? (Span){0} : findings_in_file(view->analysis, file);
  for (uint32_t i = findings.start; i < findings.end; i++)
    cJSON_AddItemToArray(list, diagnostic_of(view, &view->analysis->findings.items[i]));
  return list;
}

// Whether the settled analysis has a finding of this rule on the same code.
static bool is_known(View *settled, uint32_t file, const char *rule, Span span) {
  Span findings = findings_in_file(settled->analysis, file), known;
  for (uint32_t i = findings.start; i < findings.end; i++) {
    const Finding *finding = &settled->analysis->findings.items[i];
    if (strcmp(finding->rule, rule) == 0 &&
        drift_carry(&view_file(settled, file)->drift, finding->place.span, &known) &&
        spans_overlap(known, span))
      return true;
  }
  return false;
}

static void add_previewed(View *settled, uint32_t file, const Preview *preview, cJSON *list) {
  View view = view_open(settled->server, settled->workspace, preview->analysis);
  for (uint32_t i = 0; i < preview->added.count; i++) {
    const Finding *finding = &preview->analysis->findings.items[preview->added.items[i]];
    Span span;
    if (drift_carry(&view_file(&view, finding->place.file)->drift, finding->place.span, &span) &&
        !is_known(settled, file, finding->rule, span))
      cJSON_AddItemToArray(list, diagnostic_of(&view, finding));
  }
}

cJSON *diagnostics_of_document(Server *server, const Document *document) {
  const Workspace *workspace = workspace_of(server, document->path);
  if (!workspace || !snapshot_reports(workspace->snapshot, document->path)) return cJSON_CreateArray();
  View view = view_open(server, workspace, workspace->snapshot->analysis);
  uint32_t file = snapshot_file(workspace->snapshot, document->path);
  cJSON *list = diagnostics_in_file(&view, file);
  if (document->preview.analysis) add_previewed(&view, file, &document->preview, list);
  return list;
}
