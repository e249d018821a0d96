#include "observe/profile/cpuprofile.h"

#include <math.h>

#include "base/table.h"
#include "project/settings/json.h"

// Far more than any real count or number of microseconds, and small enough to add up.
static const double MAX_AMOUNT = 1e15;

// A long gap between samples is a machine that was busy with something else.
static const double MAX_GAP_LENGTH = 3; // Times the mean.

typedef struct {
  Arena *arena, scratch;
  ProfileNodes *nodes; // `share` holds hits, or microseconds, until they are all added up.
  Table ids;
  Vec(bool) is_busy;
} Reader;

// NONE unless it is a whole number from 0 up.
static uint32_t whole_number(const Json *value) {
  bool fits = json_is(value, JSON_NUMBER) && value->number >= 0 && value->number < INT32_MAX;
  return fits && value->number == (uint32_t)value->number ? (uint32_t)value->number : NONE;
}

// The clock of a sampler can step back.
static double amount(const Json *value) {
  return json_is(value, JSON_NUMBER) && value->number > 0 && value->number < MAX_AMOUNT ? value->number : 0;
}

static const char *read_node(Reader *reader, const Json *json) {
  const Json *frame = json_get(json, "callFrame");
  const char *name = json_string(json_get(frame, "functionName")), *url = json_string(json_get(frame, "url"));
  uint32_t id = whole_number(json_get(json, "id"));
  if (id == NONE || !name) {
    return arena_format(reader->arena,
                        "entry %u of `nodes` lacks an `id` or a `callFrame` with a `functionName`",
                        reader->nodes->count + 1);
  }
  if (table_get(&reader->ids, id) != NONE) return arena_format(reader->arena, "two nodes have the id %u", id);
  table_set(&reader->scratch, &reader->ids, id, reader->nodes->count);
  vec_push(&reader->scratch, &reader->is_busy, strcmp(name, "(idle)") != 0 && strcmp(name, "(program)") != 0);

  ProfileNode node = {
      .url = arena_string(reader->arena, url ? url : ""),
      .parent = NONE,
  };
  node.share = node.samples = amount(json_get(json, "hitCount"));
  uint32_t line = whole_number(json_get(frame, "lineNumber")),
           column = whole_number(json_get(frame, "columnNumber"));
  if (column == NONE) column = 0;
  if (line != NONE && (line || column || *name)) node.start = (Position){line + 1, column + 1};
  JSON_EACH(entry, json_get(json, "positionTicks")) {
    LineTicks ticks = {whole_number(json_get(entry, "line")), amount(json_get(entry, "ticks"))};
    if (ticks.line != NONE && ticks.ticks > 0) vec_push(reader->arena, &node.lines, ticks);
  }
  vec_push(reader->arena, reader->nodes, node);
  return NULL;
}

// Node lists each node's children, and a trace's profile its parent.
static void link_nodes(Reader *reader, const Json *nodes) {
  uint32_t index = 0;
  JSON_EACH(node, nodes) {
    uint32_t parent = table_get(&reader->ids, whole_number(json_get(node, "parent")));
    if (parent != NONE) reader->nodes->items[index].parent = parent;
    JSON_EACH(child, json_get(node, "children")) {
      uint32_t id = table_get(&reader->ids, whole_number(child));
      if (id != NONE) reader->nodes->items[id].parent = index;
    }
    index++;
  }
}

static double mean_of(const Json *list) {
  double sum = 0, count = 0;
  JSON_EACH(item, list) {
    sum += amount(item);
    count++;
  }
  return count > 0 ? sum / count : 0;
}

static const char *read_samples(Reader *reader, const Json *samples, const Json *deltas) {
  for (uint32_t i = 0; i < reader->nodes->count; i++)
    reader->nodes->items[i].share = reader->nodes->items[i].samples = 0;
  const Json *delta = json_first(deltas);
  double longest = MAX_GAP_LENGTH * mean_of(deltas);
  uint32_t count = 0;
  JSON_EACH(sample, samples) {
    uint32_t node = table_get(&reader->ids, whole_number(sample));
    count++;
    if (node == NONE)
      return arena_format(reader->arena, "entry %u of `samples` is not the id of a node", count);
    if (json_first(deltas) && !delta) return "`timeDeltas` is shorter than `samples`";
    reader->nodes->items[node].share += delta ? fmin(amount(delta), longest) : 1;
    reader->nodes->items[node].samples++;
    if (delta) delta = delta->next;
  }
  return NULL;
}

static const char *take_shares(Reader *reader) {
  ProfileNode *nodes = reader->nodes->items;
  double total = 0;
  for (uint32_t i = 0; i < reader->nodes->count; i++) {
    if (!reader->is_busy.items[i]) nodes[i].share = nodes[i].samples = 0;
    total += nodes[i].share;
  }
  if (total == 0) return "it holds no sample of running code";
  for (uint32_t i = 0; i < reader->nodes->count; i++) nodes[i].share /= total;
  return NULL;
}

static const char *read_profile(Reader *reader, const Json *root) {
  if (json_get(root, "profile")) root = json_get(root, "profile"); // The inspector's whole answer.
  const Json *nodes = json_get(root, "nodes"), *samples = json_get(root, "samples");
  if (json_get(root, "snapshot") || json_get(root, "head") || json_get(root, "traceEvents") ||
      !json_is(nodes, JSON_ARRAY))
    return "not a CPU profile; `node --cpu-prof` writes one";
  JSON_EACH(node, nodes) {
    const char *error = read_node(reader, node);
    if (error) return error;
  }
  link_nodes(reader, nodes);
  const char *error =
      json_first(samples) ? read_samples(reader, samples, json_get(root, "timeDeltas")) : NULL;
  return error ? error : take_shares(reader);
}

const char *cpuprofile_parse(Arena *arena, Text text, ProfileNodes *nodes) {
  Reader reader = {.arena = arena, .nodes = nodes};
  JsonDocument document = json_parse(&reader.scratch, text);
  const char *error =
      document.error ? arena_string(arena, document.error) : read_profile(&reader, document.root);
  arena_free(&reader.scratch);
  return error;
}
