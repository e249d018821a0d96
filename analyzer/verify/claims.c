#include "verify/claims.h"

#include "os/path.h"
#include "report/report.h"
#include "rules/rule.h"
#include "verify/thresholds.h"

// One finding, and what one run logged at its accesses.
typedef struct {
  const Isolate *run;
  const Finding *finding;
  Matches accesses; // Of the accesses that it names, those that ran.
  uint32_t named, ran;
} FindingRun;

__attribute__((format(printf, 3, 4))) static Result result(const FindingRun *at, Outcome outcome,
                                                           const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *observed = arena_vformat(at->run->arena, format, arguments);
  va_end(arguments);
  return (Result){outcome, observed};
}

static Result not_run(const FindingRun *at) {
  if (!at->named) return result(at, OUTCOME_NOT_RUN, "V8 logged nothing for this code");
  return result(at, OUTCOME_NOT_RUN, "the command did not run %s",
                at->named > 1 ? "any of its accesses" : "the access");
}

static Result no_claim(const FindingRun *at) {
  return result(at, OUTCOME_NOT_RUN, "it claims nothing of a run");
}

static const char *where(const FindingRun *at, const Match *match) {
  return place_text(at->run->arena, at->run->analysis, match->access.site->place);
}

static const char *accesses_text(const FindingRun *at) {
  if (at->ran == at->named) return at->ran == 1 ? "the access" : "its accesses";
  return arena_format(at->run->arena, "the %u of its accesses that ran", at->ran);
}

static const SeenMap *map_of(const FindingRun *at, uint32_t id) {
  return &at->run->recording->maps.items[id];
}

static const Match *worst_access(const FindingRun *at) {
  const Match *worst = at->accesses.items;
  for (const Match *match = worst; match < at->accesses.items + at->accesses.count; match++) {
    CacheState state = seen_state(match->cache), known = seen_state(worst->cache);
    if (state > known || (state == known && match->cache->most_maps > worst->cache->most_maps)) worst = match;
  }
  return worst;
}

// A megamorphic access uses V8's shared stub cache, and logs only the maps that miss there: hence "at least".
static Result saw_maps(const FindingRun *at, Outcome outcome, const Match *match, const char *remark) {
  CacheState state = seen_state(match->cache);
  return result(at, outcome, "V8's cache at %s was %s, with %s%u maps%s", where(at, match),
                cache_state_name(state), state == CACHE_MEGAMORPHIC ? "at least " : "",
                match->cache->most_maps, remark);
}

static Result judge_state(const FindingRun *at, CacheState claimed) {
  if (!at->ran) return not_run(at);
  const Match *worst = worst_access(at);
  if (seen_state(worst->cache) == CACHE_MONOMORPHIC)
    return result(at, OUTCOME_REFUTED, "V8 saw only one map at %s", accesses_text(at));
  return saw_maps(at, seen_state(worst->cache) >= claimed ? OUTCOME_CONFIRMED : OUTCOME_REFUTED, worst, "");
}

static Result judge_polymorphic(const FindingRun *at) { return judge_state(at, CACHE_POLYMORPHIC); }
static Result judge_megamorphic(const FindingRun *at) { return judge_state(at, CACHE_MEGAMORPHIC); }

// The map that added `key` on the way to this one, or NONE. `*depth` counts the properties before it.
static uint32_t owner_of(const FindingRun *at, uint32_t map, uint32_t key, uint32_t *depth) {
  uint32_t owner = NONE;
  *depth = 0;
  for (uint32_t steps = 0; map != NONE && steps < MAX_TRANSITIONS; steps++, map = map_of(at, map)->parent) {
    *depth += owner != NONE && map_of(at, map)->key != NONE;
    if (owner == NONE && map_of(at, map)->key == key) owner = map;
  }
  return owner;
}

// NONE unless some map added it.
static uint32_t key_named(const FindingRun *at, const char *name) {
  const Recording *recording = at->run->recording;
  uint32_t key = names_find(&recording->keys, text_of(name));
  return key != NONE && table_get(&recording->added_keys, key) != NONE ? key : NONE;
}

// Whether the cache's maps may differ in this property. They do not if no object got it, or all have it in
// one position.
static bool may_set_apart(const FindingRun *at, const SeenCache *cache, const char *name) {
  if (!*name || starts_with(name, "Symbol(")) return true;
  uint32_t key = key_named(at, name), first_depth = 0;
  for (uint32_t i = 0, depth; key != NONE && i < cache->maps.count; i++) {
    if (owner_of(at, cache->maps.items[i], key, &depth) == NONE || (i > 0 && depth != first_depth))
      return true;
    first_depth = depth;
  }
  return key != NONE && cache->state == CACHE_MEGAMORPHIC;
}

static bool may_be_to_blame(const FindingRun *at, const SeenCache *cache) {
  const Finding *finding = at->finding;
  for (uint32_t i = 0; i < finding->related.count; i++) {
    const char *subject = finding->related.items[i].subject;
    if (subject && may_set_apart(at, cache, subject)) return true;
  }
  return may_set_apart(at, cache, finding->subject);
}

// An access may well see several maps for another reason than the one that the finding gives.
static Result judge_added_field(const FindingRun *at) {
  Result plain = judge_polymorphic(at);
  if (plain.outcome != OUTCOME_CONFIRMED || may_be_to_blame(at, worst_access(at)->cache)) return plain;
  for (const Match *match = at->accesses.items; match < at->accesses.items + at->accesses.count; match++) {
    if (seen_state(match->cache) > CACHE_MONOMORPHIC && may_be_to_blame(at, match->cache))
      return saw_maps(at, OUTCOME_CONFIRMED, match, "");
  }
  return saw_maps(at, OUTCOME_REFUTED, worst_access(at),
                  arena_format(at->run->arena, ", but `%s` did not set them apart", at->finding->subject));
}

// V8 may place an event a little before its expression, at the start of the statement.
static bool happened_at(const FindingRun *at, ChangeKind kind, Place place) {
  const Analysis *analysis = at->run->analysis;
  Span line = line_index_line(&analysis->files.items[place.file].lines, place_start(analysis, place).line);
  for (uint32_t i = 0; i < at->run->changes.count; i++) {
    const Change *change = &at->run->changes.items[i];
    uint32_t offset = change->place.span.start;
    if (change->kind == kind && change->place.file == place.file && line.start <= offset &&
        offset < place.span.end)
      return true;
  }
  return false;
}

static bool happened(const FindingRun *at, ChangeKind kind) {
  for (uint32_t i = 0; i < at->finding->related.count; i++) {
    const Related *related = &at->finding->related.items[i];
    if (related->kind == RELATED_CAUSE && related->place.file != NONE &&
        happened_at(at, kind, related->place))
      return true;
  }
  return happened_at(at, kind, at->finding->place);
}

typedef bool MapTest(const FindingRun *at, const Match *match, uint32_t map);

// The first access that saw such a map, which goes to `*found`; or NULL.
static const Match *access_with(const FindingRun *at, MapTest *test, uint32_t *found) {
  for (uint32_t i = 0; i < at->accesses.count; i++) {
    const Match *match = &at->accesses.items[i];
    for (uint32_t j = 0; j < match->cache->maps.count; j++) {
      *found = match->cache->maps.items[j];
      if (test(at, match, *found)) return match;
    }
  }
  return NULL;
}

static bool is_dictionary(const FindingRun *at, const Match *match, uint32_t map) {
  (void)match;
  return map_of(at, map)->is_dictionary;
}

static Result judge_dictionary(const FindingRun *at) {
  uint32_t map;
  const Match *match = access_with(at, is_dictionary, &map);
  if (match) return result(at, OUTCOME_CONFIRMED, "V8 saw a dictionary at %s", where(at, match));
  if (happened(at, CHANGE_TO_DICTIONARY))
    return result(at, OUTCOME_CONFIRMED, "V8 made the object a dictionary here");
  return at->ran ? result(at, OUTCOME_REFUTED, "V8 saw no dictionary at %s", accesses_text(at)) : not_run(at);
}

static bool is_array(const FindingRun *at, const Match *match, uint32_t map) {
  (void)match;
  return map_of(at, map)->is_array;
}

static bool has_holes(const FindingRun *at, const Match *match, uint32_t map) {
  ElementsKind kind = map_of(at, map)->elements;
  return is_array(at, match, map) && (elements_is_holey(kind) || kind == DICTIONARY_ELEMENTS);
}

// As wide as the widest array that is predicted there.
static bool is_widened(const FindingRun *at, const Match *match, uint32_t map) {
  const Site *site = match->access.site;
  ElementsKind predicted = HOLEY_DOUBLE_ELEMENTS, seen = elements_with_holes(map_of(at, map)->elements);
  for (uint32_t i = 0; i < site->maps.count; i++) {
    MapInfo info = map_info(match->access.facts->maps, site->maps.items[i]);
    if (info.root_kind == ROOT_ARRAY && elements_is_fast(info.elements))
      predicted = elements_join(predicted, info.elements);
  }
  return is_array(at, match, map) && (seen == predicted || seen == HOLEY_ELEMENTS);
}

static Result judge_elements(const FindingRun *at, MapTest *test) {
  if (!at->ran) return not_run(at);
  uint32_t map;
  const Match *match = access_with(at, test, &map);
  Outcome outcome = match ? OUTCOME_CONFIRMED : OUTCOME_REFUTED;
  if (!match) match = access_with(at, is_array, &map);
  if (!match)
    return result(at, OUTCOME_UNSEEN, "the code ran, but V8's log does not give the kind of its array");
  return result(at, outcome, "V8 saw %s at %s", elements_kind_name(map_of(at, map)->elements),
                where(at, match));
}

static char first_representation(const FindingRun *at, const Match *match, uint32_t map) {
  uint32_t depth, key = key_named(at, match->access.key);
  uint32_t owner = key == NONE ? NONE : owner_of(at, map, key, &depth);
  return owner == NONE ? '\0' : map_of(at, owner)->representation;
}

static bool is_boxed(const FindingRun *at, const Match *match, uint32_t map) {
  char representation = first_representation(at, match, map);
  return representation == 'h' || representation == 't';
}

// A cached read of a double that misses on a map it already knows shows that the field was generalised in
// place.
static bool was_unboxed_before(const FindingRun *at, const Match *match, uint32_t map) {
  return !match->cache->is_store && match->cache->missed_again &&
         seen_state(match->cache) == CACHE_MONOMORPHIC && first_representation(at, match, map) == 'd';
}

static Result judge_representation(const FindingRun *at) {
  if (happened(at, CHANGE_DEPRECATION)) return result(at, OUTCOME_CONFIRMED, "V8 deprecated the map here");
  if (!at->ran) return not_run(at);
  uint32_t map;
  const Match *match = access_with(at, is_boxed, &map);
  if (match) {
    return result(at, OUTCOME_CONFIRMED, "in V8's map at %s, `%s` is not a number field", where(at, match),
                  match->access.key);
  }
  match = access_with(at, was_unboxed_before, &map);
  if (match) {
    return result(at, OUTCOME_CONFIRMED, "V8's cached read of a double at %s stopped fitting `%s`",
                  where(at, match), match->access.key);
  }
  return result(at, OUTCOME_UNSEEN,
                "the code ran, but V8 does not log it when a number field changes in place");
}

static Result judge_prototype(const FindingRun *at) {
  if (happened(at, CHANGE_OF_PROTOTYPE))
    return result(at, OUTCOME_CONFIRMED, "V8 changed the prototype here");
  // A builtin's change has no position, but follows the first run of the call.
  Matches own = matches_within(&at->run->matches, at->finding->place);
  for (uint32_t i = 0; !*at->finding->subject && i < own.count; i++) {
    if (own.items[i].cache->first_event < at->run->recording->last_swap)
      return result(at, OUTCOME_CONFIRMED, "this code ran, and V8 then changed a prototype");
  }
  for (uint32_t i = 0; i < at->accesses.count; i++) {
    const Match *match = &at->accesses.items[i];
    if (match->cache->missed_again)
      return result(at, OUTCOME_CONFIRMED, "V8 discarded its cache at %s", where(at, match));
  }
  return at->ran ? result(at, OUTCOME_REFUTED, "V8 kept its cache at %s", accesses_text(at)) : not_run(at);
}

// The subject of a broken pin is the state that it allows.
static Result judge_pin(const FindingRun *at) {
  if (strcmp(at->finding->subject, cache_state_name(CACHE_MONOMORPHIC)) == 0) return judge_polymorphic(at);
  return strcmp(at->finding->subject, cache_state_name(CACHE_POLYMORPHIC)) == 0 ? judge_megamorphic(at)
                                                                                : no_claim(at);
}

static Result judge_claim(const FindingRun *at, Claim claim) {
  switch (claim) {
    case CLAIM_POLYMORPHIC: return judge_polymorphic(at);
    case CLAIM_MEGAMORPHIC: return judge_megamorphic(at);
    case CLAIM_SPLIT_BY_SUBJECT: return judge_added_field(at);
    case CLAIM_STATE_EXCEEDED: return judge_pin(at);
    case CLAIM_DICTIONARY: return judge_dictionary(at);
    case CLAIM_HOLES: return judge_elements(at, has_holes);
    case CLAIM_WIDENED: return judge_elements(at, is_widened);
    case CLAIM_REPRESENTATION: return judge_representation(at);
    case CLAIM_PROTOTYPE_CHANGE: return judge_prototype(at);
    case CLAIM_SLOW_OPERATION:
    case CLAIM_NOTHING: break;
  }
  return no_claim(at);
}

bool claim_needs_map_details(const Finding *finding) {
  Claim claim = rule_find(finding->rule)->claim;
  return claim == CLAIM_REPRESENTATION || claim == CLAIM_HOLES || claim == CLAIM_WIDENED;
}

static void add_access(FindingRun *at, Place place) {
  place.span.end = place.span.start + 1;
  Matches found = matches_within(&at->run->matches, place);
  for (uint32_t i = 0; i < found.count; i++) vec_push(at->run->arena, &at->accesses, found.items[i]);
  at->named++;
  at->ran += found.count > 0;
}

Places claim_accesses(Arena *arena, const Finding *finding) {
  Places places = {0};
  bool names_own_place = false;
  for (uint32_t i = 0; i < finding->related.count; i++) {
    const Related *related = &finding->related.items[i];
    if (related->kind != RELATED_ACCESS) continue;
    vec_push(arena, &places, related->place);
    names_own_place |= place_equal(related->place, finding->place);
  }
  if (!names_own_place && rule_has(finding->rule, RULE_AT_ACCESS)) vec_push(arena, &places, finding->place);
  return places;
}

Result claim_check(const Isolate *isolate, const Finding *finding) {
  FindingRun at = {.run = isolate, .finding = finding};
  Places places = claim_accesses(isolate->arena, finding);
  for (uint32_t i = 0; i < places.count; i++) add_access(&at, places.items[i]);
  return judge_claim(&at, rule_find(finding->rule)->claim);
}
