#include "observe/log/recording.h"

#include "observe/log/log_lines.h"

// A corrupt size must not fill the page table. An inline cache is megamorphic long before it has this many
// maps.
enum { PAGE_BITS = 10, MAX_CODE_SIZE = 1 << 28, MAX_MAPS_AT_CACHE = 64 };

// A function's bytecode. The flags keep it from moving, but new code may take the address of dead code.
typedef struct {
  uint64_t start, end;
  Script *script;
} Code;

typedef struct {
  uint32_t code, older;
} PageEntry;

typedef struct {
  Recording *out;
  Arena *arena, line_arena;
  Locator *locator;
  const char *const *fields;
  uint64_t line;
  Vec(Script *) scripts;
  Table script_ids, map_ids;
  Vec(Code) code;
  Table pages; // From a page of addresses to the newest entry for it.
  Vec(PageEntry) page_entries;
  Table cache_ids, unseen_changes; // By instruction; the second has a bit for each kind.
} Reader;

static uint64_t number_at(const Reader *reader, size_t field) {
  return strtoull(reader->fields[field], NULL, 0);
}

// script-source,ID,URL,TEXT
static void read_script(Reader *reader) {
  if (!*reader->fields[2] || starts_with(reader->fields[2], "node:")) return;
  Arena *scratch = &reader->line_arena;
  Script *script = locator_find_run(reader->locator, log_text(scratch, reader->fields[2]).bytes,
                                    log_text(scratch, reader->fields[3]));
  table_set(reader->arena, &reader->script_ids, number_at(reader, 1), reader->scripts.count);
  vec_push(reader->arena, &reader->scripts, script);
}

// code-creation,TYPE,KIND,TIME,ADDRESS,SIZE,...
static void read_code(Reader *reader) {
  uint64_t start = number_at(reader, 4), size = number_at(reader, 5);
  if (size == 0 || size > MAX_CODE_SIZE || start > UINT64_MAX - size) return;
  for (uint64_t page = start >> PAGE_BITS; page <= (start + size - 1) >> PAGE_BITS; page++) {
    uint32_t *newest = table_slot(reader->arena, &reader->pages, page);
    vec_push(reader->arena, &reader->page_entries, (PageEntry){reader->code.count, *newest});
    *newest = reader->page_entries.count - 1;
  }
  vec_push(reader->arena, &reader->code, (Code){start, start + size, NULL});
}

static Code *code_at(const Reader *reader, uint64_t address) {
  const PageEntry *entries = reader->page_entries.items;
  for (uint32_t i = table_get(&reader->pages, address >> PAGE_BITS); i < reader->page_entries.count;
       i = entries[i].older) {
    Code *code = &reader->code.items[entries[i].code];
    if (code->start <= address && address < code->end) return code;
  }
  return NULL;
}

// code-source-info,ADDRESS,SCRIPT,...
static void read_code_source(Reader *reader) {
  Code *code = code_at(reader, number_at(reader, 1));
  uint32_t script = table_get(&reader->script_ids, number_at(reader, 2));
  if (code && script != NONE) code->script = reader->scripts.items[script];
}

// What identifies the instruction at the address in a field; 0 if it is in no file.
static uint64_t instruction_at(const Reader *reader, size_t field, size_t line_field, Located *at) {
  uint64_t address = number_at(reader, field);
  uint64_t line = number_at(reader, line_field), column = number_at(reader, line_field + 1);
  const Code *code = code_at(reader, address);
  if (!code || !code->script || line == 0 || line >= NONE || column == 0 || column >= NONE) return 0;
  *at = (Located){code->script, {(uint32_t)line, (uint32_t)column}};
  return table_pair((uint32_t)(code - reader->code.items) + 1, (uint32_t)(address - code->start));
}

static uint32_t new_map(Reader *reader, uint64_t address) {
  table_set(reader->arena, &reader->map_ids, address, reader->out->maps.count);
  vec_push(reader->arena, &reader->out->maps, (SeenMap){.parent = NONE, .key = NONE});
  return reader->out->maps.count - 1;
}

static uint32_t map_at(Reader *reader, size_t field) {
  uint64_t address = number_at(reader, field);
  uint32_t id = table_get(&reader->map_ids, address);
  return id != NONE || address == 0 ? id : new_map(reader, address);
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

// map-details,TIME,ADDRESS,TEXT
static void read_map_details(Reader *reader) {
  uint32_t id = map_at(reader, 2);
  if (id == NONE) return;
  SeenMap *map = &reader->out->maps.items[id];
  const char *details = reader->fields[3], *type = after(details, " - type: ");
  const char *kind = after(details, " - elements kind: ");
  map->is_string = ends_with(arena_copy(&reader->line_arena, type, strcspn(type, "\\")), "STRING_TYPE");
  map->is_dictionary |= strstr(details, " - dictionary_map") != NULL;
  if (!map->representation) map->representation = last_representation(details);
  for (ElementsKind i = 0; starts_with(type, "JS_ARRAY_TYPE") && i <= DICTIONARY_ELEMENTS; i++) {
    if (!text_is((Text){kind, (uint32_t)strcspn(kind, "\\")}, elements_kind_name(i))) continue;
    map->is_array = true;
    map->elements = i;
  }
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
  if (strcmp(reason, "TransitionToPrototype") != 0) return;
  reader->out->last_swap = reader->line;
  note_change(reader, CHANGE_OF_PROTOTYPE);
}

static void note_miss(Reader *reader, SeenCache *cache, uint32_t map) {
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

// LoadIC,ADDRESS,TIME,LINE,COLUMN,OLD STATE,NEW STATE,MAP,KEY,...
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
    new_map(reader, number_at(reader, 2));
  } else if (strcmp(event, "map-details") == 0) {
    read_map_details(reader);
  } else if (strcmp(event, "code-creation") == 0) {
    read_code(reader);
  } else if (strcmp(event, "code-source-info") == 0) {
    read_code_source(reader);
  } else if (strcmp(event, "script-source") == 0) {
    read_script(reader);
  } else if (strcmp(event, "v8-version") == 0) {
    reader->out->v8_version =
        arena_format(reader->arena, "%u.%u", (unsigned)number_at(reader, 1), (unsigned)number_at(reader, 2));
  }
}

Recording recording_read(FILE *log, Locator *locator) {
  Recording recording = {0};
  Arena buffer_arena = {0};
  LogLines lines = {.file = log, .buffer = {.arena = &buffer_arena}};
  Reader reader = {.out = &recording, .arena = &recording.arena, .locator = locator, .fields = lines.fields};
  while (log_next_line(&lines)) {
    reader.line++;
    read_line(&reader);
    arena_reset(&reader.line_arena);
  }
  arena_free(&reader.line_arena);
  arena_free(&buffer_arena);
  return recording;
}
