// The client's inputs start unknown. When the code first uses one as an object, it may become an object of
// the program's own that has the properties which that parameter is known to need.
#include "explore/explorer.h"

static const double GUESSES = 0.9, LEAST_MATCH = 0.6;
static const float GUESS_CREDIBILITY = 0.95F;

static uint32_t origin_with(Explorer *explorer, uint64_t seed, uint32_t depth) {
  uint32_t *id = table_slot(&explorer->arena, &explorer->origin_ids, seed);
  if (*id == NONE) {
    *id = explorer->origins.count;
    vec_push(&explorer->arena, &explorer->origins, (Origin){.seed = seed, .depth = depth});
  }
  return *id;
}

static uint32_t part_of(void *context, uint32_t origin, Key key) {
  Explorer *explorer = context;
  const Origin *whole = &explorer->origins.items[origin];
  if (whole->depth >= ORIGIN_DEPTH) return NONE;
  const KeyInfo *info = key.kind == KEY_NAME ? key_info(&explorer->vm->heap, key.id) : NULL;
  return origin_with(explorer, hash_mix(whole->seed, info && !info->is_invented ? info->hash : 0),
                     whole->depth + 1);
}

Value input_new(Explorer *explorer, uint64_t origin_seed, const IrParameter *declared, uint64_t seed) {
  Types types = declared ? types_of_declared(declared->type) : TYPE_ANY;
  if (types == TYPE_OBJECT) types = TYPE_ANY & ~TYPE_NULLISH; // A type's name may stand for anything.
  Value value = unknown_new(&explorer->vm->heap, declared && declared->array ? TYPE_ARRAY : types, seed);
  Unknown *input = as_unknown(value);
  if (declared && declared->array) input->element_types = (uint16_t)types;
  if (declared && declared->optional) input->types |= TYPE_UNDEFINED;
  input->source = SOURCE_INPUT;
  input->origin = origin_with(explorer, origin_seed, 0);
  return value;
}

static void note_use(Explorer *explorer, uint32_t id, Key key) {
  Origin *origin = &explorer->origins.items[id];
  origin->is_indexed |= key.kind == KEY_INDEX;
  if (key.kind != KEY_NAME || origin->keys.count == MOST_ORIGIN_KEYS) return;
  const Vm *vm = explorer->vm;
  if (key_info(&vm->heap, key.id)->is_invented ||
      object_find(vm->intrinsics[INTRINSIC_OBJECT_PROTOTYPE], key.id))
    return;
  uint32_t *seen = table_slot(&explorer->arena, &explorer->origin_keys, table_pair(id, key.id));
  if (*seen == NONE) vec_push(&explorer->arena, &origin->keys, key.id);
  *seen = 0;
}

// Keeps the `most` kinds with the highest hashes, so that one more kind in the program changes few choices.
static void keep_best(Explorer *explorer, IdVec *kept, uint32_t most, uint32_t kind, uint64_t seed) {
  const Kind *kinds = explorer->kinds.items;
  if (kept->count < most) {
    vec_push(&explorer->arena, kept, kind);
    return;
  }
  for (uint32_t i = 0; i < kept->count; i++) {
    if (hash_mix(seed, kinds[kind].seed) <= hash_mix(seed, kinds[kept->items[i]].seed)) continue;
    uint32_t displaced = kept->items[i];
    kept->items[i] = kind;
    kind = displaced;
  }
}

static void match_kinds(Explorer *explorer, Origin *origin) {
  Arena *scratch = explorer->vm->heap.arena;
  Table scores = {0};
  IdVec candidates = {0};
  uint32_t best = 0;
  for (uint32_t i = 0; i < origin->settled_keys; i++) {
    uint32_t key = origin->keys.items[i];
    IdVec kinds = key < explorer->kinds_by_key.count ? explorer->kinds_by_key.items[key] : (IdVec){0};
    for (uint32_t j = 0; j < kinds.count; j++) {
      uint32_t *score = table_slot(scratch, &scores, kinds.items[j]);
      if (*score == NONE) vec_push(scratch, &candidates, kinds.items[j]);
      *score = *score == NONE ? 1 : *score + 1;
      if (*score > best) best = *score;
    }
  }
  origin->matched_round = explorer->round;
  origin->kinds.count = 0;
  if (best < LEAST_MATCH * origin->settled_keys) return;
  IdVec plain = {0};
  for (uint32_t i = 0; i < candidates.count; i++) {
    uint32_t kind = candidates.items[i];
    if (table_get(&scores, kind) < best * 0.85) continue;
    bool is_plain = explorer->kinds.items[kind].is_plain;
    keep_best(explorer, is_plain ? &plain : &origin->kinds, is_plain ? 1 : MOST_GUESSES, kind, origin->seed);
  }
  // Records that merely have the same names are seldom meant for one parameter.
  if (origin->kinds.count == 0) origin->kinds = plain;
}

// The builtin types that have every name which the origin needs, if any do.
static Types builtin_match(const Explorer *explorer, const Origin *origin) {
  if (origin->settled_keys == 0 && !origin->was_indexed) return 0;
  Types types = TYPE_STRING | TYPE_ARRAY;
  for (uint32_t i = 0; i < origin->settled_keys; i++) {
    if (origin->keys.items[i] != NAME_LENGTH)
      types &= opaque_types_with_method(explorer->vm, name_key(origin->keys.items[i]));
  }
  return types == (TYPE_STRING | TYPE_ARRAY) ? TYPE_ARRAY : types;
}

static void become(Explorer *explorer, Unknown *input, uint32_t kind) {
  Vm *vm = explorer->vm;
  Object *object = pool_obtain(explorer, kind, hash_mix(input->seed, vm->path.salt));
  if (!object || !is_hole(input->resolved)) return;
  unknown_resolve(&vm->heap, input, object_value(object));
  object_add_flags(&vm->heap, object, OBJECT_SUPPLIED);
  const Entry *caller = explorer->calling == NONE ? NULL : &explorer->entries.items[explorer->calling];
  if (caller && caller->kind == ENTRY_CALL && !caller->is_internal && input->origin != NONE &&
      explorer->origins.items[input->origin].seed == hash_mix(caller->seed, 0)) {
    pool_note_user(explorer, kind, explorer->calling);
  }
  vm->heap.recorder.credibility *= GUESS_CREDIBILITY;
}

static void use(void *context, Unknown *input, Key key) {
  Explorer *explorer = context;
  Vm *vm = explorer->vm;
  note_use(explorer, input->origin, key);
  if (input->fields || input->is_guessed || !(input->types & TYPE_REFERENCE)) return;
  unknown_touch(&vm->heap, input);
  input->is_guessed = true;
  Origin *origin = &explorer->origins.items[input->origin];
  uint64_t seed = hash_mix(input->seed, vm->path.salt);
  Types builtin = builtin_match(explorer, origin);
  if (builtin & input->types) {
    // Now and then it stays unknown, in case there are more names to learn.
    if (key.kind != KEY_UNKNOWN && chance_of(seed, 0, GUESSES)) unknown_narrow(&vm->heap, input, builtin);
    return;
  }
  if (origin->matched_round != explorer->round) match_kinds(explorer, origin);
  if (origin->kinds.count == 0 || !(input->types & TYPE_OBJECT) || !chance_of(seed, 0, GUESSES)) return;
  become(explorer, input, origin->kinds.items[hash_mix(seed, 1) % origin->kinds.count]);
}

static bool inherits(const Kind *kind, uint32_t prototype) {
  for (uint32_t i = 0; i < kind->prototypes.count; i++) {
    if (kind->prototypes.items[i] == prototype) return true;
  }
  return false;
}

static void instance(void *context, Unknown *unknown, Object *prototype) {
  Explorer *explorer = context;
  if (explorer->round == 0 || unknown->fields || NAME_CONSTRUCTOR >= explorer->kinds_by_key.count) return;
  const IdVec *classes = &explorer->kinds_by_key.items[NAME_CONSTRUCTOR];
  uint64_t seed = hash_mix(unknown->seed, explorer->vm->path.salt);
  uint32_t chosen = NONE, matches = 0;
  for (uint32_t i = 0; i < classes->count && matches < MOST_GUESSES; i++) {
    if (!inherits(&explorer->kinds.items[classes->items[i]], prototype->id)) continue;
    if (hash_mix(seed, matches) % (matches + 1) == 0) chosen = classes->items[i];
    matches++;
  }
  if (chosen != NONE) become(explorer, unknown, chosen);
}

static void escape(void *context, Value value) {
  Explorer *explorer = context;
  if (explorer->round > 0) {
    pool_add(explorer, value);
  } else if (explorer->escaped.count < MOST_EXPORTED_OBJECTS) {
    vec_push(&explorer->arena, &explorer->escaped, value);
  }
}

void guess_connect(Explorer *explorer) {
  explorer->vm->client =
      (Client){.context = explorer, .use = use, .part = part_of, .instance = instance, .escape = escape};
}

void guess_learn(Explorer *explorer) {
  for (uint32_t i = 0; i < explorer->origins.count; i++) {
    Origin *origin = &explorer->origins.items[i];
    origin->settled_keys = origin->keys.count;
    origin->was_indexed = origin->is_indexed;
  }
}
