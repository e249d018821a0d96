#include "observe/sourcemap/source_map.h"

#include "observe/sourcemap/url.h"
#include "project/files/source.h"
#include "project/settings/json.h"

enum { GENERATED_COLUMN, SOURCE, LINE, COLUMN, NAME, FIELD_COUNT };
// A Base64 VLQ digit has five bits and a continuation bit, so seven digits hold any 32-bit value.
enum { MAX_COORDINATE = 1 << 30, MAX_DIGITS = 7, CONTINUES = 32 };

// A plain map, or one section of an index map.
typedef struct {
  Arena *arena;
  SourceMap *map;
  Position start;
  uint32_t first_source;
  uint32_t line; // From 0.
  int64_t fields[FIELD_COUNT];
} Section;

static bool read_number(const char **text, int64_t *number) {
  uint64_t bits = 0;
  for (int i = 0; i < MAX_DIGITS; i++) {
    int digit = base64_digit(**text);
    if (digit < 0) return false;
    ++*text;
    bits |= (uint64_t)(digit % CONTINUES) << (5 * i);
    *number = bits & 1 ? -(int64_t)(bits >> 1) : (int64_t)(bits >> 1);
    if (digit < CONTINUES) return true;
  }
  return false;
}

static const char *read_segment(Section *section, const char **text) {
  int count = 0;
  for (int64_t delta; **text && **text != ',' && **text != ';'; count++) {
    if (count == FIELD_COUNT) return "has more than 5 fields";
    if (!read_number(text, &delta)) return "is not Base64 VLQ";
    section->fields[count] += delta;
    if (section->fields[count] < 0 || section->fields[count] > MAX_COORDINATE)
      return "has a position out of range";
  }
  if (count == 2 || count == 3) return "has neither 1, 4 nor 5 fields";
  const int64_t *fields = section->fields;
  Mapping mapping = {
      .generated = {section->start.line + section->line,
                    (section->line ? 1 : section->start.column) + (uint32_t)fields[GENERATED_COLUMN]},
      .original = {(uint32_t)fields[LINE] + 1, (uint32_t)fields[COLUMN] + 1},
      .source = count == 1 ? NONE : section->first_source + (uint32_t)fields[SOURCE]};
  if (count > 1 && mapping.source >= section->map->sources.count) return "names a source that is not listed";
  vec_push(section->arena, &section->map->mappings, mapping);
  return NULL;
}

static const char *read_mappings(Section *section, const char *text) {
  while (*text) {
    if (*text == ';') {
      section->line++;
      section->fields[GENERATED_COLUMN] = 0;
    }
    if (*text == ';' || *text == ',') {
      text++;
      continue;
    }
    const char *fault = read_segment(section, &text);
    if (fault)
      return arena_format(section->arena, "a segment of `mappings` for line %u %s", section->line + 1, fault);
  }
  return NULL;
}

static const char *read_plain(Arena *arena, const Json *json, Position start, SourceMap *map) {
  const Json *sources = json_get(json, "sources");
  const char *mappings = json_string(json_get(json, "mappings")),
             *root = json_string(json_get(json, "sourceRoot"));
  if (!mappings || !json_is(sources, JSON_ARRAY)) return "not a source map: it lacks `mappings` or `sources`";
  Section section = {.arena = arena, .map = map, .start = start, .first_source = map->sources.count};
  if (!root) root = "";
  JSON_EACH(source, sources) {
    const char *separator = *root && !ends_with(root, "/") ? "/" : "";
    vec_push(arena, &map->sources,
             source->string ? arena_format(arena, "%s%s%s", root, separator, source->string) : "");
  }
  return read_mappings(&section, mappings);
}

static uint32_t offset_part(const Json *section, const char *name) {
  const Json *value = json_get(json_get(section, "offset"), name);
  return json_is(value, JSON_NUMBER) && value->number >= 0 && value->number <= MAX_COORDINATE
             ? (uint32_t)value->number + 1
             : 0;
}

static const char *read_sections(Arena *arena, const Json *sections, SourceMap *map) {
  JSON_EACH(section, sections) {
    Position start = {offset_part(section, "line"), offset_part(section, "column")};
    if (!start.line || !start.column) return "a section lacks a valid `offset`";
    const char *error = read_plain(arena, json_get(section, "map"), start, map);
    if (error) return error;
  }
  return NULL;
}

static int compare_positions(Position left, Position right) {
  return left.line != right.line ? COMPARE(left.line, right.line) : COMPARE(left.column, right.column);
}

static int compare_mappings(const void *left, const void *right) {
  const Mapping *a = left, *b = right;
  int order = compare_positions(a->generated, b->generated);
  if (order == 0) order = COMPARE(b->source, a->source);
  return order ? order : compare_positions(a->original, b->original);
}

// A map that is served over HTTP may start with a line that keeps it from running as a script.
static Text without_guard(Text text) {
  text = text_without_bom(text);
  if (text.length < 3 || memcmp(text.bytes, ")]}", 3) != 0) return text;
  while (text.length && *text.bytes != '\n') text = (Text){text.bytes + 1, text.length - 1};
  return text;
}

const char *source_map_parse(Arena *arena, Text text, SourceMap *map) {
  Arena scratch = {0};
  JsonDocument document = json_parse(&scratch, without_guard(text));
  const Json *version = json_get(document.root, "version"), *sections = json_get(document.root, "sections");
  const char *error;
  *map = (SourceMap){0};
  if (document.error) {
    error = arena_string(arena, document.error);
  } else if (json_is(version, JSON_NUMBER) && version->number != 3) {
    error = arena_format(arena, "source maps of version %g are not supported, only 3", version->number);
  } else {
    error = sections ? read_sections(arena, sections, map)
                     : read_plain(arena, document.root, (Position){1, 1}, map);
  }
  arena_free(&scratch);
  if (error) *map = (SourceMap){0};
  vec_sort(&map->mappings, compare_mappings);
  return error;
}

const Mapping *source_map_find(const SourceMap *map, Position generated) {
  const Mapping *mappings = map->mappings.items;
  uint32_t low = 0, high = map->mappings.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (compare_positions(mappings[middle].generated, generated) <= 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (low > 0 && mappings[low - 1].generated.line == generated.line) return &mappings[low - 1];
  return low < map->mappings.count && mappings[low].generated.line == generated.line ? &mappings[low] : NULL;
}
