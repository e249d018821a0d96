// Compares two histories that meet at an access, and blames the steps at which they part.
#include "causes/blame.h"

enum { SEVERAL_STORES = 3 }; // Fewer may all be under one condition.

typedef struct {
  Causes *causes;
  const Step *steps;
  SlowAccess access;
  IdVec keys, other_keys; // The steps that added the properties of SlowAccess.step and SlowAccess.other.
} Comparison;

static bool is_plain(const Step *creation) {
  return creation->kind != STEP_CONSTRUCT && creation->kind != STEP_OBJECT_CREATE;
}

static bool is_engine_made(const Step *creation) {
  return creation->kind == STEP_BUILTIN || creation->kind == STEP_ARRAY || creation->kind == STEP_PRESIZED;
}

// Whether both began as the same thing: by one constructor, by one literal, or with the same keys.
static bool share_lineage(const Histories *histories, uint32_t left, uint32_t right) {
  const History *first = &histories->items[left];
  const History *second = &histories->items[right];
  const Step *creation = step_creation(histories->facts, left);
  const Step *other = step_creation(histories->facts, right);
  if (creation->root != other->root) return false;
  return first->kind == second->kind || (first->birth != 0 && first->birth == second->birth);
}

uint32_t split_likeness(const Histories *histories, uint32_t left, uint32_t right) {
  const History *first = &histories->items[left];
  const History *second = &histories->items[right];
  bool same_lineage = share_lineage(histories, left, right);
  if (first->dictionary != NONE || second->dictionary != NONE) return same_lineage ? LIKE_DICTIONARY : 0;
  if (first->set != second->set)
    return same_lineage ? LIKE_SAME_LINEAGE - (uint32_t)__builtin_popcountll(first->bits ^ second->bits) : 0;
  if (same_lineage) return LIKE_SAME_KEYS_AND_LINEAGE;

  const Step *creation = step_creation(histories->facts, left);
  const Step *other = step_creation(histories->facts, right);
  if (is_engine_made(creation) || is_engine_made(other)) return 0;
  if (first->kind == second->kind) return LIKE_SAME_KEYS;
  const MapTable *maps = histories->facts->maps;
  if (!is_plain(creation) &&
      map_info(maps, creation->map).prototype.index == map_info(maps, other->map).prototype.index)
    return LIKE_SAME_KEYS;
  // Two classes with the same fields differ on purpose. A literal is compared with an instance only if they
  // share
  // two keys or more, and with another literal if they share one.
  uint32_t plain = is_plain(creation) + is_plain(other);
  return plain > 0 && plain + first->key_count > 2 ? LIKE_SAME_KEYS : 0;
}

// Replaces `extra` with those of `keys` whose property is not among `others`.
static void keep_extra(const Comparison *comparison, const IdVec *keys, const IdVec *others, IdVec *extra) {
  const Step *steps = comparison->steps;
  for (uint32_t i = 0; i < keys->count && extra->count < MAX_BLAMED_KEYS; i++) {
    uint32_t key = steps[keys->items[i]].key;
    bool is_shared = i < others->count && steps[others->items[i]].key == key;
    for (uint32_t j = 0; j < others->count && !is_shared; j++) is_shared = steps[others->items[j]].key == key;
    if (!is_shared) extra->items[extra->count++] = keys->items[i];
  }
}

static uint32_t count_steps_in(const Step *steps, uint32_t step, uint32_t function) {
  uint32_t count = 0;
  for (; steps[step].parent != NONE; step = steps[step].parent) count += steps[step].function == function;
  return count;
}

// A history from a run's log has no future to look at. If it lacks all that a constructor of its class sets,
// that constructor has yet to get there.
static bool awaits_constructor(const Comparison *comparison, uint32_t step, const Step *store) {
  const Facts *facts = comparison->causes->facts;
  uint32_t whole = comparison->access.step + comparison->access.other - step;
  return step >= facts->steps.count - facts->logged_steps && store->function != NONE &&
         facts->functions.items[store->function].is_constructor &&
         count_steps_in(comparison->steps, step, store->function) == 0 &&
         count_steps_in(comparison->steps, whole, store->function) >= SEVERAL_STORES;
}

// Leaves out the properties that the object lacks only because its constructor has yet to reach them.
static void drop_yet_to_come(const Comparison *comparison, uint32_t step, IdVec *missing) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < missing->count; i++) {
    uint32_t key = comparison->steps[missing->items[i]].key;
    if (!history_always_gets(&comparison->causes->histories, step, key, STEP_BUILDING) &&
        !awaits_constructor(comparison, step, &comparison->steps[missing->items[i]]))
      missing->items[kept++] = missing->items[i];
  }
  missing->count = kept;
}

// A copy has the properties of its source, so the blame lies with whatever gave them to the source.
static uint32_t original_of(const Histories *histories, uint32_t step) {
  const Step *steps = histories->facts->steps.items;
  if (steps[step].kind != STEP_COPIED_KEY) return step;
  uint32_t original = table_get(&histories->originals, histories->items[step].order);
  if (original == NONE || steps[original].kind == STEP_LITERAL_KEY) return NONE;
  // If every instance gets it, the copies differ only because their sources are of different kinds.
  bool is_always_set =
      history_always_gets(histories, steps[original].creation, steps[original].key, STEP_CONSTRUCTING);
  return is_always_set ? NONE : original;
}

// A store can add its field both to objects that are being built and to finished ones. Which of them made-up
// calls bring to be compared is chance, so there the store has one kind for all.
CauseKind field_cause_kind(const Histories *histories, const Step *step) {
  const Takers *takers = histories_takers(histories, step->place);
  bool is_late = step->tally.explored > 0 && takers->all > 0
                     ? takers->late >= MIN_LATE_SHARE * takers->all
                     : !step_is_part_of_making(histories->facts, step);
  return is_late ? CAUSE_LATE_FIELD : CAUSE_CONDITIONAL_FIELD;
}

// A copy of something unknown, such as the caller's options, may have had the property all along.
static bool is_on_callers_copy(const Facts *facts, SlowAccess access) {
  StepKind creation = step_creation(facts, access.step)->kind;
  const Sighting *sighting = site_sighting(&facts->sites.items[access.site], access.step);
  return (creation == STEP_CLONE || creation == STEP_REST) && sighting->is_doubtful &&
         sighting->tally.startup == 0;
}

// A literal that adds several keys to a spread makes another type, and does not set an optional field.
static bool extends_copy(const Comparison *comparison, const IdVec *extra) {
  uint32_t written = 0;
  for (uint32_t i = 0; i < extra->count; i++)
    written += comparison->steps[extra->items[i]].kind == STEP_LITERAL_KEY;
  return written >= MIN_SUBTYPE_KEYS;
}

static bool blame_extra_keys(const Comparison *comparison, const IdVec *extra, SlowAccess access) {
  const Histories *histories = &comparison->causes->histories;
  if (extends_copy(comparison, extra)) return false;
  bool is_explained = true;
  uint32_t previous = NONE;
  for (uint32_t i = 0; i < extra->count; i++) {
    uint32_t id = original_of(histories, extra->items[i]);
    if (id == NONE) return false;
    const Step *step = &comparison->steps[id];
    if (step->kind == STEP_LITERAL_KEY && step_creation(histories->facts, id)->kind != STEP_CLONE)
      return false;
    // It takes names from the program, and no real caller replaces a method that way.
    if (step_has_guessed_key(step) && step->flags & STEP_SHADOWS) continue;
    bool is_generic = step_is_generic_copy(histories, id) || is_on_callers_copy(histories->facts, access);
    bool follows = step->parent == previous && history_always_gets(histories, previous, step->key, 0);
    CauseKind kind = field_cause_kind(histories, step);
    blame_step(comparison->causes, kind, id, NONE, access,
               is_generic || follows || step_has_guessed_key(step));
    is_explained &= !is_generic;
    previous = id;
  }
  return is_explained;
}

static bool is_set_by_constructor(const Comparison *comparison, const IdVec *extra) {
  if (extra->count == 0) return true;
  const Step *step = &comparison->steps[extra->items[0]];
  return step->flags & STEP_BUILDING && step->function != NONE &&
         comparison->causes->facts->functions.items[step->function].is_constructor;
}

static bool compare_key_sets(const Comparison *comparison) {
  const Histories *histories = &comparison->causes->histories;
  SlowAccess access = comparison->access;
  uint32_t storage[2][MAX_BLAMED_KEYS];
  IdVec extra = {.items = storage[0]};
  IdVec other_extra = {.items = storage[1]};
  keep_extra(comparison, &comparison->keys, &comparison->other_keys, &extra);
  keep_extra(comparison, &comparison->other_keys, &comparison->keys, &other_extra);

  bool both_differ = extra.count > 0 && other_extra.count > 0;
  if (kind_has_variants(history_kind(histories, access.step))) return false;
  if (!is_set_by_constructor(comparison, &extra) || !is_set_by_constructor(comparison, &other_extra)) {
    if (both_differ && histories_tag(histories->facts, access.step, access.other) != NONE) return false;
  }
  drop_yet_to_come(comparison, access.other, &extra);
  drop_yet_to_come(comparison, access.step, &other_extra);
  bool is_explained = blame_extra_keys(comparison, &extra, access);
  return blame_extra_keys(comparison, &other_extra, swap_sides(access)) && is_explained;
}

// Of two orders of keys, the usual one is that of the whole program, whichever two places happen to meet.
static uint64_t objects_like(const Histories *histories, uint32_t step, uint32_t other) {
  const History *own = &histories->items[step], *rival = &histories->items[other];
  uint32_t in_order = own->set == rival->set && own->order != rival->order
                          ? table_get(&histories->order_objects, own->order)
                          : NONE;
  return in_order != NONE ? in_order : tally_total(&histories->facts->steps.items[step].tally);
}

// Whether the first history is the exception to the second, and so the one to change.
static bool is_exception(const Histories *histories, uint32_t left, uint32_t right) {
  const Facts *facts = histories->facts;
  const Step *creation = step_creation(facts, left);
  const Step *other = step_creation(facts, right);
  if (is_plain(creation) != is_plain(other)) return is_plain(creation);
  if (!is_plain(creation) && creation->kind != other->kind) return creation->kind == STEP_OBJECT_CREATE;
  bool is_literal =
      creation->kind == STEP_LITERAL && histories->items[left].birth == histories->items[left].order;
  bool other_is =
      other->kind == STEP_LITERAL && histories->items[right].birth == histories->items[right].order;
  if (is_literal != other_is) return other_is;
  uint64_t objects = objects_like(histories, left, right), others = objects_like(histories, right, left);
  uint64_t majority = facts->steps.items[left].tally.explored > 0 ? CLEAR_GUESSED_MAJORITY : CLEAR_MAJORITY;
  if (objects * majority <= others || others * majority <= objects) return objects < others;
  return facts_compare_places(facts, creation->place, other->place) > 0;
}

static bool compare_orders(const Comparison *comparison) {
  const Histories *histories = &comparison->causes->histories;
  const IdVec *keys = &comparison->keys;
  const IdVec *others = &comparison->other_keys;
  for (uint32_t i = 0; i < keys->count && i < others->count; i++) {
    uint32_t step = keys->items[i];
    uint32_t rival = others->items[i];
    if (comparison->steps[step].key == comparison->steps[rival].key) continue;
    bool is_generic = step_is_generic_copy(histories, step);
    blame_step(comparison->causes, CAUSE_ORDER, step, rival, comparison->access, is_generic);
    return !is_generic;
  }
  return false;
}

// The step, on one path only, that changed the map without changing the keys; or NONE.
static uint32_t lone_change(const Facts *facts, uint32_t step, uint32_t other) {
  static const StepKind CHANGES[] = {STEP_INTEGRITY, STEP_RECONFIGURE, STEP_DEFINE, STEP_ACCESSOR};
  for (uint32_t i = 0; i < COUNT_OF(CHANGES); i++) {
    uint32_t change = history_find_step(facts, step, CHANGES[i]);
    if (change != NONE && history_find_step(facts, other, CHANGES[i]) == NONE) return change;
  }
  return NONE;
}

static bool compare_constructions(const Comparison *comparison) {
  Causes *causes = comparison->causes;
  const Facts *facts = causes->facts;
  SlowAccess access = comparison->access;
  MapInfo first = map_info(facts->maps, comparison->steps[access.step].map);
  MapInfo second = map_info(facts->maps, comparison->steps[access.other].map);
  uint32_t step = comparison->steps[access.step].creation;
  uint32_t rival = comparison->steps[access.other].creation;
  if (map_equal(first.root, second.root)) {
    if (lone_change(facts, access.step, access.other) == NONE) access = swap_sides(access);
    step = lone_change(facts, access.step, access.other);
    rival = comparison->steps[access.other].creation;
    if (step == NONE) return first.elements != second.elements;
  }
  if (is_engine_made(step_creation(facts, step))) return true;
  // Code that makes both shapes is not to blame: its input decides.
  if (place_equal(comparison->steps[step].place, comparison->steps[rival].place)) return false;
  uint32_t last = comparison->keys.count > 0 ? *vec_last(&comparison->keys) : NONE;
  bool is_generic = last != NONE && comparison->steps[last].kind == STEP_KEYED_STORE &&
                    step_is_generic_copy(&causes->histories, last);
  blame_step(causes, CAUSE_CONSTRUCTION, step, rival, access, is_generic);
  return true;
}

static bool compare(Comparison *comparison) {
  const Facts *facts = comparison->causes->facts;
  const History *first = &comparison->causes->histories.items[comparison->access.step];
  const History *second = &comparison->causes->histories.items[comparison->access.other];
  if (first->set != second->set) return compare_key_sets(comparison);
  // A class and a literal would differ in any order.
  bool share_root = step_creation(facts, comparison->access.step)->root ==
                    step_creation(facts, comparison->access.other)->root;
  if (first->order != second->order && share_root) return compare_orders(comparison);
  return compare_constructions(comparison);
}

static bool is_prototype(const Facts *facts, uint32_t step) {
  return history_find_step(facts, step, STEP_BECOME_PROTOTYPE) != NONE;
}

bool blame_split(Causes *causes, SlowAccess access) {
  const Facts *facts = causes->facts;
  const Histories *histories = &causes->histories;
  const History *first = &histories->items[access.step];
  const History *second = &histories->items[access.other];
  if (differ_by_swap(facts, access)) return blame_swap(causes, access);
  // The event that made the dictionary is blamed on its own.
  if (first->dictionary != NONE || second->dictionary != NONE) return true;
  if (first->kind == second->kind &&
      step_creation(facts, access.step)->root != step_creation(facts, access.other)->root)
    return blame_roots(causes, access);
  // V8 gives each prototype a map of its own, however it was built.
  if (is_prototype(facts, access.step) || is_prototype(facts, access.other)) return false;

  if (is_exception(histories, access.other, access.step)) access = swap_sides(access);
  Comparison comparison = {causes, facts->steps.items, access, causes->scratch[0], causes->scratch[1]};
  history_keys(causes->arena, facts, access.step, &comparison.keys);
  history_keys(causes->arena, facts, access.other, &comparison.other_keys);
  causes->scratch[0] = comparison.keys;
  causes->scratch[1] = comparison.other_keys;
  return compare(&comparison);
}
