// What the reports say of a real run.
#include "base/table.h"
#include "report/formats/json.h"
#include "report/formats/text.h"

// For the terminal. JSON lists them all.
enum { MAX_LISTED_CAUSES = 10, MAX_MISSES_OF_CAUSE = 3 };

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

// The misses that have one cause, the busiest first.
typedef struct {
  Vec(const Miss *) misses;
  double executions;
} MissGroup;

typedef Vec(MissGroup) MissGroups;

static int busiest_miss_first(const void *left, const void *right) {
  const Miss *a = *(const Miss *const *)left, *b = *(const Miss *const *)right;
  return a->executions != b->executions ? COMPARE(b->executions, a->executions) : COMPARE(a, b);
}

static int busiest_group_first(const void *left, const void *right) {
  const MissGroup *a = left, *b = right;
  return a->executions != b->executions ? COMPARE(b->executions, a->executions)
                                        : COMPARE(a->misses.items[0], b->misses.items[0]);
}

static MissGroups group_misses(Arena *arena, const Verification *verification) {
  MissGroups groups = {0};
  Table ids = {0};
  for (uint32_t i = 0; i < verification->missed.count; i++) {
    const Miss *miss = &verification->missed.items[i];
    uint32_t *id =
        table_slot(arena, &ids,
                   miss->cause.rule ? table_pair(miss->cause.place.file, miss->cause.place.span.start)
                                    : table_pair(NONE, i));
    if (*id >= groups.count) {
      *id = groups.count;
      vec_push(arena, &groups, (MissGroup){0});
    }
    vec_push(arena, &groups.items[*id].misses, miss);
    groups.items[*id].executions += miss->executions;
  }
  for (uint32_t i = 0; i < groups.count; i++) vec_sort(&groups.items[i].misses, busiest_miss_first);
  vec_sort(&groups, busiest_group_first);
  return groups;
}

// Gives how many of its misses it has listed.
static uint32_t write_group(Page *page, const Analysis *analysis, const MissGroup *group) {
  uint32_t listed = 0;
  for (; listed < group->misses.count && listed < MAX_MISSES_OF_CAUSE; listed++) {
    const Miss *miss = group->misses.items[listed];
    page_format(page, STYLE_PLAIN, "  %s: %s", place_text(&page->arena, analysis, miss->place),
                miss_text(&page->arena, miss));
    if (miss->executions > 0) page_format(page, STYLE_DIM, "; it ran %.0f times", miss->executions);
    page_end_line(page);
  }
  const MissCause *cause = &group->misses.items[0]->cause;
  if (!cause->rule) return listed;
  page_format(page, STYLE_DIM, "    cause: %s at %s", cause->rule,
              place_text(&page->arena, analysis, cause->place));
  if (listed < group->misses.count)
    page_format(page, STYLE_DIM, ", also of %u more", group->misses.count - listed);
  page_end_line(page);
  if (*cause->help) {
    page_format(page, STYLE_DIM, "    help: %s", cause->help);
    page_end_line(page);
  }
  return listed;
}

void text_write_missed(Page *page, const Report *report) {
  const Verification *verification = report->verification;
  if (!verification->missed.count) return;
  page_add(page, STYLE_WARNING, "missed");
  page_add(page, STYLE_BOLD, ": these accesses were megamorphic in the run, and were not predicted to be");
  page_end_line(page);
  Arena scratch = {0};
  MissGroups groups = group_misses(&scratch, verification);
  uint32_t listed = 0;
  for (uint32_t i = 0; i < groups.count && i < MAX_LISTED_CAUSES; i++)
    listed += write_group(page, report->analysis, &groups.items[i]);
  arena_free(&scratch);
  if (listed < verification->missed.count) {
    page_format(page, STYLE_DIM, "  and %u more, which `--format json` lists",
                verification->missed.count - listed);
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
    if (miss->executions > 0) cJSON_AddNumberToObject(object, "executions", miss->executions);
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
