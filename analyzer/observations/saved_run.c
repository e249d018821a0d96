#include "observations/saved_run.h"

#include <cjson/cJSON.h>
#include <math.h>

#include "base/names.h"
#include "project/settings/json.h"

enum { VERSION = 1, HASH_DIGITS = 4 };

static const char *const PERIODS[] = {[PERIOD_STARTUP] = "startup", [PERIOD_STEADY] = "steady"};
static const char *const ORIGINS[] = {
    [ORIGIN_LITERAL] = "literal", [ORIGIN_CLASS] = "class",     [ORIGIN_CREATED] = "created",
    [ORIGIN_ARRAY] = "array",     [ORIGIN_BUILTIN] = "builtin", [ORIGIN_PRIMITIVE] = "primitive",
    [ORIGIN_ADDED] = "added",     [ORIGIN_DELETED] = "deleted", [ORIGIN_NORMALISED] = "normalised",
    [ORIGIN_SWAPPED] = "swapped", [ORIGIN_LOCKED] = "locked"};
// By bit.
static const char *const KEYS[] = {"index", "negative", "name", "names", "object"};

// Writing.

typedef struct {
  Buffer text;
  const Observations *run;
  bool has_items;
} Writer;

static void add_value(Writer *writer, cJSON *value) {
  char *text = cJSON_PrintUnformatted(value);
  buffer_add_string(&writer->text, text ? text : "null");
  cJSON_free(text);
  cJSON_Delete(value);
}

static void add_member(Writer *writer, const char *name, cJSON *value) {
  buffer_format(&writer->text, ",\n\"%s\":", name);
  add_value(writer, value);
}

static void add_item(Writer *writer, cJSON *value) {
  buffer_add_string(&writer->text, writer->has_items ? ",\n " : "\n ");
  writer->has_items = true;
  add_value(writer, value);
}

static void add_share(cJSON *object, const char *name, double share) {
  if (round(share * 1e5) > 0) cJSON_AddNumberToObject(object, name, round(share * 1e5) / 1e5);
}

static void add_anchor(const Writer *writer, cJSON *object, uint32_t id) {
  if (id == NONE) return;
  const Anchor *anchor = &writer->run->anchors.items[id];
  cJSON_AddStringToObject(
      object, "at",
      arena_format(writer->text.arena, "%s:%u+%u#%06x", writer->run->files.items[anchor->file].path,
                   anchor->line, anchor->indented, anchor->hash));
}

static cJSON *totals_json(const Totals *totals) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddNumberToObject(object, "samples", totals->samples);
  for (Expense i = 0; i < EXPENSE_COUNT; i++) add_share(object, expense_name(i), totals->expenses[i]);
  add_share(object, "outside", totals->outside);
  add_share(object, "own", totals->own);
  add_share(object, "collector", totals->collector);
  add_share(object, "compiler", totals->compiler);
  return object;
}

static cJSON *finding_json(const Writer *writer, uint32_t id) {
  const ObservedFinding *finding = &writer->run->findings.items[id];
  cJSON *object = cJSON_CreateObject();
  add_share(object, "share", finding->share);
  cJSON_AddStringToObject(object, "rule", finding->rule);
  cJSON_AddStringToObject(object, "file", finding->file);
  cJSON_AddNumberToObject(object, "line", finding->line);
  cJSON_AddStringToObject(object, "function", finding->function);
  cJSON_AddStringToObject(object, "subject", finding->subject);
  cJSON_AddStringToObject(object, "message", finding->message);
  return object;
}

static cJSON *function_json(const Writer *writer, uint32_t id) {
  const BusyFunction *function = &writer->run->functions.items[id];
  cJSON *object = cJSON_CreateObject();
  add_anchor(writer, object, function->anchor);
  cJSON_AddStringToObject(object, "name", function->name);
  add_share(object, "share", function->share);
  add_share(object, "shapes", function->shape_share);
  return object;
}

static cJSON *spot_json(const Writer *writer, uint32_t id) {
  const HotSpot *spot = &writer->run->spots.items[id];
  cJSON *object = cJSON_CreateObject();
  add_anchor(writer, object, spot->anchor);
  cJSON_AddStringToObject(object, "in", expense_name(spot->expense));
  for (Period i = PERIOD_COUNT; i-- > 0;) add_share(object, PERIODS[i], spot->shares[i]);
  if (spot->executions > 0) cJSON_AddNumberToObject(object, "runs", spot->executions);
  if (spot->is_site) cJSON_AddStringToObject(object, "access", spot->is_store ? "store" : "load");
  if (spot->state != CACHE_UNKNOWN) cJSON_AddStringToObject(object, "state", cache_state_name(spot->state));
  if (spot->is_churning) cJSON_AddTrueToObject(object, "churns");
  cJSON *keys = spot->keys ? cJSON_AddArrayToObject(object, "keys") : NULL;
  for (uint32_t i = 0; i < COUNT_OF(KEYS); i++) {
    if (spot->keys >> i & 1) cJSON_AddItemToArray(keys, cJSON_CreateString(KEYS[i]));
  }
  if (spot->map_count) cJSON_AddNumberToObject(object, "mapCount", spot->map_count);
  cJSON *maps = spot->maps.count ? cJSON_AddArrayToObject(object, "maps") : NULL;
  for (uint32_t i = 0; i < spot->maps.count; i++)
    cJSON_AddItemToArray(maps, cJSON_CreateNumber(spot->maps.items[i]));
  return object;
}

static cJSON *map_json(const Writer *writer, uint32_t id) {
  const ObservedMap *map = &writer->run->maps.items[id];
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToObject(object, ORIGINS[map->origin],
                        map->name ? cJSON_CreateString(map->name) : cJSON_CreateNull());
  if (map->parent != NONE) cJSON_AddNumberToObject(object, "from", map->parent);
  add_anchor(writer, object, map->anchor);
  return object;
}

static cJSON *file_json(const Writer *writer, uint32_t id) {
  const ObservedFile *file = &writer->run->files.items[id];
  Buffer hashes = {.arena = writer->text.arena};
  for (uint32_t i = 0; i < file->functions.count; i++)
    buffer_format(&hashes, "%0*x", HASH_DIGITS, file->functions.items[i]);
  cJSON *object = cJSON_CreateObject();
  cJSON_AddStringToObject(object, "path", file->path);
  cJSON_AddStringToObject(object, "functions", buffer_string(&hashes));
  if (file->idle) cJSON_AddNumberToObject(object, "idle", file->idle);
  return object;
}

static void add_list(Writer *writer, const char *name, uint32_t count,
                     cJSON *(*item)(const Writer *, uint32_t)) {
  buffer_format(&writer->text, ",\n\"%s\":[", name);
  writer->has_items = false;
  for (uint32_t i = 0; i < count; i++) add_item(writer, item(writer, i));
  buffer_add_string(&writer->text, count ? "\n]" : "]");
}

Text saved_run_write(Arena *arena, const Observations *run) {
  Writer writer = {.text = {.arena = arena}, .run = run};
  buffer_format(&writer.text, "{\"shapelintRun\":%d", VERSION);
  add_member(&writer, "v8", cJSON_CreateString(run->v8_version));
  add_member(&writer, "processes", cJSON_CreateNumber(run->isolates));
  add_member(&writer, "seconds", cJSON_CreateNumber(round(run->seconds * 1e3) / 1e3));
  for (Period i = 0; i < PERIOD_COUNT; i++) add_member(&writer, PERIODS[i], totals_json(&run->totals[i]));
  add_list(&writer, "findings", run->findings.count, finding_json);
  add_list(&writer, "functions", run->functions.count, function_json);
  add_list(&writer, "spots", run->spots.count, spot_json);
  add_list(&writer, "maps", run->maps.count, map_json);
  add_list(&writer, "files", run->files.count, file_json);
  buffer_add_string(&writer.text, "}\n");
  return (Text){buffer_string(&writer.text), writer.text.count};
}

// Reading.

// No fast object has a longer history, and the engine follows one by recursion.
enum { MAX_MAP_DEPTH = 2000 };
static const double MAX_AMOUNT = 1e18;

typedef struct {
  Arena *arena;
  JsonDocument document;
  Observations *run;
  Names paths;
  IdVec depths; // By map.
  const char *error;
} Reader;

static void refuse(Reader *reader, const Json *at, const char *name, const char *wanted) {
  if (reader->error) return;
  reader->error = arena_format(reader->arena, "%s: `%s` must be %s",
                               json_position(reader->arena, &reader->document, at->offset), name, wanted);
}

// 0 if it is absent.
static double amount(Reader *reader, const Json *object, const char *name, double most) {
  const Json *value = json_get(object, name);
  if (!value) return 0;
  if (json_is(value, JSON_NUMBER) && value->number >= 0 && value->number <= most) return value->number;
  refuse(reader, value, name, arena_format(reader->arena, "a number from 0 to %g", most));
  return 0;
}

static const char *string(Reader *reader, const Json *object, const char *name) {
  const char *text = json_string(json_get(object, name));
  if (!text) refuse(reader, object, name, "a string");
  return text ? text : "";
}

static uint32_t map_id(Reader *reader, const Json *value, const char *name) {
  if (json_is(value, JSON_NUMBER) && value->number >= 0 && value->number < reader->run->maps.count)
    return (uint32_t)value->number;
  refuse(reader, value, name, "the index of an earlier map");
  return NONE;
}

// "src/a.js:12+4#9f3a01"
static uint32_t read_anchor(Reader *reader, const Json *object) {
  const char *text = string(reader, object, "at"), *colon = strrchr(text, ':');
  Anchor anchor = {.file = NONE};
  char *end = NULL;
  if (colon) anchor.line = (uint32_t)strtoul(colon + 1, &end, 10);
  if (end && *end == '+') anchor.indented = (uint32_t)strtoul(end + 1, &end, 10);
  if (end && *end == '#') {
    anchor.hash = (uint32_t)strtoul(end + 1, &end, 16);
    anchor.file = names_find(&reader->paths, (Text){text, (uint32_t)(colon - text)});
  }
  if (anchor.file == NONE || anchor.line == 0 || *end) {
    refuse(reader, object, "at", "FILE:LINE+BYTES#HASH, in one of the `files`");
    return NONE;
  }
  vec_push(reader->arena, &reader->run->anchors, anchor);
  return reader->run->anchors.count - 1;
}

static void read_totals(Reader *reader, const Json *json, Totals *totals) {
  totals->samples = amount(reader, json, "samples", MAX_AMOUNT);
  for (Expense i = 0; i < EXPENSE_COUNT; i++) totals->expenses[i] = amount(reader, json, expense_name(i), 1);
  totals->outside = amount(reader, json, "outside", 1);
  totals->own = amount(reader, json, "own", 1);
  totals->collector = amount(reader, json, "collector", 1);
  totals->compiler = amount(reader, json, "compiler", 1);
}

static void read_file(Reader *reader, const Json *json) {
  ObservedFile file = {.path = string(reader, json, "path")};
  if (names_intern(reader->arena, &reader->paths, text_of(file.path)) != reader->run->files.count)
    refuse(reader, json, "path", "listed once");
  Text hashes = text_of(string(reader, json, "functions"));
  for (uint32_t at = 0; at + HASH_DIGITS <= hashes.length; at += HASH_DIGITS) {
    char digits[HASH_DIGITS + 1] = {0};
    memcpy(digits, hashes.bytes + at, HASH_DIGITS);
    vec_push(reader->arena, &file.functions, (uint32_t)strtoul(digits, NULL, 16));
  }
  file.idle = (uint32_t)amount(reader, json, "idle", file.functions.count);
  vec_push(reader->arena, &reader->run->files, file);
}

static void read_map(Reader *reader, const Json *json) {
  ObservedMap map = {.parent = NONE, .anchor = json_get(json, "at") ? read_anchor(reader, json) : NONE};
  while (map.origin < ORIGIN_COUNT && !json_get(json, ORIGINS[map.origin])) map.origin++;
  if (map.origin == ORIGIN_COUNT) {
    refuse(reader, json, "maps", "a list of roots and transitions");
    return;
  }
  map.name = json_string(json_get(json, ORIGINS[map.origin]));
  if (json_get(json, "from")) map.parent = map_id(reader, json_get(json, "from"), "from");
  uint32_t depth = map.parent == NONE ? 0 : reader->depths.items[map.parent] + 1;
  if (depth > MAX_MAP_DEPTH) refuse(reader, json, "from", "a map with a shorter history");
  vec_push(reader->arena, &reader->depths, depth);
  vec_push(reader->arena, &reader->run->maps, map);
}

static bool is_word(const Json *value, const char *word) {
  return json_string(value) && strcmp(json_string(value), word) == 0;
}

static void read_spot(Reader *reader, const Json *json) {
  HotSpot spot = {.anchor = read_anchor(reader, json),
                  .is_site = json_get(json, "access") != NULL,
                  .is_store = is_word(json_get(json, "access"), "store"),
                  .executions = amount(reader, json, "runs", MAX_AMOUNT),
                  .is_churning = json_get(json, "churns") != NULL,
                  .map_count = (uint32_t)amount(reader, json, "mapCount", INT32_MAX)};
  while (spot.expense < EXPENSE_COUNT && !is_word(json_get(json, "in"), expense_name(spot.expense)))
    spot.expense++;
  if (spot.expense == EXPENSE_COUNT) refuse(reader, json, "in", "an expense, such as `named-load`");
  for (Period i = 0; i < PERIOD_COUNT; i++) spot.shares[i] = amount(reader, json, PERIODS[i], 1);
  for (CacheState state = CACHE_MONOMORPHIC; state <= CACHE_MEGAMORPHIC; state++) {
    if (is_word(json_get(json, "state"), cache_state_name(state))) spot.state = state;
  }
  JSON_EACH(key, json_get(json, "keys")) {
    for (uint32_t i = 0; i < COUNT_OF(KEYS); i++) spot.keys |= (uint32_t)is_word(key, KEYS[i]) << i;
  }
  JSON_EACH(map, json_get(json, "maps")) vec_push(reader->arena, &spot.maps, map_id(reader, map, "maps"));
  vec_push(reader->arena, &reader->run->spots, spot);
}

static void read_function(Reader *reader, const Json *json) {
  BusyFunction function = {read_anchor(reader, json), string(reader, json, "name"),
                           amount(reader, json, "share", 1), amount(reader, json, "shapes", 1)};
  vec_push(reader->arena, &reader->run->functions, function);
}

static void read_finding(Reader *reader, const Json *json) {
  ObservedFinding finding = {.rule = string(reader, json, "rule"),
                             .file = string(reader, json, "file"),
                             .function = string(reader, json, "function"),
                             .subject = string(reader, json, "subject"),
                             .message = string(reader, json, "message"),
                             .line = (uint32_t)amount(reader, json, "line", INT32_MAX),
                             .share = amount(reader, json, "share", 1)};
  vec_push(reader->arena, &reader->run->findings, finding);
}

static void read_list(Reader *reader, const char *name, void (*read_item)(Reader *, const Json *)) {
  const Json *list = json_get(reader->document.root, name);
  if (!json_is(list, JSON_ARRAY)) refuse(reader, list ? list : reader->document.root, name, "a list");
  JSON_EACH(item, list) {
    if (!reader->error) read_item(reader, item);
  }
}

const char *saved_run_read(Arena *arena, Text text, Observations *run) {
  Reader reader = {.arena = arena, .document = json_parse(arena, text), .run = run};
  if (reader.document.error) return reader.document.error;
  const Json *root = reader.document.root, *version = json_get(root, "shapelintRun");
  if (!json_is(version, JSON_NUMBER)) return "not a saved run; `shapelint measure --save FILE` writes one";
  if (version->number != VERSION) {
    return arena_format(arena, "a saved run of version %g, and this shapelint reads version %d",
                        version->number, VERSION);
  }
  *run = (Observations){.v8_version = string(&reader, root, "v8"),
                        .isolates = (uint32_t)amount(&reader, root, "processes", INT32_MAX),
                        .seconds = amount(&reader, root, "seconds", MAX_AMOUNT)};
  for (Period i = 0; i < PERIOD_COUNT; i++) read_totals(&reader, json_get(root, PERIODS[i]), &run->totals[i]);
  read_list(&reader, "files", read_file);
  read_list(&reader, "maps", read_map);
  read_list(&reader, "spots", read_spot);
  read_list(&reader, "functions", read_function);
  read_list(&reader, "findings", read_finding);
  return reader.error;
}
