// GitLab's Code Quality report.
#include "report/compare/identity.h"
#include "report/formats/json.h"

static const char *const severities[] = {
    [LEVEL_NOTE] = "info", [LEVEL_WARNING] = "minor", [LEVEL_ERROR] = "major"};

static cJSON *issue_json(Arena *arena, const Report *report, const Finding *finding,
                         const char *fingerprint) {
  cJSON *issue = cJSON_CreateObject();
  cJSON_AddStringToObject(issue, "description", finding_prose(arena, finding));
  cJSON_AddStringToObject(issue, "check_name", finding->rule);
  cJSON_AddStringToObject(issue, "fingerprint", fingerprint);
  cJSON_AddStringToObject(issue, "severity", severities[finding->level]);
  cJSON *location = cJSON_AddObjectToObject(issue, "location");
  cJSON_AddStringToObject(location, "path", repository_path(arena, report, finding->place.file));
  cJSON *lines = cJSON_AddObjectToObject(location, "lines");
  cJSON_AddNumberToObject(lines, "begin", place_start(report->analysis, finding->place).line);
  cJSON_AddNumberToObject(lines, "end", place_end(report->analysis, finding->place).line);
  return issue;
}

void gitlab_write(const Report *report, FILE *stream) {
  Arena arena = {0};
  const char **fingerprints = fingerprints_of(&arena, report);
  FindingList findings = report_worst_first(&arena, report, FOR_PROGRAMS);
  JsonList list = json_list_open(stream, "");
  for (uint32_t i = 0; i < findings.count; i++) {
    const Finding *finding = findings.items[i];
    json_list_add(
        &list, issue_json(&arena, report, finding, fingerprints[finding - report->analysis->findings.items]));
  }
  json_list_close(&list, "\n");
  arena_free(&arena);
}
