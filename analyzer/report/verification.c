// What the reports say of a real run.
#include "report/formats/json.h"
#include "report/formats/text.h"

// For the terminal. JSON lists them all.
enum { MAX_LISTED_MISSES = 20 };

// NULL if that V8 is not modelled.
static const char *target_with(const char *v8_version) {
  for (Target target = 0; target < TARGET_COUNT; target++) {
    if (strcmp(target_traits(target)->v8_version, v8_version) == 0) return target_traits(target)->name;
  }
  return NULL;
}

static void add_other_node(Buffer *summary, const char *v8_version) {
  const char *target = target_with(v8_version);
  if (target) {
    buffer_format(summary,
                  "The command ran on %s, which is not the Node that was modelled: pass `--target %s` to "
                  "compare like with like. ",
                  target, target);
  } else {
    buffer_format(summary, "The command ran on another Node, with V8 %s, which shapelint does not model. ",
                  v8_version);
  }
}

const char *verification_summary(Arena *arena, const Report *report) {
  FindingList findings = report_findings(arena, report, FOR_PEOPLE);
  uint32_t counts[CONFIRMATION_CONFIRMED + 1] = {0};
  for (uint32_t i = 0; i < findings.count; i++) counts[findings.items[i]->confirmation]++;
  const Verification *verification = report->verification;
  Buffer summary = {.arena = arena};
  if (verification->exit_status)
    buffer_format(&summary, "The command ended with exit status %d. ", verification->exit_status);
  buffer_format(&summary, "V8 ran %s in %s", counted(arena, verification->accesses_run, "named access"),
                counted(arena, verification->isolates, "process"));
  if (findings.count) {
    buffer_format(&summary, ": %u confirmed, %u refuted, %u not run", counts[CONFIRMATION_CONFIRMED],
                  counts[CONFIRMATION_REFUTED], counts[CONFIRMATION_NOT_RUN]);
  }
  if (verification->missed.count)
    buffer_format(&summary, "; %s missed", counted(arena, verification->missed.count, "megamorphic access"));
  buffer_add_string(&summary, ". ");
  if (verification->other_v8) add_other_node(&summary, verification->other_v8);
  return buffer_string(&summary);
}

const char *miss_text(Arena *arena, const Miss *miss) {
  return arena_format(arena, "the %s `%s` saw at least %u maps, and was predicted %s",
                      miss->is_store ? "store to" : "read of", miss->property, miss->maps,
                      cache_state_name(miss->predicted));
}

void text_write_missed(Page *page, const Report *report) {
  const Verification *verification = report->verification;
  if (!verification->missed.count) return;
  page_add(page, STYLE_WARNING, "missed");
  page_add(page, STYLE_BOLD, ": these accesses were megamorphic in the run, and were not predicted to be");
  page_end_line(page);
  for (uint32_t i = 0; i < verification->missed.count && i < MAX_LISTED_MISSES; i++) {
    const Miss *miss = &verification->missed.items[i];
    page_format(page, STYLE_PLAIN, "  %s: %s", place_text(&page->arena, report->analysis, miss->place),
                miss_text(&page->arena, miss));
    page_end_line(page);
    if (!miss->cause.rule) continue;
    page_format(page, STYLE_DIM, "    cause: %s at %s", miss->cause.rule,
                place_text(&page->arena, report->analysis, miss->cause.place));
    page_end_line(page);
  }
  if (verification->missed.count > MAX_LISTED_MISSES) {
    page_format(page, STYLE_DIM, "  and %u more, which `--format json` lists",
                verification->missed.count - MAX_LISTED_MISSES);
    page_end_line(page);
  }
  page_end_line(page);
}

void json_write_verification(FILE *stream, const Analysis *analysis, const Verification *verification) {
  JsonList list = json_list_open(stream, ",\"missed\":");
  for (uint32_t i = 0; i < verification->missed.count; i++) {
    const Miss *miss = &verification->missed.items[i];
    cJSON *object = cJSON_CreateObject();
    json_add_start(object, analysis, miss->place);
    cJSON_AddStringToObject(object, "property", miss->property);
    cJSON_AddStringToObject(object, "access", miss->is_store ? "store" : "load");
    cJSON_AddStringToObject(object, "predicted", cache_state_name(miss->predicted));
    cJSON_AddNumberToObject(object, "maps", miss->maps);
    if (miss->cause.rule) {
      cJSON *cause = cJSON_AddObjectToObject(object, "cause");
      cJSON_AddStringToObject(cause, "rule", miss->cause.rule);
      json_add_start(cause, analysis, miss->cause.place);
      cJSON_AddStringToObject(cause, "message", miss->cause.message);
      cJSON_AddStringToObject(cause, "help", miss->cause.help);
    }
    json_list_add(&list, object);
  }
  json_list_close(&list, ",\"command\":");
  cJSON *command = cJSON_CreateObject();
  cJSON_AddNumberToObject(command, "exitStatus", verification->exit_status);
  cJSON_AddNumberToObject(command, "processes", verification->isolates);
  cJSON_AddNumberToObject(command, "accessesRun", verification->accesses_run);
  if (verification->other_v8) {
    cJSON *other = cJSON_AddObjectToObject(command, "otherNode");
    cJSON_AddStringToObject(other, "v8", verification->other_v8);
    json_add_optional(other, "target", target_with(verification->other_v8));
  }
  json_print(stream, command);
}
