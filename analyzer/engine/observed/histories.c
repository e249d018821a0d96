// Gives each of V8's maps a history among the steps of the facts, so that causes are found as for any other.
//
// V8 logs only the first store that made a transition, and not where an object was created. The interpreter's
// steps know both, so a map takes the history that has its root and its keys. What no history has is added
// from the log. Two of V8's maps never get one map.
#include <math.h>

#include "base/hash.h"
#include "engine/observed/replay.h"
#include "rules/shared/keys.h"

enum { MAX_CANDIDATES = 400 };

// V8 logs a symbol by its description.
static uint64_t key_hash(const char *key) {
  size_t length = strlen(key), opening = strlen("Symbol(");
  return key_is_symbol(key) && length > opening ? hash_bytes(key + opening, length - opening - 1)
                                                : hash_bytes(key, length);
}

static uint64_t path_of_step(const Facts *facts, const Step *step, uint64_t parent) {
  switch (step->kind) {
    case STEP_LITERAL:
    case STEP_CLONE:
    case STEP_REST:
    case STEP_PARSE: return ORIGIN_LITERAL;
    case STEP_OBJECT_CREATE: return ORIGIN_CREATED;
    case STEP_CONSTRUCT:
      return hash_mix(ORIGIN_CLASS,
                      hash_string(step->root == NONE ? "" : last_name(facts->roots.items[step->root].name)));
    case STEP_INTEGRITY: return hash_mix(parent, ORIGIN_LOCKED);
    case STEP_SET_PROTOTYPE: return hash_mix(parent, ORIGIN_SWAPPED);
    default: break;
  }
  bool adds_key = step->kind >= STEP_LITERAL_KEY && step->kind <= STEP_ACCESSOR && step->key != NONE;
  return hash_mix(parent, adds_key ? key_hash(facts_key_text(facts, step->key)) : ORIGIN_COUNT + step->kind);
}

static uint64_t path_of_map(const Replay *replay, uint32_t id) {
  const ObservedMap *map = &replay->maps[id];
  if (map->origin == ORIGIN_CLASS) return hash_mix(ORIGIN_CLASS, hash_string(last_name(map->name)));
  if (map->parent == NONE) return map->origin;
  uint64_t own = map->origin != ORIGIN_ADDED ? map->origin
                 : map->name                 ? hash_string(map->name)
                                             : hash_mix(0, id);
  return hash_mix(path_of_map(replay, map->parent), own);
}

Replay *replay_new(Arena *arena, const CodeIndex *index, Facts *facts, const Bill *bill) {
  const PlacedRun *placed = index->run->placed;
  Replay *replay = ARENA_NEW(arena, Replay);
  *replay = (Replay){arena,
                     index,
                     facts,
                     placed->observations->maps.items,
                     placed->places,
                     bill,
                     .interpreted = facts->steps.count,
                     .next_by_path = ARENA_ARRAY(arena, uint32_t, facts->steps.count)};
  uint64_t *paths = ARENA_ARRAY(arena, uint64_t, facts->steps.count);
  for (uint32_t i = 0; i < facts->steps.count; i++) {
    const Step *step = &facts->steps.items[i];
    paths[i] = path_of_step(facts, step, step->parent == NONE ? 0 : paths[step->parent]);
  }
  for (uint32_t i = facts->steps.count; i-- > 0;) {
    const Step *step = &facts->steps.items[i];
    table_set(arena, &replay->by_place, place_key(step->place), i);
    if (map_is_dictionary(facts->maps, step->map)) continue;
    uint32_t *first = table_slot(arena, &replay->first_by_path, paths[i]);
    replay->next_by_path[i] = *first;
    *first = i;
  }
  for (uint32_t i = facts->keys.texts.count; i-- > 0;)
    table_set(arena, &replay->key_ids, key_hash(facts_key_text(facts, i)), i);
  return replay;
}

// Choosing a history.

static bool was_sighted(const Site *site, uint32_t step) {
  for (uint32_t i = 0; site && i < site->sightings.count; i++) {
    if (site->sightings.items[i].step == step) return true;
  }
  return false;
}

static bool is_free(const Replay *replay, MapId map, uint32_t id) {
  uint32_t owner = table_get(&replay->owners, map.index);
  return owner == NONE || owner == id;
}

// Whether the history can be used as it is. The maps of one class must have one root, and no other class's.
static bool is_usable(const Replay *replay, uint32_t step, uint32_t id) {
  uint32_t root = root_of(replay, id), bound = table_get(&replay->steps, root);
  MapId start = step_at(replay, step_at(replay, step)->creation)->map;
  if (!is_free(replay, step_at(replay, step)->map, id)) return false;
  if (replay->maps[root].origin == ORIGIN_LITERAL) return true;
  return bound == NONE ? is_free(replay, start, root) : map_equal(step_at(replay, bound)->map, start);
}

static bool is_idle(const Replay *replay, const Step *step) {
  return step->function != NONE && replay->bill->is_idle[step->function];
}

static bool was_not_run(const Replay *replay, const Step *step) {
  return is_idle(replay, step) || (step->place.file != NONE && replay->bill->is_absent[step->place.file]);
}

static bool leaves_run(const Replay *replay, uint32_t step) {
  while (step != NONE && !was_not_run(replay, step_at(replay, step))) step = step_at(replay, step)->parent;
  return step != NONE;
}

// Then it would blame the wrong code, and the log knows better. It does not know where a `new` was.
static bool has_idle_store(const Replay *replay, uint32_t step) {
  for (; step_at(replay, step)->parent != NONE; step = step_at(replay, step)->parent)
    if (is_idle(replay, step_at(replay, step))) return true;
  return false;
}

static bool is_at_anchor(const Replay *replay, uint32_t step, uint32_t id) {
  Place made = place_of(replay, id);
  return made.file != NONE && place_contains(step_at(replay, step)->place, made);
}

// A literal and an object that was built up can have the same keys, but they start from different roots.
static bool is_built_up_elsewhere(const Replay *replay, uint32_t step, uint32_t id, const Site *site) {
  StepKind kind = step_at(replay, step)->kind;
  return (kind == STEP_NAMED_STORE || kind == STEP_KEYED_STORE) && !was_sighted(site, step) &&
         !is_at_anchor(replay, step, id);
}

static double fitness(const Replay *replay, uint32_t step, uint32_t id, const Site *site) {
  const Step *last = step_at(replay, step);
  return 1000 * is_usable(replay, step, id) + 400 * !leaves_run(replay, step) +
         200 * is_at_anchor(replay, step, id) + 100 * was_sighted(site, step) +
         50 * !(last->flags & (STEP_ERROR_PATH | STEP_TEST_MADE)) +
         log1p(last->tally.startup + (double)last->tally.credible);
}

static uint32_t best_history(const Replay *replay, uint32_t id, const Site *site) {
  uint32_t best = NONE, step = table_get(&replay->first_by_path, path_of_map(replay, id));
  double highest = -1;
  bool is_literal = step != NONE && replay_is_literal(replay, id);
  for (uint32_t i = 0; step != NONE && i < MAX_CANDIDATES; i++, step = replay->next_by_path[step]) {
    double score = fitness(replay, step, id, site);
    if (score <= highest || has_idle_store(replay, step)) continue;
    if (is_literal && is_built_up_elsewhere(replay, step, id, site)) continue;
    highest = score;
    best = step;
  }
  return best;
}

// A history that only made-up calls took is now known to be real.
static void bind(Replay *replay, uint32_t id, uint32_t step) {
  for (uint32_t at = step; at != NONE; at = step_at(replay, at)->parent)
    if (step_at(replay, at)->tally.startup == 0) step_at(replay, at)->tally.startup = 1;
  table_set(replay->arena, &replay->steps, id, step);
  table_set(replay->arena, &replay->owners, step_at(replay, step)->map.index, id);
}

static uint32_t first_dictionary(const Replay *replay, uint32_t step) {
  for (uint32_t parent; (parent = step_at(replay, step)->parent) != NONE; step = parent)
    if (!map_is_dictionary(replay->facts->maps, step_at(replay, parent)->map)) break;
  return step;
}

// Whether it is a dictionary that the run could have made, and of the map's class if the log names one.
static bool may_be_dictionary(const Replay *replay, uint32_t step, uint32_t id) {
  if (!map_is_dictionary(replay->facts->maps, step_at(replay, step)->map)) return false;
  uint32_t root = root_of(replay, id);
  if (replay->maps[root].origin == ORIGIN_CLASS &&
      path_of_step(replay->facts, step_at(replay, step_at(replay, step)->creation), 0) !=
          path_of_map(replay, root))
    return false;
  return !was_not_run(replay, step_at(replay, first_dictionary(replay, step)));
}

// The commonest way in which the interpreter saw an instance of the map's class become a dictionary, or NONE.
static uint32_t dictionary_of_class(const Replay *replay, uint32_t id) {
  if (replay->maps[root_of(replay, id)].origin != ORIGIN_CLASS) return NONE;
  uint32_t best = NONE, most = 0;
  for (uint32_t step = 0; step < replay->interpreted; step++) {
    uint32_t objects = step_at(replay, step)->tally.startup + step_at(replay, step)->tally.credible;
    if (objects <= most || !may_be_dictionary(replay, step, id)) continue;
    most = objects;
    best = step;
  }
  return best;
}

// Dictionaries share a map, so the interpreter knows better which of them comes to an access.
static uint32_t sighted_dictionary(const Replay *replay, uint32_t id, const Site *site) {
  const Sighting *best = NULL;
  for (uint32_t i = 0; site && i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    if (sighting->step == NONE || !may_be_dictionary(replay, sighting->step, id)) continue;
    if (!best ||
        sighting->tally.startup + sighting->tally.credible > best->tally.startup + best->tally.credible)
      best = sighting;
  }
  return best ? best->step : NONE;
}

uint32_t replay_map(Replay *replay, uint32_t id, const Site *site) {
  const ObservedMap *map = &replay->maps[id];
  bool is_dictionary = map->origin == ORIGIN_DELETED || map->origin == ORIGIN_NORMALISED;
  uint32_t step = is_dictionary ? sighted_dictionary(replay, id, site) : NONE;
  if (step == NONE) step = table_get(&replay->steps, id);
  if (step != NONE) return step;

  step = is_dictionary ? dictionary_of_class(replay, id) : best_history(replay, id, site);
  if (step != NONE && !is_dictionary && !is_usable(replay, step, id)) step = replay_copy(replay, step, id);
  if (step == NONE) step = replay_from_log(replay, id);
  uint32_t root = root_of(replay, id);
  if (replay->maps[root].origin != ORIGIN_LITERAL && table_get(&replay->steps, root) == NONE && root != id)
    bind(replay, root, step_at(replay, step)->creation);
  bind(replay, id, step);
  return step;
}
