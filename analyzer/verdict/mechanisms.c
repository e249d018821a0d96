#include "verdict/mechanisms.h"

#include "facts/operations.h"

// A slow case decides the mechanism from this share of the executions on. It costs several times as much as a
// fast one.
static const double DECISIVE_SHARE = 0.2;
// Listing a hash table costs ten times as much, and only those executions are charged.
static const double LISTED_TABLE_SHARE = 0.1;

static bool is_often(const Operation *operation, OperationMark mark) {
  return operation_share(operation, mark) >= DECISIVE_SHARE;
}

static bool is_mostly(const Operation *operation, OperationMark mark) {
  return operation_share(operation, mark) > 0.5;
}

// Whether it happened on a path that a real run may take.
static bool ever(const Operation *operation, OperationMark mark) {
  return operation->marks[mark].startup > 0 || operation->marks[mark].credible > 0;
}

static bool has_one_name(const Operation *operation) {
  return operation_usual_names(operation) == 1 && operation_share(operation, MARK_CONSTANT_KEY) == 1;
}

static bool sees_many_maps(const Facts *facts, const Operation *operation) {
  if (operation->site != NONE) return facts->sites.items[operation->site].state == CACHE_MEGAMORPHIC;
  return operation_usual_operands(operation) > cache_limit(facts->target);
}

static bool uses_names(const Operation *operation) {
  for (OperationMark mark = MARK_CONSTANT_KEY; mark <= MARK_NUMBER_KEY; mark++)
    if (operation_share(operation, mark) > 0) return true;
  return false;
}

static bool is_copy_loop(const Facts *facts, const Operation *operation) {
  return is_often(operation, MARK_COPIED) && !has_one_name(operation) &&
         facts->operations.items[operation->source].function == operation->function;
}

static Mechanism by_index(const Facts *facts, const Operation *operation) {
  if (operation->kind == OPERATION_HAS_OWN) return MECHANISM_OWN_TEST;
  if (sees_many_maps(facts, operation)) return MECHANISM_MANY_ARRAYS;
  if (ever(operation, MARK_FROZEN)) return MECHANISM_FROZEN_ELEMENTS;
  if (ever(operation, MARK_PAST_END)) return MECHANISM_PAST_END;
  bool is_seen = operation->site == NONE ? operation_usual_operands(operation) > 0
                                         : facts->sites.items[operation->site].sightings.count > 0;
  return is_seen ? MECHANISM_CACHED : MECHANISM_UNKNOWN;
}

static Mechanism by_key(const Facts *facts, const Operation *operation) {
  if (ever(operation, MARK_NEGATIVE_INDEX)) return MECHANISM_NEGATIVE_INDEX;
  if (!uses_names(operation)) return by_index(facts, operation);
  if (is_often(operation, MARK_OBJECT_KEY)) return MECHANISM_OBJECT_KEY;
  if (is_often(operation, MARK_BUILT_KEY)) return MECHANISM_BUILT_KEY;
  if (is_often(operation, MARK_NUMBER_KEY)) return MECHANISM_NUMBER_KEY;
  if (is_mostly(operation, MARK_ENUM_CACHE)) return MECHANISM_CACHED;
  if (operation->kind == OPERATION_HAS_OWN) return MECHANISM_OWN_TEST;
  if (is_copy_loop(facts, operation)) return MECHANISM_COPY_LOOP;
  if (operation_usual_names(operation) > 1) return MECHANISM_SEVERAL_NAMES;
  // A name that was computed and could not be seen is seldom always the same.
  if (operation_usual_names(operation) == 0 || (!has_one_name(operation) && operation->tally.explored > 0))
    return is_mostly(operation, MARK_UNKNOWN_OBJECT) && !is_often(operation, MARK_LISTED_KEY)
               ? MECHANISM_UNKNOWN
               : MECHANISM_SEVERAL_NAMES;
  if (sees_many_maps(facts, operation)) return MECHANISM_MANY_MAPS;
  return operation_usual_operands(operation) > 0 ? MECHANISM_CACHED : MECHANISM_UNKNOWN;
}

static Mechanism of_enumeration(const Operation *operation) {
  if (is_often(operation, MARK_INHERITED)) return MECHANISM_INHERITED_KEYS;
  if (is_often(operation, MARK_INDEXED)) return MECHANISM_INDEXED_KEYS;
  if (operation_share(operation, MARK_DICTIONARY) >= LISTED_TABLE_SHARE) return MECHANISM_DICTIONARY_KEYS;
  return operation_usual_operands(operation) > 0 ? MECHANISM_CACHED : MECHANISM_UNKNOWN;
}

static Mechanism of_copy(const Facts *facts, const Operation *operation) {
  // State that is copied with a change gains a key now and then. An accumulator starts with none.
  if (is_often(operation, MARK_GROWN) && ever(operation, MARK_EMPTY)) return MECHANISM_GROWING_COPY;
  if (operation->kind != OPERATION_CLONE)
    return operation_share(operation, MARK_SAME_LAYOUT) > 1 - DECISIVE_SHARE &&
                   operation->kind == OPERATION_ASSIGN
               ? MECHANISM_CACHED
               : MECHANISM_COPY_BY_KEY;
  if (is_often(operation, MARK_DICTIONARY) || sees_many_maps(facts, operation)) return MECHANISM_COPY_BY_KEY;
  return operation_usual_operands(operation) > 0 ? MECHANISM_CACHED : MECHANISM_UNKNOWN;
}

static Mechanism mechanism_of(const Facts *facts, const Operation *operation) {
  if (operation_has_key(operation->kind)) return by_key(facts, operation);
  switch (operation->kind) {
    case OPERATION_VISIT: return MECHANISM_FROZEN_ELEMENTS;
    case OPERATION_FOR_IN:
    case OPERATION_KEYS: return of_enumeration(operation);
    case OPERATION_IMPORT: return MECHANISM_EXPORT_GETTER;
    case OPERATION_DEFINE: return MECHANISM_RUNTIME_DEFINE;
    default: return of_copy(facts, operation);
  }
}

// The interpreter records no operation for an access that only ever had plain indices.
static void add_indexed(Facts *facts) {
  Arena scratch = {0};
  bool *has_operation = ARENA_ARRAY(&scratch, bool, facts->sites.count);
  for (uint32_t i = 0; i < facts->operations.count; i++)
    if (facts->operations.items[i].site != NONE) has_operation[facts->operations.items[i].site] = true;
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    const Site *site = &facts->sites.items[i];
    if (site->kind != SITE_KEYED || has_operation[i] || site->heat == 0) continue;
    vec_push(&facts->arena, &facts->operations,
             (Operation){.kind = site->is_store ? OPERATION_STORE : OPERATION_LOAD,
                         .place = site->place,
                         .function = site->function,
                         .site = i,
                         .source = NONE});
  }
  arena_free(&scratch);
}

// Whether its key is fixed, so that its cache works as that of a named access, and the same splits slow it.
static bool is_as_named(const Operation *operation, const Site *site) {
  bool has_indices =
      site->tally.startup + site->tally.explored > operation->tally.startup + operation->tally.explored;
  return has_one_name(operation) && !operation->rare_names && !has_indices &&
         operation_share(operation, MARK_PASSED_KEY) == 0 && !is_mostly(operation, MARK_DICTIONARY);
}

static void add_tally(Tally *sum, const Tally *part) {
  tally_add_runs(sum, part);
  if (part->episodes <= sum->episodes) return;
  sum->episodes = part->episodes;
  sum->credible = part->credible;
}

// The primitives at a read.
typedef struct {
  Tally all, strings;
  Tally in_vain;          // Those that found nothing,
  uint32_t sorts_in_vain; // and how many sorts they were of.
  bool meet_records;
} Primitives;

static Primitives primitives_at(const Facts *facts, const Site *site) {
  Primitives found = {0};
  for (const Sighting *seen = site->sightings.items; seen < site->sightings.items + site->sightings.count;
       seen++) {
    if (seen->is_rare) continue;
    if (!(facts->steps.items[seen->step].flags & STEP_PRIMITIVE)) {
      found.meet_records |= map_info(facts->maps, seen->map).root_kind <= ROOT_CREATE;
      continue;
    }
    add_tally(&found.all, &seen->tally);
    if (strcmp(facts_root_name(facts, seen->map), "string") == 0) add_tally(&found.strings, &seen->tally);
    if (seen->was_nullish) add_tally(&found.in_vain, &seen->tally);
    found.sorts_in_vain += seen->was_nullish;
  }
  return found;
}

static double share_of_site(const Site *site, const Tally *tally) {
  return ((double)tally->startup + tally->explored) / ((double)site->tally.startup + site->tally.explored);
}

// How primitives fill the read's cache, if they do. It counts those to blame in `*tally`.
static Mechanism by_primitives(const Facts *facts, const Site *site, Tally *tally) {
  Primitives found = primitives_at(facts, site);
  uint32_t limit = cache_limit(facts->target), strings = (uint32_t)__builtin_popcount(site->string_maps);
  // Among the site's maps, all strings have one.
  bool is_full = site->state == CACHE_MEGAMORPHIC || site->maps.count + strings > limit + 1;
  bool may_be_full = is_full || (found.sorts_in_vain > 1 && site->maps.count >= limit);
  *tally = found.in_vain;
  if (may_be_full && share_of_site(site, tally) >= DECISIVE_SHARE) return MECHANISM_MIXED_PRIMITIVES;
  // The synthetic client passes primitives to any method that they have.
  *tally = found.all;
  if (is_full && found.meet_records && (tally->explored == 0 || site->state == CACHE_MEGAMORPHIC) &&
      share_of_site(site, tally) >= DECISIVE_SHARE)
    return MECHANISM_MIXED_PRIMITIVES;
  *tally = found.strings;
  return strings > limit && share_of_site(site, tally) >= DECISIVE_SHARE ? MECHANISM_MIXED_STRINGS
                                                                         : MECHANISM_CACHED;
}

static void add_probes(Facts *facts) {
  for (uint32_t i = 0; i < facts->sites.count; i++) {
    const Site *site = &facts->sites.items[i];
    if (site->key == NONE || site->is_store || site->on_error_path ||
        (site->state < CACHE_POLYMORPHIC && !site->string_maps))
      continue;
    Tally tally;
    Mechanism mechanism = by_primitives(facts, site, &tally);
    if (mechanism == MECHANISM_CACHED) continue;
    vec_push(&facts->arena, &facts->operations,
             (Operation){.kind = OPERATION_LOAD,
                         .place = site->place,
                         .function = site->function,
                         .site = i,
                         .tally = tally,
                         .source = NONE,
                         .name_count = 1,
                         .names = {site->key},
                         .mechanism = mechanism});
  }
}

void mechanisms_decide(Facts *facts) {
  add_indexed(facts);
  for (uint32_t i = 0; i < facts->operations.count; i++) {
    Operation *operation = &facts->operations.items[i];
    operation->mechanism = mechanism_of(facts, operation);
    if (operation->site == NONE) continue;
    Site *site = &facts->sites.items[operation->site];
    if (site->on_error_path) operation->flags |= STEP_ERROR_PATH;
    if (is_as_named(operation, site)) site->key = operation->names[0];
  }
  add_probes(facts);
}
