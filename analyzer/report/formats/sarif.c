// SARIF 2.1.0, within what GitHub code scanning accepts and shows.
#include "os/path.h"
#include "report/compare/identity.h"
#include "report/escape.h"
#include "report/formats/json.h"
#include "report/formats/line_hash.h"
#include "report/formats/text.h"
#include "report/manual.h"

// GitHub keeps no more results than this, and chooses them by level alone.
enum { MAX_RESULTS = 5000, MAX_RELATED = 20, MAX_FLOW_STEPS = 100, MAX_DESCRIPTION_LENGTH = 1024 };

typedef struct {
  const Report *report;
  Arena arena;
  Arena scratch; // For one result.
  const char **fingerprints;
  const LineHash **line_hashes; // By file, once needed.
} Sarif;

static const char *percent_encoded(Arena *arena, const char *path, const char *kept_marks) {
  Buffer uri = {.arena = arena};
  for (const char *byte = path; *byte; byte++) {
    bool is_alphanumeric =
        (*byte >= '0' && *byte <= '9') || (*byte >= 'a' && *byte <= 'z') || (*byte >= 'A' && *byte <= 'Z');
    if (is_alphanumeric || strchr(kept_marks, *byte)) {
      buffer_add_char(&uri, *byte);
    } else {
      buffer_format(&uri, "%%%02X", (uint8_t)*byte);
    }
  }
  return buffer_string(&uri);
}

static void add_artifact(Sarif *sarif, cJSON *object, const char *real_path) {
  Arena *arena = &sarif->scratch;
  cJSON *artifact = cJSON_AddObjectToObject(object, "artifactLocation");
  const char *relative = path_within(sarif->report->root, real_path);
  if (relative) {
    cJSON_AddStringToObject(artifact, "uri", percent_encoded(arena, *relative ? relative : ".", "/-._~"));
    cJSON_AddStringToObject(artifact, "uriBaseId", "%SRCROOT%");
  } else {
    const char *path = percent_encoded(arena, real_path + (real_path[0] == '/'), "/-._~:");
    cJSON_AddStringToObject(artifact, "uri", arena_format(arena, "file:///%s", path));
  }
}

static cJSON *add_physical_location(Sarif *sarif, cJSON *location, const char *real_path) {
  cJSON *physical = cJSON_AddObjectToObject(location, "physicalLocation");
  add_artifact(sarif, physical, real_path);
  return physical;
}

static void add_region(cJSON *object, const char *key, const Analysis *analysis, Place place) {
  cJSON *region = cJSON_AddObjectToObject(object, key);
  Position start = place_start(analysis, place), end = place_end(analysis, place);
  cJSON_AddNumberToObject(region, "startLine", start.line);
  cJSON_AddNumberToObject(region, "startColumn", start.column);
  cJSON_AddNumberToObject(region, "endLine", end.line);
  cJSON_AddNumberToObject(region, "endColumn", end.column);
}

static void add_place(Sarif *sarif, cJSON *location, Place place) {
  const Analysis *analysis = sarif->report->analysis;
  add_region(add_physical_location(sarif, location, analysis->files.items[place.file].real_path), "region",
             analysis, place);
}

// In a message, braces make placeholders and `[text](target)` a link.
static const char *inert(Arena *arena, const char *text, bool is_link_text) {
  Buffer escaped = {.arena = arena};
  for (const char *byte = printable(arena, text); *byte; byte++) {
    if (*byte == '{' || *byte == '}') buffer_add_char(&escaped, *byte);
    if (is_link_text && strchr("[]\\", *byte)) buffer_add_char(&escaped, '\\');
    buffer_add_char(&escaped, *byte);
    if (byte[0] == ']' && byte[1] == '(') buffer_add_char(&escaped, ' ');
  }
  return buffer_string(&escaped);
}

static cJSON *add_text(cJSON *object, const char *key, const char *text) {
  cJSON *message = cJSON_AddObjectToObject(object, key);
  cJSON_AddStringToObject(message, "text", text);
  return message;
}

static void add_message(Sarif *sarif, cJSON *object, const char *text) {
  add_text(object, "message", inert(&sarif->scratch, text, false));
}

// GitHub shows a related location only where the message links to it.
static void add_related(Sarif *sarif, cJSON *result, const Finding *finding, Buffer *message) {
  static const char *const headings[] = {[RELATED_ACCESS] = "Slowed at",
                                         [RELATED_CREATION] = "Created at",
                                         [RELATED_CAUSE] = "Same cause at",
                                         [RELATED_CHANGE] = "Changed at"};
  Arena *arena = &sarif->scratch;
  cJSON *locations = cJSON_AddArrayToObject(result, "relatedLocations");
  uint32_t id = 0;
  for (RelatedKind kind = RELATED_ACCESS; kind <= RELATED_CHANGE; kind++) {
    uint32_t listed = 0;
    for (uint32_t i = 0; i < finding->related.count && listed < MAX_RELATED; i++) {
      const Related *related = &finding->related.items[i];
      if (related->kind != kind || related->place.file == NONE) continue;
      cJSON *location = json_append_object(locations);
      cJSON_AddNumberToObject(location, "id", ++id);
      add_place(sarif, location, related->place);
      add_message(sarif, location, related->message);

      const Analysis *analysis = sarif->report->analysis;
      const char *name = inert(arena, path_base(analysis->files.items[related->place.file].real_path), true);
      buffer_add_string(message, listed++ ? "," : arena_format(arena, "\n%s", headings[kind]));
      buffer_format(message, " [%s:%u](%u)", name, place_start(analysis, related->place).line, id);
    }
    if (listed) buffer_add_char(message, '.');
  }
}

static void add_code_flow(Sarif *sarif, cJSON *result, const Finding *finding) {
  cJSON *steps = NULL;
  for (uint32_t i = 0; i < finding->flow.count && i < MAX_FLOW_STEPS; i++) {
    const FlowStep *step = &finding->flow.items[i];
    if (step->place.file == NONE) continue;
    if (!steps) {
      cJSON *flow = json_append_object(cJSON_AddArrayToObject(result, "codeFlows"));
      steps = cJSON_AddArrayToObject(json_append_object(cJSON_AddArrayToObject(flow, "threadFlows")),
                                     "locations");
    }
    cJSON *location = cJSON_AddObjectToObject(json_append_object(steps), "location");
    add_place(sarif, location, step->place);
    add_message(sarif, location, step->message);
  }
}

static void add_fingerprints(Sarif *sarif, cJSON *result, const Finding *finding) {
  const Analysis *analysis = sarif->report->analysis;
  const LineHash **hashes = &sarif->line_hashes[finding->place.file];
  if (!*hashes) *hashes = line_hashes(&sarif->arena, analysis->files.items[finding->place.file].text);
  LineHash hash = (*hashes)[place_start(analysis, finding->place).line - 1];
  cJSON *fingerprints = cJSON_AddObjectToObject(result, "partialFingerprints");
  cJSON_AddStringToObject(fingerprints, "primaryLocationLineHash", line_hash_text(&sarif->scratch, hash));
  cJSON_AddStringToObject(fingerprints, "shapelintIdentity/v1",
                          sarif->fingerprints[finding - analysis->findings.items]);
}

static void add_fix(Sarif *sarif, cJSON *result, const Fix *fix) {
  if (!fix) return;
  const Analysis *analysis = sarif->report->analysis;
  Arena *arena = &sarif->scratch;
  cJSON *object = json_append_object(cJSON_AddArrayToObject(result, "fixes"));
  add_text(object, "description", inert(arena, as_sentence(arena, fix_description(arena, fix)), false));
  cJSON *changes = cJSON_AddArrayToObject(object, "artifactChanges"), *replacements = NULL;
  for (const Edit *edit = fix->edits.items; edit < fix->edits.items + fix->edits.count; edit++) {
    if (!replacements || edit[-1].place.file != edit->place.file) {
      cJSON *change = json_append_object(changes);
      add_artifact(sarif, change, analysis->files.items[edit->place.file].real_path);
      replacements = cJSON_AddArrayToObject(change, "replacements");
    }
    cJSON *replacement = json_append_object(replacements);
    add_region(replacement, "deletedRegion", analysis, edit->place);
    add_text(replacement, "insertedContent", edit->text);
  }
  cJSON_AddBoolToObject(cJSON_AddObjectToObject(object, "properties"), "safe", !fix->risk);
}

static cJSON *result_json(Sarif *sarif, const Finding *finding) {
  Arena *arena = &sarif->scratch;
  arena_reset(arena);
  cJSON *result = cJSON_CreateObject();
  cJSON_AddStringToObject(result, "ruleId", finding->rule);
  for (uint32_t i = 0; i < rule_count(); i++) {
    if (strcmp(rule_at(i)->id, finding->rule) == 0) cJSON_AddNumberToObject(result, "ruleIndex", i);
  }
  cJSON_AddStringToObject(result, "level", level_name(finding->level));
  add_place(sarif, json_append_object(cJSON_AddArrayToObject(result, "locations")), finding->place);
  Buffer message = {.arena = arena};
  buffer_add_string(&message, inert(arena, finding_prose(arena, finding), false));
  add_related(sarif, result, finding, &message);
  add_text(result, "message", buffer_string(&message));
  add_code_flow(sarif, result, finding);
  add_fingerprints(sarif, result, finding);
  add_fix(sarif, result, report_fix(sarif->report, finding));
  return result;
}

// "late-field" becomes "LateField".
static const char *rule_name(Arena *arena, const char *id) {
  Buffer name = {.arena = arena};
  for (const char *letter = id; *letter; letter++) {
    bool starts_word = letter == id || letter[-1] == '-';
    if (*letter != '-') buffer_add_char(&name, (char)(starts_word ? *letter - 'a' + 'A' : *letter));
  }
  return buffer_string(&name);
}

static cJSON *rule_json(Arena *arena, const Rule *rule) {
  const char *summary = as_sentence(arena, rule->summary), *abstract = manual_abstract(arena, rule);
  cJSON *object = cJSON_CreateObject();
  cJSON_AddStringToObject(object, "id", rule->id);
  // The standard wants no name that merely repeats the id.
  if (strchr(rule->id, '-')) cJSON_AddStringToObject(object, "name", rule_name(arena, rule->id));
  add_text(object, "shortDescription", summary);
  add_text(object, "fullDescription", strlen(abstract) <= MAX_DESCRIPTION_LENGTH ? abstract : summary);
  cJSON_AddStringToObject(add_text(object, "help", rule_manual(rule->id)), "markdown", rule_manual(rule->id));
  cJSON *configuration = cJSON_AddObjectToObject(object, "defaultConfiguration");
  cJSON_AddStringToObject(configuration, "level", level_name(rule->level));
  cJSON *properties = cJSON_AddObjectToObject(object, "properties");
  cJSON_AddItemToArray(cJSON_AddArrayToObject(properties, "tags"), cJSON_CreateString("performance"));
  cJSON_AddStringToObject(properties, "precision", rule->level > LEVEL_NOTE ? "high" : "medium");
  cJSON_AddStringToObject(properties, "problem.severity",
                          rule->level > LEVEL_NOTE ? level_name(rule->level) : "recommendation");
  return object;
}

static cJSON *notification_json(Sarif *sarif, const char *text) {
  cJSON *notification = cJSON_CreateObject();
  cJSON_AddStringToObject(notification, "level", "warning");
  add_message(sarif, notification, text);
  return notification;
}

static void write_invocation(Sarif *sarif, uint32_t dropped_count, FILE *stream) {
  const Analysis *analysis = sarif->report->analysis;
  Arena *arena = &sarif->scratch;
  JsonList list = json_list_open(
      stream, ",\"invocations\":[{\"executionSuccessful\":true,\"toolExecutionNotifications\":");
  for (uint32_t i = 0; i < analysis->skipped.count; i++) {
    const Skipped *skipped = &analysis->skipped.items[i];
    cJSON *notification = notification_json(
        sarif, as_sentence(arena, arena_format(arena, "skipped in whole or in part: %s", skipped->reason)));
    add_physical_location(sarif, json_append_object(cJSON_AddArrayToObject(notification, "locations")),
                          path_join(arena, sarif->report->directory, skipped->path));
    json_list_add(&list, notification);
  }
  const char *gaps = summary_gaps(arena, analysis);
  if (gaps) json_list_add(&list, notification_json(sarif, gaps));
  if (dropped_count) {
    const char *text = arena_format(arena, "Kept the worst %s and left out %u.",
                                    counted(arena, MAX_RESULTS, "finding"), dropped_count);
    json_list_add(&list, notification_json(sarif, text));
  }
  json_list_close(&list, "}]");
}

static void write_category(Sarif *sarif, FILE *stream) {
  const char *category = sarif->report->sarif_category;
  if (!category) return;
  // What follows the last slash would name the run.
  fputs(",\"automationDetails\":{\"id\":", stream);
  json_print(stream, cJSON_CreateString(
                         arena_format(&sarif->arena, "%s%s", category, ends_with(category, "/") ? "" : "/")));
  fputc('}', stream);
}

void sarif_write(const Report *report, FILE *stream) {
  Sarif sarif = {.report = report};
  sarif.fingerprints = fingerprints_of(&sarif.arena, report);
  sarif.line_hashes = ARENA_ARRAY(&sarif.arena, const LineHash *, report->analysis->files.count);

  JsonList list =
      json_list_open(stream, "{\"$schema\":\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                             "schemas/sarif-schema-2.1.0.json\","
                             "\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{\"name\":\"shapelint\","
                             "\"version\":\"" SHAPELINT_VERSION "\",\"semanticVersion\":\"" SHAPELINT_VERSION
                             "\",\"rules\":");
  for (uint32_t i = 0; i < rule_count(); i++) json_list_add(&list, rule_json(&sarif.arena, rule_at(i)));
  json_list_close(&list,
                  "}},\"columnKind\":\"utf16CodeUnits\",\"newlineSequences\":[\"\\r\\n\",\"\\n\",\"\\r\"]");
  write_category(&sarif, stream);

  FindingList findings = report_worst_first(&sarif.arena, report, FOR_PROGRAMS);
  uint32_t kept = findings.count < MAX_RESULTS ? findings.count : MAX_RESULTS;
  list = json_list_open(stream, ",\"results\":");
  for (uint32_t i = 0; i < kept; i++) json_list_add(&list, result_json(&sarif, findings.items[i]));
  json_list_close(&list, "");
  write_invocation(&sarif, findings.count - kept, stream);
  fputs("}]}\n", stream);
  arena_free(&sarif.scratch);
  arena_free(&sarif.arena);
}
