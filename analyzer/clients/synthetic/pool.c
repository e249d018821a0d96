// The objects that the client holds in an episode. Apart from the stock, nothing outlives the episode but the
// knowledge of how to get one of each kind again.
#include "clients/synthetic/explorer.h"

static bool is_ours(Value prototype) {
  return is_object(prototype) && !(as_object(prototype)->flags & OBJECT_BUILTIN);
}

static void add_key(Explorer *explorer, Kind *kind, uint32_t key) {
  const KeyInfo *info = key_info(explorer->heap, key);
  if (info->is_invented) return;
  vec_push(&explorer->arena, &kind->keys, key);
  if (!info->is_private) kind->seed = hash_mix(kind->seed, info->hash);
}

static bool is_namespace(const Object *object) {
  uint32_t functions = 0;
  for (uint32_t i = 0; i < object->property_count; i++)
    functions += is_kind(object->properties[i].value, OBJECT_FUNCTION);
  return !(object->flags & OBJECT_FLEETING) && !is_ours(object->prototype) &&
         functions * 2 > object->property_count;
}

static uint32_t add_kind(Explorer *explorer, Object *object, uint32_t id) {
  Kind kind = {.id = id,
               .step = object->step,
               .is_plain = !is_ours(object->prototype),
               .is_namespace = is_namespace(object)};
  kind.seed = hash_string(facts_root_name(explorer->facts, object->map));
  for (Value link = object_value(object); is_ours(link); link = as_object(link)->prototype) {
    const Object *holder = as_object(link);
    if (holder != object) vec_push(&explorer->arena, &kind.prototypes, holder->id);
    for (uint32_t i = 0; i < holder->property_count; i++) add_key(explorer, &kind, holder->properties[i].key);
  }
  vec_push(&explorer->arena, &explorer->kinds, kind);
  entries_add_methods(explorer, explorer->kinds.count - 1, object);
  return explorer->kinds.count - 1;
}

uint32_t kind_of_map(const Explorer *explorer, MapId map) {
  ObjectId prototype = map_info(explorer->heap->maps, map).prototype;
  uint32_t kind = table_get(&explorer->kind_ids, kind_identity(false, prototype.index));
  return kind != NONE ? kind : table_get(&explorer->kind_ids, kind_identity(true, map.index));
}

static bool has_long_chain(const Object *object) {
  uint32_t length = 0;
  for (Value link = object->prototype; is_ours(link); link = as_object(link)->prototype) {
    if (++length > LONGEST_CHAIN) return true;
  }
  return false;
}

uint32_t kind_of(Explorer *explorer, Object *object) {
  enum { WIDEST_RECORD = 96 };
  uint64_t identity;
  if (object->flags & (OBJECT_BUILTIN | OBJECT_INPUT | OBJECT_PROTOTYPE) || object->kind == OBJECT_FUNCTION)
    return NONE;
  if (is_ours(object->prototype)) {
    identity = kind_identity(false, as_object(object->prototype)->id);
  } else {
    bool is_record =
        object->kind == OBJECT_PLAIN && object->property_count > 0 && object->property_count <= WIDEST_RECORD;
    if (!is_record || map_is_dictionary(explorer->heap->maps, object->map)) return NONE;
    identity = kind_identity(true, object->map.index);
  }
  uint32_t kind = table_get(&explorer->kind_ids, identity);
  if (kind == NONE && !has_long_chain(object)) {
    kind = add_kind(explorer, object, (uint32_t)identity);
    table_set(&explorer->arena, &explorer->kind_ids, identity, kind);
  }
  return kind;
}

void pool_note_user(Explorer *explorer, uint32_t kind, uint32_t entry) {
  uint32_t *seen = table_slot(&explorer->arena, &explorer->user_ids, table_pair(kind, entry));
  if (*seen == NONE) vec_push(&explorer->arena, &explorer->kinds.items[kind].users, entry);
  *seen = 0;
}

// NULL if the kind has enough that are nearer.
static Producer *find_producer(Explorer *explorer, Kind *kind, uint32_t entry, uint32_t distance) {
  enum { MOST_NEWER_PRODUCERS = 32 };
  Producer *weakest = NULL;
  for (uint32_t i = 0; i < kind->candidate_producers.count; i++) {
    Producer *producer = &kind->candidate_producers.items[i];
    if (producer->entry == entry) return producer;
    if (!weakest || producer->distance > weakest->distance) weakest = producer;
  }
  Producer producer = {.entry = entry, .distance = distance};
  if (kind->candidate_producers.count < MOST_NEWER_PRODUCERS) {
    vec_push(&explorer->arena, &kind->candidate_producers, producer);
    return vec_last(&kind->candidate_producers);
  }
  if (!weakest || distance >= weakest->distance) return NULL;
  *weakest = producer;
  return weakest;
}

static void add_recipe(Producer *producer, uint64_t seed) {
  for (uint32_t i = 0; i < MOST_RECIPES; i++) {
    if (producer->recipes[i] == seed) return;
  }
  producer->recipes[producer->clean_successes++ % MOST_RECIPES] = seed;
}

static void note_producer(Explorer *explorer, Kind *kind, uint32_t distance) {
  Producer *producer = find_producer(explorer, kind, explorer->calling, distance);
  if (!producer) return;
  if (distance < producer->distance) producer->distance = distance;
  if (producer->last_seed == explorer->call_seed) return;
  producer->last_seed = explorer->call_seed;
  producer->successes++;
  if (!episode_passed_error(explorer->vm)) add_recipe(producer, explorer->call_seed);
}

void pool_merge_producer(Explorer *explorer, uint32_t kind, const Producer *found) {
  Producer *producer = find_producer(explorer, &explorer->kinds.items[kind], found->entry, found->distance);
  if (!producer) return;
  if (found->distance < producer->distance) producer->distance = found->distance;
  producer->successes += found->successes;
  uint32_t kept = found->clean_successes < MOST_RECIPES ? found->clean_successes : MOST_RECIPES;
  producer->clean_successes += found->clean_successes - kept;
  for (uint32_t i = 0; i < kept; i++) add_recipe(producer, found->recipes[i]);
}

typedef struct {
  Pooled items[POOL_SCAN];
  uint32_t count;
} Scan;

static void reach(Explorer *explorer, Scan *scan, Value value, uint32_t distance) {
  value = resolved(value);
  if (!is_object(value) || distance > POOL_DISTANCE || scan->count == POOL_SCAN) return;
  Object *object = as_object(value);
  if (object->kind == OBJECT_FUNCTION || !(object->flags & OBJECT_FLEETING)) return;
  uint32_t *seen = table_slot(explorer->heap->arena, &explorer->pooled, value.bits);
  if (*seen != NONE) return;
  *seen = 0;
  scan->items[scan->count++] = (Pooled){object, NONE, distance};
}

static void reach_parts(Explorer *explorer, Scan *scan, Pooled whole) {
  enum { MOST_ELEMENTS = 4 };
  const Object *object = whole.object;
  for (uint32_t i = 0; i < object->property_count; i++) {
    const Property *property = &object->properties[i];
    if (is_object(property->value) && is_public_key(explorer, property->key))
      reach(explorer, scan, property->value, whole.distance + 1);
  }
  // A list of results is as good as the results.
  for (uint32_t i = 0; i < object->allocated && i < MOST_ELEMENTS; i++)
    reach(explorer, scan, object->elements[i], whole.distance);
}

void pool_hold(Explorer *explorer, Pooled pooled) {
  explorer->kinds.items[pooled.kind].times_held++;
  if (explorer->pool.count < POOL_SIZE) vec_push(explorer->heap->arena, &explorer->pool, pooled);
}

void pool_add(Explorer *explorer, Value value) {
  Scan scan;
  scan.count = 0;
  reach(explorer, &scan, value, 0);
  for (uint32_t i = 0; i < scan.count; i++) {
    Pooled found = scan.items[i];
    reach_parts(explorer, &scan, found);
    found.kind = kind_of(explorer, found.object);
    if (found.kind == NONE) continue;
    pool_hold(explorer, found);
    if (explorer->calling != NONE)
      note_producer(explorer, &explorer->kinds.items[found.kind], found.distance);
  }
}

static Object *held(const Explorer *explorer, uint32_t kind, uint32_t from, uint64_t seed) {
  Object *chosen = NULL;
  uint32_t matches = 0;
  for (uint32_t i = from; i < explorer->pool.count; i++) {
    if (explorer->pool.items[i].kind == kind && hash_mix(seed, matches) % (matches + 1) == 0)
      chosen = explorer->pool.items[i].object;
    matches += explorer->pool.items[i].kind == kind;
  }
  return chosen;
}

// Where random inputs mostly fail, those that did not are given again.
uint64_t pool_choose_seed(const Producer *producer, uint64_t seed) {
  uint32_t count = producer->clean_successes < MOST_RECIPES ? producer->clean_successes : MOST_RECIPES;
  if (count == 0 || happens(seed, SALT_CALL, fmax(producer->reliability, TRIES_ANEW))) return seed;
  return producer->recipes[seed % count];
}

static void call_producer(Explorer *explorer, const Producer *producer, uint64_t seed) {
  uint64_t ticks = run_work(explorer->vm).ticks;
  explorer->nesting++;
  call_entry(explorer, producer->entry, NULL, pool_choose_seed(producer, seed));
  explorer->nesting--;
  stock_note_cost(explorer, producer, run_work(explorer->vm).ticks - ticks);
}

static Object *produce(Explorer *explorer, uint32_t kind, uint64_t seed) {
  enum { ATTEMPTS = 2 };
  uint32_t before = explorer->pool.count;
  for (uint32_t attempt = 0; attempt < ATTEMPTS && explorer->nesting < MOST_NESTING; attempt++) {
    const Kind *wanted = &explorer->kinds.items[kind];
    if (wanted->producers.count == 0) break;
    // The best producer most often, and always when there is little room left to fail.
    double draw = hash_fraction(hash_mix(seed, attempt));
    uint32_t rank =
        attempt > 0 || explorer->nesting > 1 ? 0 : (uint32_t)(draw * draw * wanted->producers.count);
    Producer producer = wanted->producers.items[rank];
    const Stock *stock = &explorer->entries.items[producer.entry].stock;
    if (stock->batches.count) {
      stock_take(explorer, stock, kind, hash_mix(seed, attempt));
    } else {
      call_producer(explorer, &producer, hash_mix(seed, attempt));
    }
    Object *made = held(explorer, kind, before, seed);
    if (made) return made;
  }
  return NULL;
}

Object *pool_obtain(Explorer *explorer, uint32_t kind, uint64_t seed) {
  Object *at_hand = held(explorer, kind, 0, seed);
  Value sample = explorer->kinds.items[kind].sample;
  if (at_hand && happens(seed, 1, TAKES_HELD)) return at_hand;
  if (is_object(sample) && happens(seed, 2, TAKES_SAMPLE)) return as_object(sample);
  Object *made = produce(explorer, kind, seed);
  if (made) prepare_object(explorer, made, seed);
  return made ? made : at_hand ? at_hand : is_object(sample) ? as_object(sample) : NULL;
}

// Lower is better: public before internal, then what was known first, which keeps a kind from needing itself.
static uint64_t rank_of(const Explorer *explorer, const Producer *producer) {
  const Entry *entry = &explorer->entries.items[producer->entry];
  uint64_t tier =
      (uint64_t)entry->is_internal << 8 | (uint64_t)(entry->kind == ENTRY_METHOD) << 4 | producer->distance;
  uint64_t rarity = (uint64_t)__builtin_clz(producer->successes);
  return tier << 48 | rarity << 40 | entry->seed >> 24;
}

static void settle_producers(Explorer *explorer, Kind *kind) {
  Producer *items = kind->candidate_producers.items;
  for (uint32_t i = 1; i < kind->candidate_producers.count; i++) {
    for (uint32_t j = i; j > 0 && rank_of(explorer, &items[j]) < rank_of(explorer, &items[j - 1]); j--) {
      Producer moved = items[j];
      items[j] = items[j - 1];
      items[j - 1] = moved;
    }
  }
  kind->settled_users = kind->users.count;
  kind->producers.count = 0;
  for (uint32_t i = 0; i < kind->candidate_producers.count && i < MOST_PRODUCERS; i++) {
    if (i > 0 && explorer->entries.items[items[i].entry].is_internal) break;
    items[i].reliability =
        (float)items[i].clean_successes / (float)explorer->entries.items[items[i].entry].calls;
    vec_push(&explorer->arena, &kind->producers, items[i]);
  }
}

static bool is_tag(const Facts *facts, const Kind *kind, uint32_t key) {
  for (uint32_t id = kind->step; id != NONE; id = facts->steps.items[id].parent) {
    if (facts->steps.items[id].key == key) return facts->steps.items[id].constant != NONE;
  }
  return false;
}

static void index_kind(Explorer *explorer, uint32_t id) {
  const Kind *kind = &explorer->kinds.items[id];
  for (uint32_t i = 0; i < kind->keys.count && !kind->is_namespace; i++) {
    uint32_t key = kind->keys.items[i];
    vec_reserve(&explorer->arena, &explorer->owners, key + 1);
    if (explorer->owners.count <= key) explorer->owners.count = key + 1;
    Owners *owners = &explorer->owners.items[key];
    if (owners->count > 0 && vec_last(owners)->kind == id) continue;
    vec_push(&explorer->arena, owners, (Owner){id, is_tag(explorer->facts, kind, key)});
  }
}

void pool_learn(Explorer *explorer) {
  for (uint32_t i = 0; i < explorer->kinds.count; i++) settle_producers(explorer, &explorer->kinds.items[i]);
  for (; explorer->settled_kinds < explorer->kinds.count; explorer->settled_kinds++)
    index_kind(explorer, explorer->settled_kinds);
}
