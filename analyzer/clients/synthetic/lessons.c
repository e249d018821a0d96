// Carries what the client knows to a replica, and back what it has learned there.
#include "clients/synthetic/explorer.h"

// The lists in entries, kinds and origins only grow during a round. So a copy can share their items, if it
// takes its own before it adds one, or learns.
#define SHARE(vec) ((vec).capacity = (vec).count)

Explorer lessons_copy(const Explorer *original) {
  Explorer copy = *original;
  Arena arena = {0};
  vec_unshare(&arena, &copy.entries);
  vec_unshare(&arena, &copy.kinds);
  vec_unshare(&arena, &copy.origins);
  copy.entry_ids = table_copy(&arena, &copy.entry_ids);
  copy.user_ids = table_copy(&arena, &copy.user_ids);
  copy.kind_ids = table_copy(&arena, &copy.kind_ids);
  copy.origin_ids = table_copy(&arena, &copy.origin_ids);
  copy.last_entry = ARENA_ARRAY(&arena, uint32_t, original->function_count);
  memset(&copy.orders, 0, sizeof copy.orders);
  for (Entry *entry = copy.entries.items; entry < copy.entries.items + copy.entries.count; entry++) {
    SHARE(entry->receivers);
    SHARE(entry->reached);
    entry->calls = 0;
  }
  for (Kind *kind = copy.kinds.items; kind < copy.kinds.items + copy.kinds.count; kind++) {
    SHARE(kind->users);
    kind->times_held = 0;
    memset(&kind->candidate_producers, 0, sizeof kind->candidate_producers);
  }
  for (Origin *origin = copy.origins.items; origin < copy.origins.items + copy.origins.count; origin++) {
    SHARE(origin->keys);
    SHARE(origin->sites);
    origin->is_changed = false;
  }
  copy.arena = arena;
  return copy;
}

// What entries_add_first has not found is a method, or the first closure of its code.
static void move_later_entry(Entry *entry, Vm *vm) {
  entry->code = run_code(vm, entry->function);
  if (entry->kind != ENTRY_METHOD) entry->callee = object_value(entry->code->first_closure);
}

void lessons_move(Explorer *explorer, const Explorer *first) {
  explorer->vm = first->vm;
  explorer->heap = first->heap;
  explorer->facts = first->facts;
  for (uint32_t id = 0; id < explorer->entries.count; id++) {
    Entry *entry = &explorer->entries.items[id];
    if (id >= first->entries.count) {
      move_later_entry(entry, explorer->vm);
      continue;
    }
    entry->code = first->entries.items[id].code;
    entry->callee = first->entries.items[id].callee;
    entry->self = first->entries.items[id].self;
  }
  for (uint32_t id = 0; id < first->kinds.count; id++)
    explorer->kinds.items[id].sample = first->kinds.items[id].sample;
  inputs_connect(explorer);
}

typedef struct {
  Explorer *explorer;
  const Renaming *renaming;
  uint32_t *entries, *kinds; // By an id in the shard.
  uint32_t older_kinds;      // Those that the explorer had before.
} Merge;

static IdVec renamed_ids(Arena *arena, IdVec ids, const uint32_t *renaming) {
  vec_unshare(arena, &ids);
  for (uint32_t i = 0; i < ids.count; i++) ids.items[i] = renaming[ids.items[i]];
  return ids;
}

static uint32_t match_kind(const Merge *merge, const Kind *found) {
  Explorer *explorer = merge->explorer;
  Kind kind = {.seed = found->seed, .is_plain = found->is_plain, .is_namespace = found->is_namespace};
  kind.id = (kind.is_plain ? merge->renaming->maps : merge->renaming->objects)[found->id];
  uint32_t *id = table_slot(&explorer->arena, &explorer->kind_ids, kind_identity(kind.is_plain, kind.id));
  if (*id != NONE) return *id;
  kind.step = merge->renaming->steps[found->step];
  kind.keys = renamed_ids(&explorer->arena, found->keys, merge->renaming->keys);
  kind.prototypes = renamed_ids(&explorer->arena, found->prototypes, merge->renaming->objects);
  vec_push(&explorer->arena, &explorer->kinds, kind);
  return *id = explorer->kinds.count - 1;
}

static void merge_entry(const Merge *merge, Entry *entry, const Entry *found) {
  entry->calls += found->calls;
  entry->was_seen_changing |= found->was_seen_changing;
  for (uint32_t i = found->settled_receivers; i < found->receivers.count; i++) {
    uint32_t kind = merge->kinds[found->receivers.items[i]];
    if (kind >= merge->older_kinds) vec_push(&merge->explorer->arena, &entry->receivers, kind);
  }
  if (!found->is_active) return;
  entry->episodes = found->episodes;
  entry->histories = found->histories;
  entry->credit = found->credit;
  for (uint32_t i = entry->reached.count; i < found->reached.count; i++)
    vec_push(&merge->explorer->arena, &entry->reached, found->reached.items[i]);
}

static void merge_kind(const Merge *merge, uint32_t id, const Kind *found) {
  Explorer *explorer = merge->explorer;
  explorer->kinds.items[id].times_held += found->times_held;
  for (uint32_t i = found->settled_users; i < found->users.count; i++)
    pool_note_user(explorer, id, merge->entries[found->users.items[i]]);
  for (uint32_t i = 0; i < found->candidate_producers.count; i++)
    pool_merge_producer(explorer, id, &found->candidate_producers.items[i]);
}

static void merge_origin(const Merge *merge, const Origin *found) {
  Explorer *explorer = merge->explorer;
  uint32_t id = origin_with(explorer, found->seed, found->depth);
  Origin *origin = &explorer->origins.items[id];
  origin->is_indexed |= found->is_indexed;
  for (uint32_t i = 0; i < found->keys.count; i++)
    origin_add_key(explorer, origin, merge->renaming->keys[found->keys.items[i]]);
  for (uint32_t i = 0; i < found->sites.count; i++) {
    if (!ids_contain(&origin->sites, found->sites.items[i]))
      origin_add_site(explorer, origin, found->sites.items[i]);
  }
}

void lessons_merge(Explorer *explorer, const Explorer *known, const Explorer *shard,
                   const Renaming *renaming) {
  Arena scratch = {0};
  Merge merge = {.explorer = explorer,
                 .renaming = renaming,
                 .entries = renaming_new(&scratch, shard->entries.count, known->entries.count),
                 .kinds = renaming_new(&scratch, shard->kinds.count, known->kinds.count),
                 .older_kinds = explorer->kinds.count};
  for (uint32_t id = known->kinds.count; id < shard->kinds.count; id++)
    merge.kinds[id] = match_kind(&merge, &shard->kinds.items[id]);
  for (uint32_t id = 0; id < shard->entries.count; id++) {
    const Entry *found = &shard->entries.items[id];
    if (id >= known->entries.count)
      merge.entries[id] =
          entries_method(explorer, run_code(explorer->vm, found->function), renaming->keys[found->key]);
    merge_entry(&merge, &explorer->entries.items[merge.entries[id]], found);
  }
  for (uint32_t id = 0; id < shard->kinds.count; id++)
    merge_kind(&merge, merge.kinds[id], &shard->kinds.items[id]);
  for (uint32_t id = 0; id < shard->origins.count; id++) {
    if (shard->origins.items[id].is_changed) merge_origin(&merge, &shard->origins.items[id]);
  }
  arena_free(&scratch);
}
