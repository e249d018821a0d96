// What an input is taken for follows from the names that the code uses on it, and from what the program
// itself brings to the same accesses.
#include "clients/synthetic/explorer.h"

enum { LEAST_FAMILY = 3, MOST_FAMILY = 24 };

uint32_t origin_with(Explorer *explorer, uint64_t seed, uint32_t depth) {
  uint32_t *id = table_slot_large(&explorer->arena, &explorer->origin_ids, seed);
  if (*id == NONE) {
    *id = explorer->origins.count;
    vec_push_large(&explorer->arena, &explorer->origins, (Origin){.seed = seed, .depth = depth});
  }
  return *id;
}

static bool wants_key(const Origin *origin, uint32_t key) {
  return origin->keys.count < MOST_ORIGIN_KEYS && !ids_contain(&origin->keys, key);
}

void origin_add_key(Explorer *explorer, Origin *origin, uint32_t key) {
  if (!wants_key(origin, key)) return;
  origin->is_changed = true;
  vec_push(&explorer->arena, &origin->keys, key);
}

void origin_add_site(Explorer *explorer, Origin *origin, uint32_t site) {
  if (site != NONE && origin->sites.count < MOST_ORIGIN_SITES)
    vec_push(&explorer->arena, &origin->sites, site);
}

void origin_note_use(Explorer *explorer, uint32_t id, Key key) {
  Origin *origin = &explorer->origins.items[id];
  if (key.kind == KEY_INDEX && !origin->is_indexed) origin->is_indexed = origin->is_changed = true;
  if (key.kind != KEY_NAME || !wants_key(origin, key.id) || key_info(explorer->heap, key.id)->is_invented ||
      object_find(run_intrinsic(explorer->vm, INTRINSIC_OBJECT_PROTOTYPE), key.id))
    return;
  origin_add_key(explorer, origin, key.id);
  origin_add_site(explorer, origin, run_current_site(explorer->vm));
}

static Types builtin_match(const Explorer *explorer, const Origin *origin) {
  if (origin->keys.count == 0 && !origin->is_indexed) return 0;
  Types types = TYPE_STRING | TYPE_ARRAY;
  for (uint32_t i = 0; i < origin->keys.count; i++) {
    uint32_t key = origin->keys.items[i];
    if (key != NAME_LENGTH) types &= opaque_types_with_method(explorer->vm, name_key(key));
  }
  return types == (TYPE_STRING | TYPE_ARRAY) ? TYPE_ARRAY : types;
}

typedef struct {
  uint32_t kind, shared_keys;
  bool is_tagged;    // By the first name that is read.
  uint32_t own_uses; // Episodes in which the program itself brought one to the origin's accesses.
  uint32_t rank;
  uint64_t draw;
} Match;

typedef struct {
  Match *list; // Has room for every kind.
  uint32_t count;
  uint32_t *positions; // By kind: one more than its index in the list, or 0.
  uint32_t best;
} Matches;

static void find_matches(const Explorer *explorer, const Origin *origin, Matches *matches) {
  for (uint32_t i = 0; i < matches->count; i++) matches->positions[matches->list[i].kind] = 0;
  matches->count = matches->best = 0;
  for (uint32_t i = 0; i < origin->keys.count; i++) {
    uint32_t key = origin->keys.items[i];
    Owners owners = key < explorer->owners.count ? explorer->owners.items[key] : (Owners){0};
    if (owners.count > MOST_CANDIDATES) owners.count = MOST_CANDIDATES;
    for (const Owner *owner = owners.items; owner && owner < owners.items + owners.count; owner++) {
      uint32_t *position = &matches->positions[owner->kind];
      if (*position == 0) {
        matches->list[matches->count++] = (Match){.kind = owner->kind};
        *position = matches->count;
      }
      Match *match = &matches->list[*position - 1];
      match->is_tagged |= i == 0 && owner->is_tag;
      if (++match->shared_keys > matches->best) matches->best = match->shared_keys;
    }
  }
}

static uint32_t count_own_uses(const Explorer *explorer, const Origin *origin, Matches *matches) {
  uint32_t roots = 0;
  const Facts *facts = explorer->facts;
  for (uint32_t i = 0; i < origin->sites.count; i++) {
    Sightings seen = record_sightings(explorer->heap->recorder, origin->sites.items[i]);
    for (uint32_t j = 0; j < seen.count; j++) {
      const Sighting *sighting = &seen.items[j];
      uint32_t executions = sighting->tally.startup + sighting->tally.explored;
      uint32_t episodes = sighting->tally.startup + sighting->tally.credible;
      if (sighting->supplied * 2 > executions || episodes == 0) continue;
      roots |= 1U << map_info(facts->maps, sighting->map).root_kind;
      uint32_t kind = kind_of_map(explorer, sighting->map);
      uint32_t position = kind == NONE ? 0 : matches->positions[kind];
      if (position) matches->list[position - 1].own_uses += episodes;
    }
  }
  return roots;
}

static int best_first(const void *left, const void *right) {
  const Match *a = left, *b = right;
  return a->rank != b->rank ? COMPARE(b->rank, a->rank) : COMPARE(b->draw, a->draw);
}

typedef Vec(Match) Choice;

static void take_best(Explorer *explorer, Origin *origin, Choice *choice, uint32_t most) {
  vec_sort(choice, best_first);
  for (uint32_t i = 0; i < choice->count && i < most; i++)
    vec_push(&explorer->arena, &origin->kinds, choice->items[i].kind);
}

static void choose_kinds(Explorer *explorer, Origin *origin, Matches *matches, Arena *scratch) {
  double least = LEAST_MATCH * origin->keys.count;
  uint32_t roots = count_own_uses(explorer, origin, matches);
  Choice family = {0}, usual = {0}, classes = {0}, records = {0};
  for (uint32_t i = 0; i < matches->count; i++) {
    Match match = matches->list[i];
    const Kind *kind = &explorer->kinds.items[match.kind];
    bool fits = match.shared_keys >= least && match.shared_keys >= matches->best * NEAR_BEST;
    match.draw = hash_mix(origin->seed, kind->seed);
    if (match.is_tagged && (fits || matches->best < least)) vec_push(scratch, &family, match);
    match.rank = kind->is_plain ? magnitude(match.own_uses) << 8 | magnitude(kind->times_held) : 0;
    if (match.own_uses && match.shared_keys >= least) vec_push(scratch, &usual, match);
    if (fits) vec_push(scratch, kind->is_plain ? &records : &classes, match);
  }
  if (family.count >= LEAST_FAMILY) {
    take_best(explorer, origin, &family, MOST_FAMILY);
  } else if (usual.count > 0) {
    take_best(explorer, origin, &usual, MOST_GUESSES);
  } else if (roots & 1U << ROOT_CONSTRUCTOR) {
    return; // The program passes an instance there that no client can get.
  } else if (classes.count > 0 && !(roots & 1U << ROOT_LITERAL)) {
    take_best(explorer, origin, &classes, MOST_GUESSES);
  } else {
    // Records that merely have the same names are seldom meant for one parameter.
    take_best(explorer, origin, &records, 1);
  }
}

void origins_learn(Explorer *explorer) {
  Arena scratch = {0}, choices = {0};
  Matches matches = {
      .list = ARENA_ARRAY(&scratch, Match, explorer->kinds.count),
      .positions = ARENA_ARRAY(&scratch, uint32_t, explorer->kinds.count),
  };
  for (uint32_t i = 0; i < explorer->origins.count; i++) {
    Origin *origin = &explorer->origins.items[i];
    origin->builtin = builtin_match(explorer, origin);
    origin->kinds.count = 0;
    if (origin->keys.count == 0) continue;
    find_matches(explorer, origin, &matches);
    choose_kinds(explorer, origin, &matches, &choices);
    arena_reset(&choices);
  }
  arena_free(&choices);
  arena_free(&scratch);
}
