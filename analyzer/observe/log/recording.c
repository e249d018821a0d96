#include "observe/log/recording.h"

#include "base/hash.h"
#include "observe/log/code_map.h"

// An inline cache is megamorphic long before it has this many maps.
enum { MAX_MAPS_AT_CACHE = 64 };

typedef struct {
  Recording *out;
  Arena *arena, line_arena;
  CodeMap code;
  const char *const *fields;
  uint64_t line;
  Table map_ids;
  Table count_ids;                 // By script and offset.
  Table cache_ids, unseen_changes; // By instruction; the second has a bit for each kind.
} Reader;

static uint64_t number_at(const Reader *reader, size_t field) {
  return strtoull(reader->fields[field], NULL, 0);
}

typedef struct {
  uint32_t start, end;
  double count;
} CountedRange;

static int outermost_first(const void *left, const void *right) {
  const CountedRange *a = left, *b = right;
  if (a->start != b->start) return COMPARE(a->start, b->start);
  return a->end != b->end ? COMPARE(b->end, a->end) : COMPARE(a->count, b->count);
}

static void add_count_step(Reader *reader, uint32_t script, uint32_t offset, double change) {
  uint32_t *id = table_slot(reader->arena, &reader->count_ids, table_pair(script, offset));
  if (*id == NONE) {
    *id = reader->out->counts.count;
    vec_push(reader->arena, &reader->out->counts,
             (CountStep){code_map_script(&reader->code, script), offset, 0});
  }
  reader->out->counts.items[*id].change += change;
}

// The preloaded script logs V8's block coverage as the text of a script: `//SCRIPT START END COUNT START...`
static void read_counts(Reader *reader) {
  char *at;
  uint32_t script = (uint32_t)strtoul(reader->fields[3] + strspn(reader->fields[3], "/"), &at, 10);
  reader->out->last_count = reader->line;
  if (!code_map_script(&reader->code, script)) return;
  Vec(CountedRange) ranges = {0}, open = {0};
  while (at[0] == ' ' && at[1] >= '0' && at[1] <= '9') {
    CountedRange range = {.start = (uint32_t)strtoul(at, &at, 10)};
    range.end = (uint32_t)strtoul(at, &at, 10);
    range.count = (double)strtoull(at, &at, 10);
    vec_push(&reader->line_arena, &ranges, range);
  }
  vec_sort(&ranges, outermost_first);
  for (uint32_t i = 0; i < ranges.count; i++) {
    CountedRange range = ranges.items[i];
    while (open.count && vec_last(&open)->end <= range.start) open.count--;
    double change = range.count - (open.count ? vec_last(&open)->count : 0);
    add_count_step(reader, script, range.start, change);
    add_count_step(reader, script, range.end, -change);
    vec_push(&reader->line_arena, &open, range);
  }
}

// What identifies the instruction at the address in a field; 0 if it is in no file.
static uint64_t instruction_at(const Reader *reader, size_t field, size_t line_field, Located *at) {
  uint64_t address = number_at(reader, field);
  uint64_t line = number_at(reader, line_field), column = number_at(reader, line_field + 1);
  uint32_t id = code_map_find(&reader->code, address);
  const Code *code = id == NONE ? NULL : &reader->code.code.items[id];
  Script *script =
      code && code->function != NONE ? reader->code.functions.items[code->function].script : NULL;
  if (!script || line == 0 || line >= NONE || column == 0 || column >= NONE) return 0;
  *at = (Located){script, {(uint32_t)line, (uint32_t)column}};
  return table_pair(id + 1, (uint32_t)(address - code->start));
}

static uint32_t new_map(Reader *reader, uint64_t address) {
  table_set(reader->arena, &reader->map_ids, address, reader->out->maps.count);
  vec_push(reader->arena, &reader->out->maps,
           (SeenMap){.parent = NONE, .key = NONE, .origin = ORIGIN_CREATED, .source = NONE, .name = NONE});
  return reader->out->maps.count - 1;
}

static uint32_t map_at(Reader *reader, size_t field) {
  uint64_t address = number_at(reader, field);
  uint32_t id = table_get(&reader->map_ids, address);
  return id != NONE || address == 0 ? id : new_map(reader, address);
}

// map-create,TIME,ADDRESS. V8 lists the maps that it starts with in any order, so one may be known already.
static void read_map_creation(Reader *reader) {
  uint32_t id = table_get(&reader->map_ids, number_at(reader, 2));
  if (id == NONE || reader->out->maps.items[id].is_announced) id = new_map(reader, number_at(reader, 2));
  reader->out->maps.items[id].is_announced = true;
}

static const char *after(const char *text, const char *marker) {
  const char *found = strstr(text, marker);
  return found ? found + strlen(marker) : "";
}

static char last_representation(const char *details) {
  const char *last = NULL;
  for (const char *at = details; (at = strstr(at, "\\n  [")); at++) last = at;
  const char *field = last ? after(last, "data field ") : "";
  field += strspn(field, "0123456789");
  return *field == ':' ? field[1] : '\0';
}

static uint32_t word_at(Reader *reader, const char *text) {
  return names_intern(reader->arena, &reader->out->keys, (Text){text, (uint32_t)strcspn(text, " >\\")});
}

static const char *primitive_name(Text type, bool is_string) {
  if (is_string) return "string";
  if (text_is(type, "HEAP_NUMBER_TYPE")) return "number";
  if (text_is(type, "ODDBALL_TYPE")) return "boolean";
  return text_is(type, "SYMBOL_TYPE") ? "symbol" : text_is(type, "BIGINT_TYPE") ? "bigint" : NULL;
}

// No event tells how the maps that V8 starts with were made. A later map's event replaces this.
static void read_origin(Reader *reader, uint32_t id, const char *details, Text type) {
  uint64_t back_pointer = strtoull(after(details, " - back pointer: "), NULL, 16);
  bool is_root = !starts_with(after(after(details, " - back pointer: "), " "), "<Map");
  uint32_t source = is_root ? NONE : table_get(&reader->map_ids, back_pointer);
  if (!is_root && source == NONE) source = new_map(reader, back_pointer);
  SeenMap *map = &reader->out->maps.items[id];
  const char *primitive = primitive_name(type, map->is_string);
  const char *constructor = after(after(details, " - constructor: "), "<JSFunction ");
  if (primitive || map->is_array) {
    map->origin = primitive ? ORIGIN_PRIMITIVE : ORIGIN_ARRAY;
    map->name = word_at(reader, primitive ? primitive : elements_kind_name(map->elements));
  } else if (!text_is(type, "JS_OBJECT_TYPE") || !starts_with(constructor, "Object ")) {
    map->origin = ORIGIN_BUILTIN;
    map->name = word_at(reader, text_is(type, "JS_FUNCTION_TYPE") ? "Function" : constructor);
  } else if (map->is_dictionary || is_root) {
    map->origin = map->is_dictionary ? ORIGIN_NORMALISED : ORIGIN_LITERAL;
  } else {
    map->origin = ORIGIN_ADDED;
    map->source = source;
    // Maps share descriptors, of which this one owns the first few.
    unsigned long owned = strtoul(after(after(details, " - instance descriptors"), "#"), NULL, 10);
    const char *last = after(details, arena_format(&reader->line_arena, "\\n  [%lu]: ", owned - 1));
    map->name = word_at(reader, after(last, "#"));
  }
}

// map-details,TIME,ADDRESS,TEXT
static void read_map_details(Reader *reader) {
  uint32_t id = map_at(reader, 2);
  if (id == NONE || !*reader->fields[3]) return;
  SeenMap *map = &reader->out->maps.items[id];
  const char *details = reader->fields[3], *type = after(details, " - type: ");
  const char *kind = after(details, " - elements kind: ");
  map->is_string = ends_with(arena_copy(&reader->line_arena, type, strcspn(type, "\\")), "STRING_TYPE");
  map->is_dictionary |= strstr(details, " - dictionary_map") != NULL;
  map->is_locked |= strstr(details, " - non-extensible") != NULL;
  if (!map->representation) map->representation = last_representation(details);
  for (ElementsKind i = 0; starts_with(type, "JS_ARRAY_TYPE") && i <= DICTIONARY_ELEMENTS; i++) {
    if (!text_is((Text){kind, (uint32_t)strcspn(kind, "\\")}, elements_kind_name(i))) continue;
    map->is_array = true;
    map->elements = i;
  }
  read_origin(reader, id, details, (Text){type, (uint32_t)strcspn(type, "\\")});
}

static const char symbol_opening[] = "symbol(\"";

// V8 writes a private name as `symbol("#x" hash 1f)`, and a private method as its class's brand.
static uint32_t key_of(Reader *reader, const char *field) {
  Text key = log_text(&reader->line_arena, field);
  if (starts_with(key.bytes, symbol_opening)) {
    key.bytes += strlen(symbol_opening);
    key.length = (uint32_t)strcspn(key.bytes, "\"");
  }
  return names_intern(reader->arena, &reader->out->keys, key);
}

static void note_change(Reader *reader, ChangeKind kind) {
  SeenChange change = {.kind = kind};
  uint64_t instruction = instruction_at(reader, 5, 6, &change.at);
  uint32_t *unseen = instruction ? table_slot(reader->arena, &reader->unseen_changes, instruction) : NULL;
  if (!unseen || !(*unseen >> kind & 1)) return;
  *unseen &= ~(1U << kind);
  vec_push(reader->arena, &reader->out->changes, change);
}

static MapOrigin origin_of(const char *event, const char *reason, const char *name) {
  if (strcmp(event, "InitialMap") == 0) return *reason ? ORIGIN_BUILTIN : ORIGIN_CLASS;
  if (strcmp(event, "SlowToFast") == 0 || ends_with(reason, "AsPrototype")) return ORIGIN_BUILTIN;
  if (strcmp(reason, "DeletingProperty") == 0) return ORIGIN_DELETED;
  if (starts_with(event, "Normalize")) return ORIGIN_NORMALISED;
  if (strcmp(reason, "MapCreate") == 0) return ORIGIN_LITERAL;
  if (ends_with(reason, "Prototype") || strcmp(reason, "prototype") == 0) return ORIGIN_SWAPPED;
  if (ends_with(reason, "PreventExtensions") || strstr(name, "frozen_symbol") ||
      strstr(name, "sealed_symbol") || strstr(name, "nonextensible_symbol"))
    return ORIGIN_LOCKED;
  return *name ? ORIGIN_ADDED : ORIGIN_CREATED;
}

static void note_origin(Reader *reader, uint32_t from, uint32_t to) {
  const char *name = reader->fields[9];
  SeenMap *map = &reader->out->maps.items[to];
  Located at = {0};
  instruction_at(reader, 5, 6, &at);
  // Dictionaries share a map. If several places make them, the log cannot tell which made a given one.
  if (map->is_dictionary && map->has_event) {
    if (!at.script || (at.script == map->at.script && at.position.line == map->at.position.line)) return;
    map->origin = ORIGIN_NORMALISED;
    map->at = (Located){0};
    map->source = NONE;
    return;
  }
  map->origin = origin_of(reader->fields[1], reader->fields[8], name);
  // The symbols that mark a freeze or a seal have no name in the log.
  bool is_from_array = from != NONE && reader->out->maps.items[from].is_array;
  if (is_from_array && starts_with(name, "symbol(hash")) map->origin = ORIGIN_LOCKED;
  map->is_locked |= map->origin == ORIGIN_LOCKED;
  map->has_event = true;
  map->at = at;
  map->source = map->origin >= ORIGIN_ADDED ? from : NONE;
  map->is_symbol = starts_with(name, "symbol(");
  map->name = *name && map->origin != ORIGIN_LOCKED ? key_of(reader, name) : NONE;
}

// map,EVENT,TIME,FROM,TO,ADDRESS,LINE,COLUMN,REASON,NAME
static void read_map_event(Reader *reader) {
  const char *event = reader->fields[1], *reason = reader->fields[8], *name = reader->fields[9];
  uint32_t from = map_at(reader, 3), to = map_at(reader, 4);
  SeenMap *maps = reader->out->maps.items;
  if (strcmp(event, "Deprecate") == 0 && from != NONE) {
    maps[from].is_deprecated = true;
    note_change(reader, CHANGE_DEPRECATION);
  } else if (starts_with(event, "Normalize") && to != NONE) {
    maps[to].is_dictionary = true;
    note_change(reader, CHANGE_TO_DICTIONARY);
  } else if (from != NONE && to != NONE && to != from && strcmp(event, "SlowToFast") != 0) {
    maps[to].parent = from;
    maps[to].is_dictionary |= maps[from].is_dictionary;
    maps[to].key = *name ? key_of(reader, name) : NONE;
    if (*name) table_set(reader->arena, &reader->out->added_keys, maps[to].key, 0);
  }
  if (to != NONE && to != from) note_origin(reader, from, to);
  if (strcmp(reason, "TransitionToPrototype") != 0) return;
  reader->out->last_swap = reader->line;
  note_change(reader, CHANGE_OF_PROTOTYPE);
}

static void note_key(Reader *reader, SeenCache *cache) {
  const char *key = reader->fields[8];
  char *end;
  double index = strtod(key, &end);
  if (!*key) {
    cache->keys |= KEYS_OBJECT;
  } else if (!*end && (*key == '-' || (*key >= '0' && *key <= '9'))) {
    cache->keys |= index < 0 || strchr(key, '.') ? KEYS_NEGATIVE : KEYS_INDEX;
  } else {
    uint64_t hash = hash_string(key);
    cache->keys |= cache->keys & KEYS_NAME && hash != cache->last_name ? KEYS_SEVERAL_NAMES : KEYS_NAME;
    cache->last_name = hash;
  }
}

static void note_miss(Reader *reader, SeenCache *cache, uint32_t map) {
  if (map > cache->newest_map) {
    cache->newest_map = map;
    cache->new_maps++;
  }
  for (uint32_t i = 0; i < cache->maps.count; i++) {
    if (cache->maps.items[i] != map) continue;
    cache->missed_again |= reader->fields[5][0] != '0'; // Each closure may start a cache afresh.
    return;
  }
  if (cache->maps.count == MAX_MAPS_AT_CACHE) return;
  vec_push(reader->arena, &cache->maps, map);
  uint32_t live = 0;
  bool has_string = false;
  for (uint32_t i = 0; i < cache->maps.count; i++) {
    const SeenMap *seen = &reader->out->maps.items[cache->maps.items[i]];
    has_string |= seen->is_string;
    live += !seen->is_string && !seen->is_deprecated;
  }
  if (live + has_string > cache->most_maps) cache->most_maps = live + has_string;
}

static CacheState state_of(char letter) {
  if (letter == 'N' || letter == 'G') return CACHE_MEGAMORPHIC;
  return letter == 'P' ? CACHE_POLYMORPHIC : CACHE_MONOMORPHIC;
}

CacheState seen_state(const SeenCache *cache) {
  CacheState by_count = cache_state(DEFAULT_TARGET, cache->most_maps ? cache->most_maps : 1);
  return by_count < cache->state ? by_count : cache->state;
}

// LoadIC,ADDRESS,TIME,LINE,COLUMN,OLD STATE,NEW STATE,MAP,KEY,MODIFIER,...
static void read_cache(Reader *reader, bool is_keyed, bool is_store) {
  Located at;
  uint64_t instruction = instruction_at(reader, 1, 3, &at);
  if (!instruction) return;
  uint32_t *id = table_slot(reader->arena, &reader->cache_ids, instruction);
  if (*id == NONE) {
    *id = reader->out->caches.count;
    bool has_key = !is_keyed || starts_with(reader->fields[8], symbol_opening);
    SeenCache cache = {at, has_key ? key_of(reader, reader->fields[8]) : NONE, is_store, is_keyed,
                       .first_event = reader->line};
    vec_push(reader->arena, &reader->out->caches, cache);
  }
  SeenCache *cache = &reader->out->caches.items[*id];
  CacheState state = state_of(reader->fields[6][0]);
  if (state > cache->state) cache->state = state;
  cache->last_event = reader->line;
  cache->is_past_end |= strstr(reader->fields[9], "OOB") != NULL;
  if (is_keyed) note_key(reader, cache);
  uint32_t map = map_at(reader, 7);
  if (map != NONE) note_miss(reader, cache, map);
}

static void read_line(Reader *reader) {
  const char *event = reader->fields[0],
             *access = starts_with(event, "Keyed") ? event + strlen("Keyed") : event;
  if (strcmp(access, "LoadIC") == 0 || strcmp(access, "StoreIC") == 0) {
    read_cache(reader, access != event, *access == 'S');
  } else if (strcmp(event, "map") == 0) {
    read_map_event(reader);
  } else if (strcmp(event, "map-create") == 0) {
    read_map_creation(reader);
  } else if (strcmp(event, "map-details") == 0) {
    read_map_details(reader);
  } else if (strcmp(event, "script-source") == 0 && strcmp(reader->fields[2], "shapelint:counts") == 0) {
    read_counts(reader);
  } else {
    code_map_read(&reader->code, reader->fields);
  }
}

Recording recording_read(LogSource log, Locator *locator) {
  Recording recording = {0};
  Arena buffer_arena = {0};
  LogLines lines = {.source = log, .buffer = {.arena = &buffer_arena}};
  Reader reader = {.out = &recording,
                   .arena = &recording.arena,
                   .code = {&recording.arena, locator},
                   .fields = lines.fields};
  while (log_next_line(&lines)) {
    reader.line++;
    read_line(&reader);
    arena_reset(&reader.line_arena);
  }
  recording.v8_version = reader.code.v8_version;
  arena_free(&reader.line_arena);
  arena_free(&buffer_arena);
  return recording;
}
