// What an input is taken for follows from the names that the code uses on it, and from what the program itself
// brings to the same accesses.
#include "explore/explorer.h"

static const double LEAST_MATCH = 0.6, NEAR_BEST = 0.85;
enum { UNPRECEDENTED = 0, XCALL = 0, XPOP = 0, XPREC = 1, XAGREE = 0 };

// How well a use agrees with a kind that has the key, as data or as a method.
static const uint8_t AGREEMENT[][2] = {[USE_READ] = {2, 1}, [USE_CALL] = {1, 2}, [USE_STORE] = {2, 0}};
enum { FULL_AGREEMENT = 2 };

uint32_t origin_with(Explorer *explorer, uint64_t seed, uint32_t depth) {
  uint32_t *id = table_slot(&explorer->arena, &explorer->origin_ids, seed);
  if (*id == NONE) {
    *id = explorer->origins.count;
    vec_push(&explorer->arena, &explorer->origins, (Origin){.seed = seed, .depth = depth});
  }
  return *id;
}

void origin_note_use(Explorer *explorer, uint32_t id, Key key) {
  Origin *origin = &explorer->origins.items[id];
  const Vm *vm = explorer->vm;
  origin->is_indexed |= key.kind == KEY_INDEX;
  if (key.kind != KEY_NAME || origin->uses.count == MOST_ORIGIN_KEYS || key_info(&vm->heap, key.id)->is_invented) return;
  uint32_t *seen = table_slot(&explorer->arena, &explorer->origin_keys, table_pair(id, key.id));
  if (*seen != NONE) return;
  *seen = 0;
  if (object_find(vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE], key.id)) return;
  const Instr *instr = vm->frame ? &vm->frame->code->ir->code.items[vm->frame->pc] : NULL;
  bool is_store = instr && instr->op == OP_SET_NAMED;
  vec_push(&explorer->arena, &origin->uses, (Use){key.id, is_store ? USE_STORE : opaque_is_method_call(vm) ? USE_CALL : USE_READ});
  if ((is_store || (instr && instr->op == OP_GET_NAMED)) && origin->sites.count < MOST_ORIGIN_SITES) {
    vec_push(&explorer->arena, &origin->sites, vm->frame->code->module->first_site + instr->d);
  }
}

static Types builtin_match(const Explorer *explorer, const Origin *origin) {
  if (origin->uses.count == 0 && !origin->is_indexed) return 0;
  Types types = TYPE_STRING | TYPE_ARRAY;
  for (uint32_t i = 0; i < origin->uses.count; i++) {
    Use use = origin->uses.items[i];
    if (use.key != NAME_LENGTH) types &= use.how == USE_CALL || !XCALL ? opaque_types_with_method(explorer->vm, name_key(use.key)) : 0;
  }
  return types == (TYPE_STRING | TYPE_ARRAY) ? TYPE_ARRAY : types;
}

typedef struct {
  uint32_t kind, agreement;
  uint32_t precedents; // Episodes in which the program itself brought one to the origin's accesses.
  uint32_t rank;
  uint64_t draw;
} Match;

typedef struct {
  Vec(Match) list;
  IdVec positions; // By kind: one more than its index in the list, or 0.
  uint32_t best;
} Matches;

static void find_matches(const Explorer *explorer, Arena *scratch, const Origin *origin, Matches *matches) {
  for (uint32_t i = 0; i < matches->list.count; i++) matches->positions.items[matches->list.items[i].kind] = 0;
  matches->list.count = matches->best = 0;
  for (uint32_t i = 0; i < origin->uses.count; i++) {
    Use use = origin->uses.items[i];
    Owners owners = use.key < explorer->owners.count ? explorer->owners.items[use.key] : (Owners){0};
    for (const Owner *owner = owners.items; owner && owner < owners.items + owners.count; owner++) {
      uint32_t *position = &matches->positions.items[owner->kind];
      if (*position == 0) {
        vec_push(scratch, &matches->list, (Match){.kind = owner->kind});
        *position = matches->list.count;
      }
      Match *match = &matches->list.items[*position - 1];
      match->agreement += XAGREE ? AGREEMENT[use.how][owner->is_method] : 2;
      if (match->agreement > matches->best) matches->best = match->agreement;
    }
  }
}

// Returns whether the program has brought any object of its own to the origin's accesses.
static bool count_precedents(const Explorer *explorer, const Origin *origin, Matches *matches) {
  const Facts *facts = explorer->vm->heap.facts;
  bool has_any = false;
  for (uint32_t i = 0; i < origin->sites.count; i++) {
    const Site *site = &facts->sites.items[origin->sites.items[i]];
    for (uint32_t j = 0; j < site->sightings.count; j++) {
      const Sighting *sighting = &site->sightings.items[j];
      uint32_t executions = sighting->tally.startup + sighting->tally.explored;
      uint32_t episodes = sighting->tally.startup + sighting->tally.credible;
      if (sighting->supplied * 2 > executions || episodes == 0) continue;
      has_any = true;
      uint32_t kind = kind_of_map(explorer, sighting->map);
      uint32_t position = kind == NONE ? 0 : matches->positions.items[kind];
      if (position) matches->list.items[position - 1].precedents += episodes;
    }
  }
  return has_any;
}

static int best_first(const void *left, const void *right) {
  const Match *a = left, *b = right;
  return a->rank != b->rank ? COMPARE(b->rank, a->rank) : COMPARE(b->draw, a->draw);
}

// Only to the next power of two, so that small changes elsewhere leave the order alone.
static uint32_t magnitude(uint32_t count) { return count ? 32 - (uint32_t)__builtin_clz(count) : 0; }

static void choose_kinds(Explorer *explorer, Origin *origin, Matches *matches, Arena *scratch) {
  double least = LEAST_MATCH * FULL_AGREEMENT * origin->uses.count;
  if (matches->best < least) return;
  bool has_precedent = XPREC && count_precedents(explorer, origin, matches);
  Vec(Match) fitting = {0};
  for (uint32_t i = 0; i < matches->list.count; i++) {
    Match match = matches->list.items[i];
    const Kind *kind = &explorer->kinds.items[match.kind];
    if (match.precedents ? match.agreement < least : match.agreement < matches->best * NEAR_BEST || (has_precedent && !UNPRECEDENTED)) continue;
    match.rank = magnitude(match.precedents) << 16 | (uint32_t)!kind->is_plain << 8 | (XPOP || kind->is_plain ? magnitude(kind->sightings) : 0);
    match.draw = hash_mix(origin->seed, kind->seed);
    vec_push(scratch, &fitting, match);
  }
  vec_sort(&fitting, best_first);
  for (uint32_t i = 0; i < fitting.count && i < MOST_GUESSES; i++) {
    const Match *match = &fitting.items[i];
    // Records that merely have the same names are seldom meant for one parameter.
    if (i > 0 && !match->precedents && (fitting.items[0].precedents || explorer->kinds.items[match->kind].is_plain)) break;
    vec_push(&explorer->arena, &origin->kinds, match->kind);
  }
}

void origins_learn(Explorer *explorer) {
  Arena scratch = {0};
  Matches matches = {0};
  vec_reserve(&scratch, &matches.positions, explorer->kinds.count);
  for (uint32_t i = 0; i < explorer->origins.count; i++) {
    Origin *origin = &explorer->origins.items[i];
    origin->builtin = builtin_match(explorer, origin);
    origin->kinds.count = 0;
    if (origin->uses.count == 0) continue;
    find_matches(explorer, &scratch, origin, &matches);
    choose_kinds(explorer, origin, &matches, &scratch);
  }
  arena_free(&scratch);
}
