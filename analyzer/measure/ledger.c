// Enters caches, maps and counts.
#include "measure/ledger.h"

#include <ctype.h>

#include "base/hash.h"

static void add_code_name(Measurer *measurer, const Facts *facts, uint32_t key) {
  if (key != NONE) names_intern(measurer->arena, &measurer->code_names, text_of(facts_key_text(facts, key)));
}

Measurer *measurer_new(const Analysis *analysis, Locator *locator) {
  Arena *arena = locator->arena;
  Measurer *measurer = ARENA_NEW(arena, Measurer);
  *measurer = (Measurer){arena, analysis, locator, access_index_build(arena, analysis),
                         .has_run = ARENA_ARRAY(arena, bool, analysis->files.count)};
  for (uint32_t group = 0; group < analysis->facts.count; group++) {
    const Facts *facts = analysis->facts.items[group];
    for (uint32_t i = 0; i < facts->sites.count; i++)
      add_code_name(measurer, facts, facts->sites.items[i].key);
    for (const Step *step = facts->steps.items; step < facts->steps.items + facts->steps.count; step++) {
      bool is_parsed = facts->steps.items[step->creation].kind == STEP_PARSE;
      if ((step->kind == STEP_LITERAL_KEY && !is_parsed) || step->kind == STEP_CLASS_FIELD)
        add_code_name(measurer, facts, step->key);
    }
  }
  return measurer;
}

uint32_t page_of(Measurer *measurer, Script *script) {
  Arena *arena = measurer->arena;
  uint32_t *id = table_slot(arena, &measurer->page_ids, (uintptr_t)script);
  if (*id != NONE) return *id;
  *id = measurer->pages.count;
  Page page = {script, .lines = line_index_build_ecmascript(arena, script->run_text)};
  for (uint32_t i = 0, units = 0, byte = 0; i < page.lines.starts.count; i++) {
    units += utf16_length((Text){script->run_text.bytes + byte, page.lines.starts.items[i] - byte});
    byte = page.lines.starts.items[i];
    vec_push(arena, &page.starts, units);
  }
  vec_push(arena, &measurer->pages, page);
  return measurer->pages.count - 1;
}

uint32_t page_offset(const Page *page, Position position) {
  uint32_t line = position.line <= page->starts.count ? position.line : page->starts.count;
  return page->starts.items[line - 1] + position.column - 1;
}

static Position page_position(const Page *page, uint32_t offset) {
  uint32_t low = 0, high = page->starts.count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(page->starts.items[middle] <= offset ? &low : &high) = middle;
  }
  return (Position){low + 1, offset > page->starts.items[low] ? offset - page->starts.items[low] + 1 : 1};
}

// Where a script and its source are both analysed, the source is what a person edits.
static Place place_of(Measurer *measurer, Located at) {
  Place places[MAX_MAP_CHAIN];
  for (uint32_t i = places_of(&measurer->accesses, measurer->locator, at, places); i-- > 0;) {
    if (measurer->analysis->files.items[places[i].file].is_reported) return places[i];
  }
  return NOWHERE;
}

Place page_place(Measurer *measurer, uint32_t page, uint32_t offset) {
  const Page *in = &measurer->pages.items[page];
  return place_of(measurer, (Located){in->script, page_position(in, offset)});
}

uint32_t page_places(Measurer *measurer, uint32_t page, uint32_t offset, Place places[MAX_MAP_CHAIN]) {
  const Page *in = &measurer->pages.items[page];
  return places_of(&measurer->accesses, measurer->locator, (Located){in->script, page_position(in, offset)},
                   places);
}

uint32_t operation_at(Measurer *measurer, uint32_t page, uint32_t offset, Expense expense) {
  uint32_t *id =
      table_slot(measurer->arena, &measurer->operation_ids, hash_mix(table_pair(page, offset), expense));
  if (*id == NONE) {
    *id = measurer->operations.count;
    vec_push(measurer->arena, &measurer->operations,
             (RunOperation){page, {offset, offset}, expense, .executions = -1});
    vec_push(measurer->arena, &measurer->pages.items[page].operations, *id);
  }
  return *id;
}

static int compare_counts(const void *left, const void *right) {
  const Count *a = left, *b = right;
  return a->offset != b->offset ? COMPARE(a->offset, b->offset) : COMPARE(a->count, b->count);
}

static double count_at(Page *page, uint32_t offset) {
  if (!page->is_summed) {
    vec_sort(&page->counts, compare_counts);
    for (uint32_t i = 1; i < page->counts.count; i++)
      page->counts.items[i].count += page->counts.items[i - 1].count;
    page->is_summed = true;
  }
  uint32_t low = 0, high = page->counts.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (page->counts.items[middle].offset <= offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low > 0 && page->counts.items[low - 1].count > 0 ? page->counts.items[low - 1].count : 0;
}

double operation_executions(Measurer *measurer, uint32_t id) {
  RunOperation *operation = &measurer->operations.items[id];
  Page *page = &measurer->pages.items[operation->page];
  if (!page->counts.count) return 1;
  if (operation->executions < 0) operation->executions = count_at(page, operation->span.start);
  return operation->executions;
}

// The maps of one isolate, as they are entered.
typedef struct {
  Measurer *measurer;
  const Recording *recording;
  Arena *scratch;
  Table ids;     // By the recording's map.
  Table doubles; // How many maps so far have had one description.
} Entering;

// A computed key is the program's data, unless its code has the name too.
static bool is_code(const Measurer *measurer, const SeenMap *map, Text name, Place place) {
  if (map->origin != ORIGIN_ADDED || map->is_symbol || names_find(&measurer->code_names, name) != NONE)
    return true;
  if (place.file == NONE) return false;
  Text source = measurer->analysis->files.items[place.file].text;
  uint32_t left = source.length - place.span.start;
  Text near = {source.bytes + place.span.start, left < MAX_LITERAL_LENGTH ? left : MAX_LITERAL_LENGTH};
  Arena scratch = {0};
  bool is_found = text_find(near, text_of(arena_format(&scratch, " %s:", name.bytes))) != NONE;
  arena_free(&scratch);
  return is_found;
}

// Isolates that run the same code make the same maps, which are entered once.
static uint32_t enter_map(Entering *entering, uint32_t id, uint32_t depth) {
  uint32_t known = table_get(&entering->ids, id);
  if (known != NONE) return known;
  Measurer *measurer = entering->measurer;
  const SeenMap *seen = &entering->recording->maps.items[id];
  LedgerMap map = {seen->origin, NONE, NULL, place_of(measurer, seen->at)};
  if (seen->source != NONE && depth < MAX_MAP_HISTORY)
    map.parent = enter_map(entering, seen->source, depth + 1);
  // The properties of a dictionary, an array or a function are no part of what sets it apart here.
  MapOrigin before = map.parent == NONE ? ORIGIN_COUNT : measurer->maps.items[map.parent].origin;
  if (map.origin == ORIGIN_ADDED && (before == ORIGIN_DELETED || before == ORIGIN_NORMALISED))
    return map.parent;
  Text name = seen->name == NONE ? text_of("") : entering->recording->keys.texts.items[seen->name];
  uint64_t description = hash_mix(hash_mix(table_pair(map.origin, map.parent), hash_string(name.bytes)),
                                  table_pair(map.place.file, map.place.span.start));
  // A deprecated map and its successor are one, but two classes of one name are not.
  if (map.parent == NONE)
    description = hash_mix(description, ++*table_slot(entering->scratch, &entering->doubles, description));
  uint32_t *slot = table_slot(measurer->arena, &measurer->map_ids, description);
  if (*slot == NONE) {
    *slot = measurer->maps.count;
    if (seen->name != NONE && is_code(measurer, seen, name, map.place))
      map.name = arena_string(measurer->arena, name.bytes);
    vec_push(measurer->arena, &measurer->maps, map);
  }
  table_set(entering->scratch, &entering->ids, id, *slot);
  return *slot;
}

static void add_map(Entering *entering, HotSpot *spot, uint32_t seen) {
  uint32_t id = enter_map(entering, seen, 0), at = 0;
  while (at < spot->maps.count && spot->maps.items[at] != id) at++;
  if (at == spot->maps.count) vec_push(entering->measurer->arena, &spot->maps, id);
}

// The first few, and beyond those a string and one other primitive, which call for another cure.
static void add_maps(Entering *entering, HotSpot *spot, const SeenCache *cache) {
  bool has_string = false, has_other = false;
  for (uint32_t i = 0; i < cache->maps.count; i++) {
    const SeenMap *seen = &entering->recording->maps.items[cache->maps.items[i]];
    bool is_primitive = seen->origin == ORIGIN_PRIMITIVE;
    bool is_first = is_primitive && !(seen->is_string ? has_string : has_other);
    if (is_first || (spot->maps.count < MAX_SPOT_MAPS && !seen->is_string))
      add_map(entering, spot, cache->maps.items[i]);
    has_string |= seen->is_string;
    has_other |= is_primitive && !seen->is_string;
  }
}

static Expense expense_of(const Page *page, const SeenCache *cache) {
  if (!cache->is_keyed) return cache->is_store ? EXPENSE_NAMED_STORE : EXPENSE_NAMED_LOAD;
  if (cache->is_store) return EXPENSE_KEYED_STORE;
  // V8 logs `in` as a keyed read, at the operator.
  const char *text = page->lines.text.bytes + line_index_offset(&page->lines, cache->at.position);
  return starts_with(text, "in") && !isalnum((uint8_t)text[2]) ? EXPENSE_LOOKUP : EXPENSE_KEYED_LOAD;
}

static uint32_t met_by(const Recording *recording, const SeenCache *cache) {
  uint32_t met = cache->is_past_end ? MET_END : 0;
  for (uint32_t i = 0; i < cache->maps.count; i++) {
    const SeenMap *map = &recording->maps.items[cache->maps.items[i]];
    if (map->is_dictionary) met |= MET_DICTIONARY;
    if (map->is_locked) met |= MET_LOCKED;
    if (map->origin == ORIGIN_PRIMITIVE) met |= MET_PRIMITIVE;
  }
  return met;
}

// Whether the text has `.name` near the offset.
static bool spells_access(Text text, uint32_t offset, Text name) {
  uint32_t start = offset > MAX_OPERATION_DISTANCE ? offset - MAX_OPERATION_DISTANCE : 0;
  for (uint32_t at = start; at < offset + MAX_OPERATION_DISTANCE && at + name.length < text.length; at++)
    if (text.bytes[at] == '.' && memcmp(text.bytes + at + 1, name.bytes, name.length) == 0) return true;
  return false;
}

static bool is_loaders(Measurer *measurer, const Page *page, const Recording *recording,
                       const SeenCache *cache) {
  if (!page->script->is_compiled_in_memory || cache->is_keyed || cache->key == NONE) return false;
  Text name = recording->keys.texts.items[cache->key];
  Place place = place_of(measurer, cache->at);
  return place.file != NONE &&
         spells_access(page->lines.text, line_index_offset(&page->lines, cache->at.position), name) &&
         !spells_access(measurer->analysis->files.items[place.file].text, place.span.start, name);
}

static RunOperation *enter_cache(Measurer *measurer, const Recording *recording, const SeenCache *cache) {
  uint32_t id = page_of(measurer, cache->at.script);
  const Page *page = &measurer->pages.items[id];
  id = operation_at(measurer, id, page_offset(page, cache->at.position), expense_of(page, cache));
  RunOperation *operation = &measurer->operations.items[id];
  HotSpot *spot = &operation->spot;
  operation->has_cache = true;
  operation->is_loaders |= is_loaders(measurer, page, recording, cache);
  if (cache->state > spot->state) spot->state = cache->state;
  if (cache->most_maps > spot->map_count) spot->map_count = cache->most_maps;
  spot->keys |= cache->keys;
  spot->is_churning |= cache->new_maps >= CHURNING_MAPS;
  operation->met |= met_by(recording, cache);
  operation->is_uncounted |= cache->last_event > recording->last_count;
  return operation;
}

static void enter_match(Entering *entering, const Match *match) {
  Measurer *measurer = entering->measurer;
  const Site *site = match->access.site;
  RunOperation *operation = enter_cache(measurer, entering->recording, match->cache);
  uint32_t id = (uint32_t)(operation - measurer->operations.items);
  uint32_t *known = table_slot(measurer->arena, &measurer->access_ids,
                               hash_mix(table_pair(site->place.file, site->place.span.start), id));
  if (*known == NONE) vec_push(measurer->arena, &measurer->accesses_run, (Placement){site->place, id});
  *known = id;
  if (!measurer->analysis->files.items[site->place.file].is_reported) return;
  measurer->has_run[site->place.file] = true;
  if (operation->expense == EXPENSE_LOOKUP) return;
  if (!operation->site || site->place.file == place_of(measurer, match->cache->at).file)
    operation->site = site;
  if (match->cache->state > CACHE_MONOMORPHIC || operation->met & MET_DICTIONARY)
    add_maps(entering, &operation->spot, match->cache);
}

static Isolate place_isolate(Measurer *measurer, Recording *recording) {
  Arena *arena = &recording->arena;
  Isolate isolate = {arena, measurer->analysis, recording,
                     .matches = match_caches(arena, &measurer->accesses, measurer->locator, recording)};
  for (uint32_t i = 0; i < recording->changes.count; i++) {
    const SeenChange *change = &recording->changes.items[i];
    Place places[MAX_MAP_CHAIN];
    for (uint32_t j = places_of(&measurer->accesses, measurer->locator, change->at, places); j-- > 0;)
      vec_push(arena, &isolate.changes, (Change){change->kind, places[j]});
  }
  return isolate;
}

Isolate measurer_add_shapes(Measurer *measurer, Recording *recording) {
  for (uint32_t i = 0; i < recording->caches.count; i++)
    enter_cache(measurer, recording, &recording->caches.items[i]);
  for (uint32_t i = 0; i < recording->counts.count; i++) {
    const CountStep *step = &recording->counts.items[i];
    uint32_t page = page_of(measurer, step->script);
    vec_push(measurer->arena, &measurer->pages.items[page].counts, (Count){step->offset, step->change});
  }
  Isolate isolate = place_isolate(measurer, recording);
  Entering entering = {measurer, recording, .scratch = isolate.arena};
  for (uint32_t i = 0; i < isolate.matches.count; i++) enter_match(&entering, &isolate.matches.items[i]);
  if (isolate.matches.count && !measurer->v8_version)
    measurer->v8_version = arena_string(measurer->arena, recording->v8_version);
  return isolate;
}
