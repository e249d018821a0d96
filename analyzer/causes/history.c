#include "causes/history.h"

#include <math.h>

#include "base/hash.h"

typedef struct {
  Arena *arena;
  Histories *out;
  Table kind_ids;
  Table seen;
  Table tag_counts;
} Builder;

bool step_adds_key(const Step *step) {
  return step->kind >= STEP_LITERAL_KEY && step->kind <= STEP_ACCESSOR && step->key != NONE;
}

bool step_has_guessed_key(const Step *step) {
  return step->kind == STEP_KEYED_STORE && step->tally.startup == 0 && !(step->flags & STEP_BUILDING);
}

const Step *step_creation(const Facts *facts, uint32_t step) {
  return &facts->steps.items[facts->steps.items[step].creation];
}

bool step_is_part_of_making(const Facts *facts, const Step *step) {
  if (step->kind == STEP_LITERAL_KEY || step->kind == STEP_SPREAD_KEY) return true;
  if (!(step->flags & STEP_BUILDING)) return false;
  // To a reader, an instance is complete when `new` returns, unless the same function goes on to fill it.
  const Step *creation = &facts->steps.items[step->creation];
  return creation->kind != STEP_CONSTRUCT || step->flags & STEP_CONSTRUCTING ||
         step->function == creation->function;
}

const Kind *history_kind(const Histories *histories, uint32_t step) {
  return &histories->kinds.items[histories->items[step].kind];
}

typedef enum {
  SEEN_ROOT,
  SEEN_BUILDER,
  SEEN_KEY,
  SEEN_ANY_KEY,
  SEEN_TAG,
  SEEN_COMPUTED_KEY,
  SEEN_COPIED_KIND,
  SEEN_COPIED_KEY
} Topic;

static bool is_first_sight(Builder *builder, Topic topic, uint64_t owner, uint64_t item) {
  uint32_t *slot = table_slot_large(builder->arena, &builder->seen, hash_mix(hash_mix(topic, owner), item));
  bool is_first = *slot == NONE;
  *slot = 0;
  return is_first;
}

static uint32_t add_to_count(Arena *arena, Table *table, uint64_t key, uint32_t amount) {
  uint32_t *slot = table_slot(arena, table, key);
  return *slot = (*slot == NONE ? 0 : *slot) + amount;
}

static void add_tally(Tally *sum, const Tally *part) {
  tally_add_runs(sum, part);
  sum->episodes += part->episodes;
  sum->credible += part->credible;
}

static uint32_t kind_of_creation(Builder *builder, uint32_t id) {
  Histories *out = builder->out;
  const Step *step = &out->facts->steps.items[id];
  Place place = step->root == NONE ? NOWHERE : out->facts->roots.items[step->root].definition;
  bool is_defined = place.file != NONE;
  uint64_t name = hash_mix(place_hash(is_defined ? place : step->place), step->kind);
  uint32_t *slot = table_slot(builder->arena, &builder->kind_ids, name);
  if (*slot == NONE) {
    *slot = out->kinds.count;
    vec_push(builder->arena, &out->kinds, (Kind){.creation = id});
  }
  Kind *kind = &out->kinds.items[*slot];
  kind->objects += tally_total(&step->tally);
  add_tally(&kind->made, &step->tally);
  if (is_defined && is_first_sight(builder, SEEN_ROOT, *slot, step->root)) kind->roots++;
  return *slot;
}

static bool names_its_key(const Step *step) {
  return step->kind == STEP_LITERAL_KEY || step->kind == STEP_CLASS_FIELD || step->kind == STEP_NAMED_STORE;
}

static void count_key(Builder *builder, uint32_t id) {
  Histories *out = builder->out;
  const Step *step = &out->facts->steps.items[id];
  const History *history = &out->items[id];
  Kind *kind = &out->kinds.items[history->kind];
  bool is_new = step->flags & (STEP_BUILDING | STEP_UNSHARED);
  if (is_new && is_first_sight(builder, SEEN_BUILDER, history->kind, step->function)) kind->builders++;
  // A constructor that copies its options takes whatever keys and values the synthetic client makes up.
  bool is_made_up_option =
      step_has_guessed_key(step) ||
      (step->flags & STEP_CONSTRUCTING && step->kind == STEP_KEYED_STORE && step->tally.startup == 0);
  if (!is_made_up_option && is_first_sight(builder, SEEN_KEY, history->kind, step->key))
    vec_push(builder->arena, &kind->keys, step->key);
  if (history->key_count > kind->most_keys) kind->most_keys = history->key_count;

  if (step->kind == STEP_KEYED_STORE && history->birth == 0 &&
      is_first_sight(builder, SEEN_COMPUTED_KEY, history->kind, step->key))
    kind->computed_keys++;

  uint64_t field = table_pair(history->kind, step->key);
  if (step->constant != NONE && !is_made_up_option &&
      is_first_sight(builder, SEEN_TAG, field, step->constant)) {
    uint32_t tags = add_to_count(builder->arena, &builder->tag_counts, field, 1);
    if (tags > kind->tags) kind->tags = tags;
  }
  if (names_its_key(step)) return;
  uint64_t place = place_hash(step->place);
  if (is_first_sight(builder, SEEN_COPIED_KIND, place, history->kind)) {
    add_to_count(builder->arena, &out->copiers, place, GENERIC_COPY_KEYS / GENERIC_COPY_KINDS);
    add_to_count(builder->arena, &out->copied_kinds, place, 1);
  }
  if (is_first_sight(builder, SEEN_COPIED_KEY, place, step->key))
    add_to_count(builder->arena, &out->copiers, place, 1);
}

static void follow_keys(Builder *builder, uint32_t id) {
  const Facts *facts = builder->out->facts;
  const Step *step = &facts->steps.items[id];
  History *history = &builder->out->items[id];
  uint64_t key = hash_mix(1, step->key);
  if (step->kind == STEP_DELETE && step->key != NONE && history->key_count > 0) {
    history->set -= key;
    history->key_count--;
    // Where V8 rolls the deletion back, the keys are in the order that they had before the last was added.
    uint32_t added = history_find_key(facts, step->parent, step->key);
    if (added != NONE) history->order = builder->out->items[facts->steps.items[added].parent].order;
  }
  if (!step_adds_key(step)) return;
  bool is_copy = step_creation(facts, id)->kind == STEP_CLONE;
  bool is_at_birth = history->birth == history->order &&
                     (step->kind == STEP_COPIED_KEY || (step->kind == STEP_LITERAL_KEY && !is_copy));
  history->order = hash_mix(history->order, key);
  history->set += key;
  // Hash the key's text: its id shifts with any unrelated new name, which would change the bit.
  history->bits |= UINT64_C(1) << (hash_string(facts_key_text(facts, step->key)) & 63);
  if (history->key_count++ == 0) history->base = place_hash(step->place);
  if (is_at_birth) history->birth = history->order;
  if (step->kind != STEP_COPIED_KEY) {
    uint32_t *original = table_slot(builder->arena, &builder->out->originals, history->order);
    if (*original == NONE || (facts->steps.items[*original].flags & ~step->flags & STEP_RARE)) *original = id;
  }
  builder->out->kinds.items[history->kind].all_keys +=
      is_first_sight(builder, SEEN_ANY_KEY, history->kind, step->key);
  if (!(step->flags & STEP_RARE)) count_key(builder, id);
}

static uint32_t since(bool holds, uint32_t earlier, uint32_t now) {
  if (!holds) return NONE;
  return earlier == NONE ? now : earlier;
}

static void follow_states(const Facts *facts, History *history, uint32_t id) {
  const Step *step = &facts->steps.items[id];
  MapInfo info = map_info(facts->maps, step->map);
  bool is_array = info.root_kind == ROOT_ARRAY && elements_is_fast(info.elements);
  history->dictionary = since(info.is_dictionary, history->dictionary, id);
  history->sparse = since(info.elements == DICTIONARY_ELEMENTS, history->sparse, id);
  history->holes = since(is_array && elements_is_holey(info.elements), history->holes, id);

  ElementsKind width = elements_with_holes(info.elements);
  if (!is_array || width == HOLEY_SMI_ELEMENTS) {
    history->widening = NONE;
  } else if (history->widening == NONE ||
             width !=
                 elements_with_holes(map_info(facts->maps, facts->steps.items[step->parent].map).elements)) {
    history->widening = id;
  }
}

static void find_tables(Arena *arena, Histories *histories) {
  const Facts *facts = histories->facts;
  int64_t *lead = ARENA_ARRAY(arena, int64_t, histories->kinds.count); // Keyed reads less named reads.
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    for (uint32_t i = 0; i < site->sightings.count && !site->is_store; i++) {
      const Sighting *sighting = &site->sightings.items[i];
      int64_t reads = (int64_t)tally_total(&sighting->tally);
      if (sighting->step != NONE && !sighting->is_rare)
        lead[histories->items[sighting->step].kind] += site->key == NONE ? reads : sighting->absent - reads;
    }
  }
  for (uint32_t i = 0; i < histories->kinds.count; i++) {
    Kind *kind = &histories->kinds.items[i];
    kind->is_table = kind->computed_keys >= MIN_TABLE_KEYS && lead[i] >= 0 &&
                     facts->steps.items[kind->creation].kind != STEP_CONSTRUCT;
  }
}

static uint64_t next_step_identity(uint32_t parent, uint32_t key, uint32_t function) {
  return hash_mix(table_pair(parent, key), function);
}

bool history_is_constructed_further(const Histories *histories, uint32_t step, uint32_t key,
                                    uint32_t function) {
  return table_get(&histories->constructing, next_step_identity(step, key, function)) != NONE;
}

static void count_takers(Builder *builder, uint32_t id) {
  Histories *out = builder->out;
  const Step *step = &out->facts->steps.items[id];
  uint32_t *slot = table_slot(builder->arena, &out->taker_ids, place_hash(step->place));
  if (*slot == NONE) {
    *slot = out->takers.count;
    vec_push(builder->arena, &out->takers, (Takers){0});
  }
  Takers *takers = &out->takers.items[*slot];
  takers->all += facts_step_takers(out->facts, id);
  if (step_adds_key(step) && !step_is_part_of_making(out->facts, step))
    takers->late += facts_step_takers(out->facts, id);
}

const Takers *histories_takers(const Histories *histories, Place place) {
  uint32_t id = table_get(&histories->taker_ids, place_hash(place));
  return id == NONE ? NULL : &histories->takers.items[id];
}

Histories histories_build(Arena *arena, const Facts *facts) {
  Histories out = {.facts = facts, .items = ARENA_ARRAY(arena, History, facts->steps.count)};
  Builder builder = {.arena = arena, .out = &out};
  for (uint32_t id = 0; id < facts->steps.count; id++) {
    const Step *step = &facts->steps.items[id];
    uint32_t parent = step->parent;
    History *history = &out.items[id];
    if (parent == NONE) {
      *history = (History){.kind = kind_of_creation(&builder, id), .next_sibling = NONE};
      history->dictionary = history->holes = history->sparse = history->widening = NONE;
    } else {
      *history = out.items[parent];
      history->next_sibling = out.items[parent].first_child;
      out.items[parent].first_child = id;
      follow_keys(&builder, id);
      if (step_adds_key(step))
        add_to_count(arena, &out.order_objects, history->order,
                     (uint32_t)lround(facts_step_objects(facts, id)));
      if (step->flags & STEP_CONSTRUCTING)
        *table_slot_large(arena, &out.constructing, next_step_identity(parent, step->key, step->function)) =
            id;
    }
    history->first_child = NONE;
    count_takers(&builder, id);
    follow_states(facts, history, id);
  }
  find_tables(arena, &out);
  histories_find_misguesses(arena, &out);
  return out;
}

static void remove_key(const Facts *facts, IdVec *steps, uint32_t *count, uint32_t key) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < *count; i++)
    if (facts->steps.items[steps->items[i]].key != key) steps->items[kept++] = steps->items[i];
  *count = kept;
}

void history_keys(Arena *arena, const Facts *facts, uint32_t step, IdVec *out) {
  out->count = 0;
  for (; step != NONE; step = facts->steps.items[step].parent) vec_push(arena, out, step);
  for (uint32_t i = 0; i < out->count / 2; i++) {
    uint32_t first = out->items[i];
    out->items[i] = out->items[out->count - 1 - i];
    out->items[out->count - 1 - i] = first;
  }
  uint32_t kept = 0;
  for (uint32_t i = 0; i < out->count; i++) {
    const Step *next = &facts->steps.items[out->items[i]];
    if (next->kind == STEP_DELETE || next->kind == STEP_ACCESSOR) remove_key(facts, out, &kept, next->key);
    if (step_adds_key(next)) out->items[kept++] = out->items[i];
  }
  out->count = kept;
}

uint32_t history_find_key(const Facts *facts, uint32_t step, uint32_t key) {
  for (; step != NONE; step = facts->steps.items[step].parent)
    if (facts->steps.items[step].key == key && step_adds_key(&facts->steps.items[step])) return step;
  return NONE;
}

uint32_t history_find_step(const Facts *facts, uint32_t step, StepKind kind) {
  while (step != NONE && facts->steps.items[step].kind != kind) step = facts->steps.items[step].parent;
  return step;
}

// The objects with this history that go on to get `key`. Each step looked at uses up some of `budget`,
// and a rare one as much as it would in a sample.
static double count_getting(const Histories *histories, uint32_t step, uint32_t key, uint32_t flags,
                            double *budget) {
  const Step *steps = histories->facts->steps.items;
  double objects = 0;
  for (uint32_t child = histories->items[step].first_child; child != NONE && *budget > 0;
       child = histories->items[child].next_sibling) {
    *budget -= steps[child].flags & STEP_RARE ? facts_step_objects(histories->facts, child) : 1;
    if ((steps[child].flags & flags) != flags) continue;
    objects += steps[child].key == key ? facts_step_objects(histories->facts, child)
                                       : count_getting(histories, child, key, flags, budget);
  }
  return objects;
}

bool history_always_gets(const Histories *histories, uint32_t step, uint32_t key, uint32_t flags) {
  const Tally *tally = &histories->facts->steps.items[step].tally;
  double objects = facts_step_objects(histories->facts, step), budget = MAX_DESCENDANTS;
  double unfinished = (objects - tally->startup) / UNFINISHED_ONE_IN;
  return count_getting(histories, step, key, flags, &budget) >= objects - unfinished;
}

bool step_is_generic_copy(const Histories *histories, uint32_t id) {
  const Step *step = &histories->facts->steps.items[id];
  if (step->kind == STEP_COPIED_KEY) return true;
  if (step->kind == STEP_LITERAL_KEY) return step_creation(histories->facts, id)->kind == STEP_PARSE;
  if (names_its_key(step)) return false;
  uint32_t variety = table_get(&histories->copiers, place_hash(step->place));
  return variety != NONE && variety >= GENERIC_COPY_KEYS;
}

bool step_serves_many_kinds(const Histories *histories, uint32_t id) {
  uint32_t kinds = table_get(&histories->copied_kinds, place_hash(histories->facts->steps.items[id].place));
  return kinds != NONE && kinds >= GENERIC_COPY_KINDS;
}

bool kind_has_variants(const Kind *kind) {
  // Objects with optional fields have most of them in common; each variant has few of all the keys.
  return kind->builders >= MIN_VARIANTS &&
         (kind->tags >= MIN_VARIANTS || kind->keys.count >= VARIANT_KEY_RATIO * kind->most_keys);
}

// A string that only one object got may be its data.
static bool holds_tag(const Step *step) {
  return step_adds_key(step) && step->constant != NONE && tally_total(&step->tally) > 1;
}

uint32_t histories_tag(const Facts *facts, uint32_t left, uint32_t right) {
  const Step *steps = facts->steps.items;
  uint32_t tag = NONE;
  for (uint32_t depth = 0; left != NONE && depth < MAX_TAG_DEPTH; depth++, left = steps[left].parent) {
    if (!holds_tag(&steps[left])) continue;
    uint32_t other = history_find_key(facts, right, steps[left].key);
    if (other != NONE && holds_tag(&steps[other]) && steps[other].constant != steps[left].constant)
      tag = steps[left].key;
  }
  return tag;
}
