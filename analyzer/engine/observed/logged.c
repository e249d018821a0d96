// Adds steps to the facts for the maps of a real run that the interpreter never made.
#include <ctype.h>

#include "engine/observed/replay.h"

enum {
  // V8 places a literal's transitions at the start of its statement.
  MAX_LITERAL_DISTANCE = 4000,
  MAX_STATEMENT_DISTANCE = 200,
  // Counts are not logged for maps. Each added step is taken by a part of these, so none seems certain.
  ADDED_OBJECTS = 1 << 20,
  FIRST_PROTOTYPE = 1 << 30,
  MAX_LITERAL_ROOTS = 120,
};

// Making steps.

static void name_root(Facts *facts, MapId map, const char *name) {
  vec_reserve(&facts->arena, &facts->root_names, map.index + 1);
  if (facts->root_names.count <= map.index) facts->root_names.count = map.index + 1;
  if (!facts->root_names.items[map.index]) facts->root_names.items[map.index] = name;
}

static Step blank_step(StepKind kind, Located at) {
  return (Step){.parent = NONE,
                .kind = kind,
                .key = NONE,
                .constant = NONE,
                .place = at.place,
                .function = at.function,
                .root = NONE};
}

static uint32_t add_creation(Replay *replay, Step step, MapId map, const char *name) {
  Facts *facts = replay->facts;
  step.map = map;
  step.elements = map_info(facts->maps, map).elements;
  step.creation = facts->steps.count;
  step.tally = (Tally){.startup = ADDED_OBJECTS};
  name_root(facts, map, arena_string(&facts->arena, name));
  vec_push(&facts->arena, &facts->steps, step);
  return step.creation;
}

static ObjectId new_prototype(Replay *replay) { return (ObjectId){FIRST_PROTOTYPE + replay->prototypes++}; }

static bool has_key(const Replay *replay, uint32_t step, uint32_t key) {
  while (step != NONE && step_at(replay, step)->key != key) step = step_at(replay, step)->parent;
  return step != NONE;
}

static MapId map_after(Replay *replay, uint32_t parent, const Step *step) {
  MapTable *maps = replay->facts->maps;
  MapId from = step_at(replay, parent)->map;
  if (step->kind == STEP_INTEGRITY) return map_set_integrity(maps, from, INTEGRITY_FROZEN);
  if (step->kind == STEP_SET_PROTOTYPE) return map_set_prototype(maps, from, new_prototype(replay));
  if (step->kind == STEP_DELETE || step->key == NONE) return map_normalise(maps, from);
  return has_key(replay, parent, step->key) ? from
                                            : map_add_field(maps, from, (KeyId){step->key}, 0, STORE_DEFINE);
}

// One object in `ways` takes it.
static uint32_t add_step(Replay *replay, uint32_t parent, Step step, uint32_t ways) {
  Facts *facts = replay->facts;
  step.map = map_after(replay, parent, &step);
  const Step *before = step_at(replay, parent);
  uint32_t objects = before->tally.startup + before->tally.explored;
  step.parent = parent;
  step.creation = before->creation;
  step.elements = before->elements;
  step.tally = (Tally){.startup = objects / ways};
  name_root(facts, step.map, facts_root_name(facts, before->map));
  vec_push(&facts->arena, &facts->steps, step);
  return facts->steps.count - 1;
}

static uint32_t key_of(Replay *replay, const char *name) {
  Facts *facts = replay->facts;
  if (!name) return names_add_unique(&facts->arena, &facts->keys, text_of("[computed]"));
  uint32_t known = table_get(&replay->key_ids, hash_string(name));
  return known != NONE ? known : names_intern(&facts->arena, &facts->keys, text_of(name));
}

// The steps of a history, taken again from another creation.
static uint32_t copy_path(Replay *replay, uint32_t id, uint32_t creation) {
  Step step = *step_at(replay, id);
  if (step.parent == NONE) return creation;
  const Tally *before = &step_at(replay, step.parent)->tally;
  bool is_certain =
      step.tally.startup + step.tally.explored >= before->startup + before->explored - before->explored / 4;
  return add_step(replay, copy_path(replay, step.parent, creation), step, is_certain ? 1 : 2);
}

static uint32_t add_root(Replay *replay, Step creation, Root root) {
  Facts *facts = replay->facts;
  root.map = map_root_constructor(facts->maps, new_prototype(replay), 0, HOLEY_ELEMENTS);
  creation.root = facts->roots.count;
  vec_push(&facts->arena, &facts->roots, root);
  return add_creation(replay, creation, root.map, *root.name ? root.name : "anonymous");
}

// Finding the code.

static const Located UNLOCATED = {NULL, {NONE, {0, 0}}, NONE};

static bool is_op(const Module *module, const Instr *instr, Span span, const void *op) {
  (void)module, (void)span;
  return instr->op == *(const Op *)op;
}

static bool names_key(const Module *module, const Instr *instr, Span span, const void *name) {
  (void)span;
  return name && (instr->op == OP_SET_NAMED || instr->op == OP_DEFINE_NAMED) &&
         text_is(module->ir->names.texts.items[instr->c], name);
}

static bool adds_any_key(const Module *module, const Instr *instr, Span span, const void *context) {
  (void)module, (void)span, (void)context;
  return instr->op == OP_SET_KEYED || instr->op == OP_DEFINE_KEYED || instr->op == OP_SPREAD_OBJECT ||
         instr->op == OP_CLONE_OBJECT;
}

static Located find_op(const Replay *replay, Place at, uint32_t reach, Op op) {
  return code_find(replay->index, at, reach, is_op, &op);
}

static Located find_store(const Replay *replay, uint32_t id) {
  Place at = place_of(replay, id);
  Located named = code_find(replay->index, at, 0, names_key, replay->maps[id].name);
  Located keyed = code_find(replay->index, at, 0, adds_any_key, NULL);
  if (named.instr || keyed.instr)
    return named.instr && (!keyed.instr || place_contains(keyed.place, named.place)) ? named : keyed;
  return code_find(replay->index, at, MAX_LITERAL_DISTANCE, names_key, replay->maps[id].name);
}

static StepKind kind_of_store(const Instr *instr) {
  if (!instr) return STEP_ASSIGN; // A builtin's, for which V8 logs no position.
  switch (instr->op) {
    case OP_SET_NAMED: return STEP_NAMED_STORE;
    case OP_SET_KEYED: return STEP_KEYED_STORE;
    case OP_SPREAD_OBJECT: return STEP_SPREAD_KEY;
    case OP_CLONE_OBJECT: return STEP_COPIED_KEY;
    default: return instr->flags & IR_FLAG_FIELD ? STEP_CLASS_FIELD : STEP_LITERAL_KEY;
  }
}

static Place definition_of(const Replay *replay, const char *name) {
  Place found = NOWHERE;
  const Facts *facts = replay->facts;
  for (uint32_t i = 0; *name && i < facts->functions.count; i++) {
    const Function *function = &facts->functions.items[i];
    if (strcmp(function->name, name) != 0) continue;
    if (found.file != NONE) return NOWHERE;
    found = (Place){function->place.file, function->head};
  }
  return found;
}

// Histories from the log alone.

static uint32_t make_root(Replay *replay, uint32_t id) {
  MapTable *maps = replay->facts->maps;
  const ObservedMap *map = &replay->maps[id];
  const char *name = arena_string(&replay->facts->arena, last_name(map->name));
  if (map->origin == ORIGIN_CLASS) {
    Step creation = blank_step(STEP_CONSTRUCT,
                               find_op(replay, place_of(replay, id), MAX_STATEMENT_DISTANCE, OP_CONSTRUCT));
    return add_root(replay, creation,
                    (Root){.name = name, .definition = definition_of(replay, name), .replacement = NOWHERE});
  }
  if (map->origin == ORIGIN_CREATED)
    return add_root(replay, blank_step(STEP_OBJECT_CREATE, UNLOCATED),
                    (Root){.name = "", .definition = NOWHERE, .replacement = NOWHERE});
  for (ElementsKind kind = 0; map->origin == ORIGIN_ARRAY && elements_is_fast(kind); kind++) {
    if (strcmp(name, elements_kind_name(kind)) == 0)
      return add_creation(replay, blank_step(STEP_ARRAY, UNLOCATED), map_root_array(maps, kind), "Array");
  }
  if (map->origin == ORIGIN_LITERAL || map->origin >= ORIGIN_ADDED)
    return add_creation(replay, blank_step(STEP_LITERAL, UNLOCATED), map_root_literal(maps, 0, 0), "literal");
  Step creation = blank_step(STEP_BUILTIN, UNLOCATED);
  creation.flags = map->origin == ORIGIN_PRIMITIVE ? STEP_PRIMITIVE : 0;
  return add_creation(replay, creation, map_root_builtin(maps, new_prototype(replay), HOLEY_ELEMENTS),
                      map->origin == ORIGIN_ARRAY ? "Array"
                      : *name                     ? name
                                                  : "object");
}

static uint32_t depth_of(const Replay *replay, uint32_t id) {
  uint32_t depth = 0;
  for (; replay->maps[id].parent != NONE; id = replay->maps[id].parent) depth++;
  return depth;
}

// Literals share the start of their transitions, so the keys before this one are its own too.
static uint32_t make_literal(Replay *replay, uint32_t id, Located literal, uint32_t keys) {
  const ObservedMap *map = &replay->maps[id];
  if (map->parent == NONE) {
    MapId root =
        map_root_literal(replay->facts->maps, keys < MAX_LITERAL_ROOTS ? keys : MAX_LITERAL_ROOTS, 0);
    return add_creation(replay, blank_step(STEP_LITERAL, literal), root, "literal");
  }
  Step step = blank_step(STEP_LITERAL_KEY, literal);
  step.key = key_of(replay, map->name);
  step.flags = STEP_BUILDING;
  return add_step(replay, make_literal(replay, map->parent, literal, keys), step, 1);
}

static uint32_t guess_flags(const Replay *replay, uint32_t parent, Located store) {
  uint32_t known = table_get(&replay->by_place, place_key(store.place));
  if (store.instr && known != NONE)
    return step_at(replay, known)->flags &
           (STEP_BUILDING | STEP_CONSTRUCTING | STEP_UNSHARED | STEP_GENERATED);
  if (!store.instr) return STEP_BUILDING;
  const Step *creation = step_at(replay, step_at(replay, parent)->creation);
  const Function *function = &replay->facts->functions.items[store.function];
  bool is_own_constructor =
      function->is_constructor || strcmp(function->name, facts_root_name(replay->facts, creation->map)) == 0;
  if (creation->kind == STEP_CONSTRUCT && (is_own_constructor || store.instr->op == OP_DEFINE_NAMED))
    return STEP_BUILDING | STEP_CONSTRUCTING;
  return creation->function == store.function || creation->place.file == NONE ? STEP_BUILDING : 0;
}

static uint32_t count_children(const Replay *replay, uint32_t parent) {
  const Observations *run = replay->index->run->placed->observations;
  uint32_t children = 0;
  for (uint32_t i = parent + 1; i < run->maps.count; i++) children += run->maps.items[i].parent == parent;
  return children;
}

// Whether an object is seen with this map other than by a store that is about to add to it.
static bool is_read(const Replay *replay, uint32_t map) {
  const Observations *run = replay->index->run->placed->observations;
  for (const HotSpot *spot = run->spots.items; spot < run->spots.items + run->spots.count; spot++) {
    for (uint32_t i = 0; i < spot->maps.count && !spot->is_store; i++)
      if (spot->maps.items[i] == map) return true;
  }
  return false;
}

static uint32_t make_added(Replay *replay, uint32_t id) {
  const ObservedMap *map = &replay->maps[id];
  Located store = find_store(replay, id);
  Step step = blank_step(kind_of_store(store.instr), store);
  if (step.kind == STEP_LITERAL_KEY && replay->maps[root_of(replay, id)].origin == ORIGIN_LITERAL)
    return make_literal(replay, id, find_op(replay, store.place, 0, OP_NEW_OBJECT), depth_of(replay, id));
  uint32_t parent = replay_map(replay, map->parent, NULL);
  step.key = key_of(replay, map->name);
  step.flags = guess_flags(replay, parent, store);
  // No first value could stand in for a key that is data, so its store is not blamed.
  if (!map->name) step.flags |= STEP_GENERATED;
  // The objects go each way alike, and some go no further.
  uint32_t children = count_children(replay, map->parent);
  bool is_certain = step.flags & STEP_BUILDING && children == 1 && !is_read(replay, map->parent);
  return add_step(replay, parent, step, is_certain ? 1 : children + 1);
}

// The name in `delete a.b`, or NONE.
static uint32_t deleted_key(Replay *replay, Place place) {
  const char *source = replay->index->run->loaded.items[place.file]->text.bytes;
  uint32_t start = place.span.end;
  while (start > place.span.start && (isalnum((uint8_t)source[start - 1]) || strchr("_$", source[start - 1])))
    start--;
  if (start == place.span.end || start == place.span.start || source[start - 1] != '.') return NONE;
  return key_of(replay, arena_copy(replay->arena, source + start, place.span.end - start));
}

static uint32_t make_changed(Replay *replay, uint32_t id) {
  const ObservedMap *map = &replay->maps[id];
  uint32_t parent = map->parent == NONE ? make_root(replay, id) : replay_map(replay, map->parent, NULL);
  Step step = blank_step(map->origin == ORIGIN_LOCKED    ? STEP_INTEGRITY
                         : map->origin == ORIGIN_SWAPPED ? STEP_SET_PROTOTYPE
                                                         : STEP_RECONFIGURE,
                         UNLOCATED);
  Located deletion = map->origin == ORIGIN_DELETED
                         ? find_op(replay, place_of(replay, id), MAX_STATEMENT_DISTANCE, OP_DELETE)
                         : UNLOCATED;
  uint32_t key = deletion.instr ? deleted_key(replay, deletion.place) : NONE;
  if (key != NONE) {
    step = blank_step(STEP_DELETE, deletion);
    step.key = key;
  }
  return add_step(replay, parent, step, 2);
}

uint32_t replay_from_log(Replay *replay, uint32_t id) {
  const ObservedMap *map = &replay->maps[id];
  if (map->origin < ORIGIN_ADDED) return make_root(replay, id);
  return map->origin == ORIGIN_ADDED && map->parent != NONE ? make_added(replay, id)
                                                            : make_changed(replay, id);
}

uint32_t replay_copy(Replay *replay, uint32_t step, uint32_t id) {
  uint32_t root = root_of(replay, id), creation = table_get(&replay->steps, root);
  Step model = *step_at(replay, step_at(replay, step)->creation);
  if (replay->maps[root].origin == ORIGIN_LITERAL || model.root == NONE) {
    MapId map = map_root_literal(replay->facts->maps, MAX_LITERAL_ROOTS - root % (MAX_LITERAL_ROOTS / 2), 0);
    creation = add_creation(replay, model, map, "literal");
  } else if (creation == NONE) {
    creation = add_root(replay, model, replay->facts->roots.items[model.root]);
  }
  return copy_path(replay, step, creation);
}

bool replay_is_literal(const Replay *replay, uint32_t id) {
  return replay->maps[id].origin == ORIGIN_ADDED &&
         replay->maps[root_of(replay, id)].origin == ORIGIN_LITERAL &&
         kind_of_store(find_store(replay, id).instr) == STEP_LITERAL_KEY;
}
