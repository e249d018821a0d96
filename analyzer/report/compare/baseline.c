#include "report/compare/baseline.h"

#include "base/names.h"
#include "base/table.h"
#include "os/disk.h"
#include "os/path.h"
#include "project/settings/json.h"
#include "report/escape.h"
#include "report/formats/json.h"

enum { BASELINE_VERSION = 1 };

// Gives what is wrong with the entry, or NULL.
static const char *parse_entry(Arena *arena, const Json *json, Identity *entry) {
  *entry = (Identity){0};
  const char *level = NULL;
  const struct {
    const char *name, **value;
  } fields[] = {{"file", &entry->file},       {"function", &entry->function}, {"rule", &entry->rule},
                {"subject", &entry->subject}, {"code", &entry->code},         {"level", &level}};
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    *fields[i].value = json_string(json_get(json, fields[i].name));
    if (!*fields[i].value) return arena_format(arena, "an entry needs `%s`, as a string", fields[i].name);
  }
  for (Level known = LEVEL_NOTE; known <= LEVEL_ERROR; known++) {
    if (strcmp(level, level_name(known)) == 0) entry->level = known;
  }
  return entry->level ? NULL : "`level` must be `note`, `warning` or `error`";
}

const char *baseline_parse(Arena *arena, Text text, Baseline *baseline) {
  JsonDocument document = json_parse(arena, text);
  if (document.error) return document.error;
  const Json *version = json_get(document.root, "version"), *entries = json_get(document.root, "baseline");
  if (!json_is(version, JSON_NUMBER) || !entries) return "it is not a shapelint baseline";
  if (version->number != BASELINE_VERSION) {
    return arena_format(arena, "it has version %g, and this shapelint reads version %d", version->number,
                        BASELINE_VERSION);
  }
  if (!json_is(entries, JSON_ARRAY)) return "`baseline` must be a list";
  JSON_EACH(json, entries) {
    Identity entry;
    const char *problem = parse_entry(arena, json, &entry);
    if (problem) return arena_format(arena, "%s: %s", json_position(arena, &document, json->offset), problem);
    vec_push(arena, &baseline->entries, entry);
  }
  return NULL;
}

static int compare_entries(const void *left_entry, const void *right_entry) {
  const Identity *left = left_entry, *right = right_entry;
  int order = strcmp(left->file, right->file);
  if (!order) order = strcmp(left->function, right->function);
  if (!order) order = strcmp(left->rule, right->rule);
  if (!order) order = strcmp(left->subject, right->subject);
  if (!order) order = strcmp(left->code, right->code);
  return order ? order : COMPARE(left->level, right->level);
}

void baseline_print(Baseline *baseline, FILE *stream) {
  vec_sort(&baseline->entries, compare_entries);
  fprintf(stream, "{\"version\":%d,\"baseline\":[\n", BASELINE_VERSION);
  for (uint32_t i = 0; i < baseline->entries.count; i++) {
    const Identity *entry = &baseline->entries.items[i];
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "file", entry->file);
    cJSON_AddStringToObject(object, "function", entry->function);
    cJSON_AddStringToObject(object, "rule", entry->rule);
    cJSON_AddStringToObject(object, "subject", entry->subject);
    cJSON_AddStringToObject(object, "code", entry->code);
    cJSON_AddStringToObject(object, "level", level_name(entry->level));
    json_print(stream, object);
    fputs(i + 1 < baseline->entries.count ? ",\n" : "\n", stream);
  }
  fputs("]}\n", stream);
}

// The groups that have a file which was skipped in part. The skipped code may be what makes a finding
// elsewhere hot.
static Table damaged_groups(Arena *arena, const Analysis *analysis) {
  Names skipped = {0};
  Table groups = {0};
  for (uint32_t i = 0; i < analysis->skipped.count; i++)
    names_intern(arena, &skipped, text_of(analysis->skipped.items[i].path));
  for (uint32_t i = 0; i < analysis->files.count; i++) {
    const SourceFile *file = &analysis->files.items[i];
    if (names_find(&skipped, text_of(file->path)) != NONE) table_set(arena, &groups, file->group, 1);
  }
  return groups;
}

// The files whose findings the analysis knows in full, written as entries write them.
static Names covered_files(Arena *arena, const Baseline *baseline, const Analysis *analysis) {
  Table damaged = damaged_groups(arena, analysis);
  Names covered = {0};
  for (uint32_t i = 0; i < analysis->files.count; i++) {
    const SourceFile *file = &analysis->files.items[i];
    if (!file->is_reported || table_get(&damaged, file->group) != NONE) continue;
    names_intern(arena, &covered,
                 text_of(valid_utf8(arena, path_relative(arena, baseline->folder, file->real_path))));
  }
  return covered;
}

typedef enum { ENTRY_MATCHED, ENTRY_STALE, ENTRY_OUT_OF_SIGHT } EntryState;

typedef struct {
  Identities current;
  uint32_t *matches;  // By current identity.
  EntryState *states; // By entry.
} Comparison;

static Comparison compare(Arena *arena, Baseline *baseline, const Analysis *analysis) {
  Names covered = covered_files(arena, baseline, analysis);
  Comparison comparison = {.current = identities_of(arena, analysis, baseline->folder),
                           .states = ARENA_ARRAY(arena, EntryState, baseline->entries.count)};
  for (uint32_t i = 0; i < baseline->entries.count; i++) {
    Identity *entry = &baseline->entries.items[i];
    bool is_covered = names_find(&covered, text_of(entry->file)) != NONE;
    entry->file_is_gone =
        !is_covered && disk_status(path_join(arena, baseline->folder, entry->file)).kind == FILE_MISSING;
    comparison.states[i] = is_covered || entry->file_is_gone ? ENTRY_STALE : ENTRY_OUT_OF_SIGHT;
  }
  comparison.matches = identities_match(arena, &baseline->entries, &comparison.current);
  identities_match_peers(arena, analysis, baseline->folder, &baseline->entries, &comparison.current,
                         comparison.matches);
  for (uint32_t i = 0; i < comparison.current.count; i++) {
    if (comparison.matches[i] != NONE) comparison.states[comparison.matches[i]] = ENTRY_MATCHED;
  }
  return comparison;
}

// The same, but an entry is stale only if it is so in the wider run too.
static Comparison compare_both(Arena *arena, Baseline *baseline, const Analysis *analysis,
                               const Analysis *wider) {
  const EntryState *wider_states = wider ? compare(arena, baseline, wider).states : NULL;
  Comparison comparison = compare(arena, baseline, analysis);
  for (uint32_t i = 0; wider && i < baseline->entries.count; i++) {
    if (comparison.states[i] == ENTRY_STALE && (wider->error || wider_states[i] != ENTRY_STALE))
      comparison.states[i] = ENTRY_OUT_OF_SIGHT;
  }
  return comparison;
}

bool baseline_seems_stale(Arena *arena, Baseline *baseline, const Analysis *analysis) {
  Comparison comparison = compare(arena, baseline, analysis);
  for (uint32_t i = 0; i < baseline->entries.count; i++) {
    if (comparison.states[i] == ENTRY_STALE) return true;
  }
  return false;
}

// Under its old path, an entry would look deleted to a run on another package.
static bool follow_moves(Baseline *baseline, const Comparison *comparison) {
  bool has_moves = false;
  for (uint32_t i = 0; i < comparison->current.count; i++) {
    if (comparison->matches[i] == NONE) continue;
    Identity *entry = &baseline->entries.items[comparison->matches[i]];
    has_moves |= entry->file_is_gone;
    if (entry->file_is_gone) entry->file = comparison->current.items[i].file;
  }
  return has_moves;
}

BaselineUse baseline_apply(Arena *arena, Baseline *baseline, Analysis *analysis, const Analysis *wider) {
  Comparison comparison = compare_both(arena, baseline, analysis, wider);
  const uint32_t *origins = findings_trace(arena, analysis, &comparison.current, comparison.matches);
  BaselineUse use = {.is_known = ARENA_ARRAY(arena, bool, analysis->findings.count)};
  for (uint32_t i = 0; i < analysis->findings.count; i++) use.is_known[i] = origins[i] != NONE;
  use.has_moves = follow_moves(baseline, &comparison);
  for (uint32_t i = 0; i < baseline->entries.count; i++) {
    const Identity *entry = &baseline->entries.items[i];
    if (comparison.states[i] != ENTRY_STALE) {
      vec_push(arena, &use.remaining, *entry);
    } else if (entry->level > LEVEL_NOTE) {
      use.stale_count++;
    }
  }
  return use;
}

void baseline_update(Arena *arena, Baseline *baseline, const Analysis *analysis, const Analysis *wider) {
  Comparison comparison = compare_both(arena, baseline, analysis, wider);
  for (uint32_t i = 0; i < baseline->entries.count; i++) {
    if (comparison.states[i] == ENTRY_OUT_OF_SIGHT)
      vec_push(arena, &comparison.current, baseline->entries.items[i]);
  }
  baseline->entries = comparison.current;
}
