// V8 logs a read at its name and a store at its operator. Some accesses inherit an earlier position, and a
// source map may be coarse, so a cache that fits nothing exactly takes a free access nearby.
#include "measure/matching.h"

#include "measure/thresholds.h"
#include "os/path.h"

static int compare_accesses(const void *left, const void *right) {
  const Site *a = ((const Access *)left)->site, *b = ((const Access *)right)->site;
  int order = place_compare(a->place, b->place);
  if (order == 0) order = COMPARE(a->is_store, b->is_store);
  return order ? order : COMPARE(a, b);
}

AccessIndex access_index_build(Arena *arena, const Analysis *analysis) {
  AccessIndex index = {.analysis = analysis, .by_file = ARENA_ARRAY(arena, Accesses, analysis->files.count)};
  uint32_t *owners = ARENA_ARRAY(arena, uint32_t, analysis->files.count); // Several groups may share a file.
  for (uint32_t i = 0; i < analysis->files.count; i++) {
    names_intern(arena, &index.paths, text_of(analysis->files.items[i].real_path));
    owners[i] = analysis->files.items[i].group;
  }
  for (uint32_t group = 0; group < analysis->facts.count; group++) {
    const Facts *facts = analysis->facts.items[group];
    for (uint32_t i = 0; i < facts->sites.count; i++) {
      const Site *site = &facts->sites.items[i];
      uint32_t file = site->place.file;
      if (owners[file] == NONE) owners[file] = group;
      if (owners[file] == group)
        vec_push(arena, &index.by_file[file], (Access){facts, site, facts_key_text(facts, site->key)});
    }
  }
  for (uint32_t i = 0; i < analysis->files.count; i++) vec_sort(&index.by_file[i], compare_accesses);
  return index;
}

uint32_t places_of(const AccessIndex *index, Locator *locator, Located at, Place places[MAX_MAP_CHAIN]) {
  uint32_t count = 0;
  for (int i = 0; i < MAX_MAP_CHAIN && at.script; i++, at = locator_origin(locator, at)) {
    uint32_t file =
        at.script->is_compiled_in_memory ? NONE : names_find(&index->paths, text_of(at.script->path));
    if (file == NONE) continue;
    uint32_t offset =
        line_index_offset(&index->analysis->files.items[file].lines, locator_editor_position(locator, at));
    places[count++] = (Place){file, {offset, offset}};
  }
  return count;
}

// A cache, at one of its places.
typedef struct {
  const SeenCache *cache;
  const char *key; // NULL if it has none.
  const char *source;
  const Accesses *accesses;
  uint32_t offset;
} Query;

static bool is_same_kind(const Query *query, const Access *access) {
  const Site *site = access->site;
  if (site->is_store != query->cache->is_store) return false;
  if (site->kind == SITE_ITERATED)
    return query->key && strcmp(query->key, *access->key ? access->key : "Symbol.iterator") == 0;
  if (site->kind == SITE_KEYED) return query->cache->is_keyed && !(query->key && *query->key == '#');
  if (!query->key) return false;
  // A private method is looked up by its class's brand.
  if (query->cache->is_keyed && *query->key != '#') return *access->key == '#';
  return strcmp(query->key, access->key) == 0;
}

static bool holds_only(const char *source, uint32_t start, uint32_t end, const char *characters) {
  for (uint32_t at = start; at < end; at++) {
    if ((uint8_t)source[at] > ' ' && !strchr(characters, source[at])) return false;
  }
  return true;
}

static bool holds_any(const char *source, uint32_t start, uint32_t end, const char *characters) {
  for (uint32_t at = start; at < end; at++) {
    if (source[at] && strchr(characters, source[at])) return true;
  }
  return false;
}

static bool fits_exactly(const Query *query, const Access *access) {
  Span span = access->site->place.span;
  if (query->offset < span.start) return holds_only(query->source, query->offset, span.start, "?.[");
  // After the name come a store's operator, and the target of `{ name: target }`.
  return holds_only(query->source, span.end, query->offset, access->site->is_store ? ")]" : ":");
}

static bool is_updated(const Query *query, const Access *access) {
  bool has_next = access + 1 < query->accesses->items + query->accesses->count;
  return has_next && place_equal(access->site->place, access[1].site->place);
}

static bool fits_nearly(const Query *query, const Access *access) {
  Span span = access->site->place.span;
  // The read of `a.b += 1` has the position of what came before it in its statement.
  if (query->offset < span.start && is_updated(query, access))
    return !holds_any(query->source, query->offset, span.start, ";");
  // A `for...of` reads these of its own accord.
  if (query->key && name_is_among(text_of(query->key), "next done value return")) return false;
  return !holds_any(query->source, query->offset, span.start, "\n\r") &&
         !holds_any(query->source, span.end, query->offset, "\n\r");
}

static uint32_t first_from(const Accesses *accesses, uint32_t offset) {
  uint32_t low = 0, high = accesses->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (accesses->items[middle].site->place.span.start < offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// `taken` is NULL to ask for an exact fit.
static const Access *nearest_fit(const Query *query, const Table *taken) {
  const Accesses *accesses = query->accesses;
  const Access *best = NULL;
  uint32_t shortest = NONE, offset = query->offset;
  for (uint32_t i = first_from(accesses, offset > MAX_MATCH_DISTANCE ? offset - MAX_MATCH_DISTANCE : 0);
       i < accesses->count; i++) {
    const Access *access = &accesses->items[i];
    uint32_t start = access->site->place.span.start;
    if (start > offset + MAX_MATCH_DISTANCE) break;
    // A wrong position from V8 is always too early, so prefer an access after it.
    uint32_t distance = start >= offset ? start - offset : offset - start + (taken ? MAX_MATCH_DISTANCE : 0);
    if (distance >= shortest || !is_same_kind(query, access)) continue;
    bool fits = taken ? table_get(taken, (uintptr_t)access->site) == NONE && fits_nearly(query, access)
                      : fits_exactly(query, access);
    if (!fits) continue;
    best = access;
    shortest = distance;
  }
  return best;
}

static int compare_matches(const void *left, const void *right) {
  const Match *a = left, *b = right;
  int order = compare_accesses(&a->access, &b->access);
  return order ? order : COMPARE(a->cache, b->cache);
}

static bool add_match(Arena *arena, Matches *matches, Table *taken, const Query *query, bool is_exact) {
  const Access *access = nearest_fit(query, is_exact ? NULL : taken);
  if (!access) return false;
  table_set(arena, taken, (uintptr_t)access->site, 0);
  vec_push(arena, matches, (Match){*access, query->cache});
  return true;
}

Matches match_caches(Arena *arena, const AccessIndex *index, Locator *locator, const Recording *recording) {
  Matches matches = {0};
  Vec(Query) unmatched = {0};
  Table taken = {0};
  for (uint32_t i = 0; i < recording->caches.count; i++) {
    const SeenCache *cache = &recording->caches.items[i];
    Place places[MAX_MAP_CHAIN];
    for (uint32_t j = places_of(index, locator, cache->at, places); j-- > 0;) {
      Query query = {cache, cache->key == NONE ? NULL : recording->keys.texts.items[cache->key].bytes,
                     index->analysis->files.items[places[j].file].text.bytes, &index->by_file[places[j].file],
                     places[j].span.start};
      if (!add_match(arena, &matches, &taken, &query, true)) vec_push(arena, &unmatched, query);
    }
  }
  for (uint32_t i = 0; i < unmatched.count; i++)
    add_match(arena, &matches, &taken, &unmatched.items[i], false);
  vec_sort(&matches, compare_matches);
  return matches;
}

static uint32_t first_match_from(const Matches *matches, uint32_t file, uint32_t offset) {
  uint32_t low = 0, high = matches->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (place_compare(matches->items[middle].access.site->place, (Place){file, {offset, 0}}) < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Matches matches_within(const Matches *matches, Place place) {
  uint32_t first = first_match_from(matches, place.file, place.span.start);
  uint32_t count = first_match_from(matches, place.file, place.span.end) - first;
  return (Matches){count ? matches->items + first : NULL, count, count};
}
