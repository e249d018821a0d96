// Lets one cause stand for the others that concern the same objects, so that one fault reads as one finding.
#include <math.h>

#include "base/hash.h"
#include "causes/blame.h"

typedef struct {
  Causes *causes;
  uint32_t *group;  // Union-find over kinds: those that one store splits, as a base class's does, are joined.
  bool *is_general; // By cause: it joins no kinds, and is a subject of its own.
  Table leaders;    // By subject.
  uint32_t *leader_of; // By cause; NONE for one that no other stands for.
  Table hidden_fields; // The worst hidden cause that adds a property, by field_of.
  Table likenesses;    // What are_alike says of a pair of kinds.
} Merger;

static uint32_t group_of(const Merger *merger, uint32_t step) {
  uint32_t kind = merger->causes->histories.items[step].kind;
  while (merger->group[kind] != kind) kind = merger->group[kind] = merger->group[merger->group[kind]];
  return kind;
}

// Whether the smaller of two kinds has half of its properties in common with the other.
static bool are_alike(const Kind *left, const Kind *right) {
  if (left->keys.count > right->keys.count) return are_alike(right, left);
  uint32_t compared = 0, shared = 0;
  for (; compared < left->keys.count && compared < MAX_COMPARED_KEYS; compared++)
    shared += ids_contain(&right->keys, left->keys.items[compared]);
  return 2 * shared >= compared;
}

// Whether the store is that of a base class, such as an emitter's, whose heirs have little else in common.
static bool serves_strangers(Merger *merger, const Cause *cause) {
  const Histories *histories = &merger->causes->histories;
  for (uint32_t i = 1; i < cause->accesses.count && i < MAX_COMPARED_ACCESSES; i++) {
    uint32_t first = histories->items[cause->accesses.items[0].step].kind;
    uint32_t other = histories->items[cause->accesses.items[i].step].kind;
    uint32_t *is_alike = table_slot(merger->causes->arena, &merger->likenesses, table_pair(first, other));
    if (*is_alike == NONE)
      *is_alike = are_alike(&histories->kinds.items[first], &histories->kinds.items[other]);
    if (!*is_alike) return true;
  }
  return false;
}

static void relate_kinds(Merger *merger) {
  const Causes *causes = merger->causes;
  for (uint32_t kind = 0; kind < causes->histories.kinds.count; kind++) merger->group[kind] = kind;
  for (const Cause *cause = causes->items.items; cause < causes->items.items + causes->items.count; cause++) {
    if (!cause_adds_field(cause->kind) || cause->is_indirect || cause->is_duplicate) continue;
    merger->is_general[cause - causes->items.items] = serves_strangers(merger, cause);
    if (merger->is_general[cause - causes->items.items]) continue;
    for (uint32_t i = 0; i < cause->accesses.count; i++) {
      uint32_t group = group_of(merger, cause->step);
      merger->group[group_of(merger, cause->accesses.items[i].step)] = group;
    }
  }
}

// Equal for causes of one kind that concern the same objects.
static uint64_t subject_of(const Merger *merger, const Cause *cause, CauseKind cause_kind) {
  const History *histories = merger->causes->histories.items;
  if (merger->is_general[cause - merger->causes->items.items])
    return hash_mix(~(uint64_t)cause->key, CAUSE_LATE_FIELD);
  if (cause_kind == CAUSE_PROTOTYPE_SWAP) return hash_mix(cause->function, cause_kind);
  if (cause_kind == CAUSE_CONSTRUCTION || cause_kind == CAUSE_ORDER) {
    const SlowAccess *access = &cause->accesses.items[0];
    if (histories[access->step].kind != histories[access->other].kind)
      return hash_mix(histories[access->step].set, cause_kind);
  }
  return hash_mix(group_of(merger, cause->step),
                  cause_adds_field(cause_kind) ? CAUSE_LATE_FIELD : cause_kind);
}

static void absorb(Causes *causes, uint32_t into, uint32_t from) {
  Cause *leader = &causes->items.items[into];
  Cause *cause = &causes->items.items[from];
  cause->is_merged = true;

  if (cause->confidence < MIN_LISTED_CONFIDENCE && cause->confidence < leader->confidence) return;
  vec_push(causes->arena, &leader->merged, from);
  if (!cause->is_indirect && !cause->is_duplicate)
    leader->confidence = fmax(leader->confidence, cause->confidence);
  for (uint32_t i = 0; i < cause->keys.count; i++) cause_add_key(causes, leader, cause->keys.items[i]);
  if (cause->is_duplicate || (cause->is_indirect && !leader->is_indirect)) return;
  if (leader->accesses.count == 0) leader->worst = cause->worst;
  for (uint32_t i = 0; i < cause->accesses.count; i++)
    vec_push(causes->arena, &leader->accesses, cause->accesses.items[i]);
  leader->own_heat += cause->own_heat;
  leader->own_run_heat += cause->own_run_heat;
  leader->keyed_heat += cause->keyed_heat;
  leader->double_heat += cause->double_heat;
}

static uint64_t field_of(const Merger *merger, const Cause *cause) {
  return hash_mix(~(uint64_t)group_of(merger, cause->step), cause->key);
}

static bool is_guessed(const Facts *facts, const Cause *cause) {
  return cause->accesses.count > 0 && facts->sites.items[cause->accesses.items[0].site].tally.explored > 0;
}

// How much a cause counts for beside the worst of its subject. A guessed cost varies tenfold with the maps
// that happen to be compared, and how often the step is taken does not.
static double standing(const Causes *causes, const Cause *cause, const Cause *worst) {
  if (cause->is_indirect != worst->is_indirect || cause->is_duplicate) return 0;
  if (!is_guessed(causes->facts, worst))
    return cause->confidence >= fmin(worst->confidence, MIN_CONFIDENCE) ? cause->weight : 0;
  if (cause->weight < FAINT_SHARE * worst->weight && cause->confidence < MIN_CONFIDENCE) return 0;
  const Takers *takers = histories_takers(&causes->histories, cause->place);
  return takers ? takers->all : 1;
}

// Leaves the worst cause of each subject in `leaders`, and gives the subject of each cause.
static const uint64_t *find_subjects(Merger *merger) {
  Arena *arena = merger->causes->arena;
  Table originals = {0};
  uint64_t *subjects = ARENA_ARRAY(arena, uint64_t, merger->causes->items.count);
  merger->leaders = (Table){0};
  for (uint32_t id = 0; id < merger->causes->items.count; id++) {
    const Cause *cause = &merger->causes->items.items[id];
    merger->leader_of[id] = NONE;
    if (cause_is_family(cause->kind) || cause->is_hidden) continue;
    uint32_t *original = table_slot(arena, &originals, cause->original);
    if (*original == NONE) *original = id;
    subjects[id] = *original == id ? subject_of(merger, cause, cause->kind) : subjects[*original];
    uint32_t *worst = table_slot(arena, &merger->leaders, subjects[id]);
    if (*worst == NONE) *worst = id;
    merger->leader_of[id] = *worst;
  }
  return subjects;
}

// One store can add its field both to objects that are being built and to finished ones.
static bool comes_before(const Facts *facts, const Cause *left, const Cause *right) {
  int order = facts_compare_places(facts, left->place, right->place);
  return order != 0 ? order < 0 : left->kind > right->kind;
}

static void choose_leaders(Merger *merger) {
  const Causes *all = merger->causes;
  const Cause *causes = all->items.items;
  const uint64_t *subjects = find_subjects(merger);
  const uint32_t *worst = merger->leader_of;
  double *standings = ARENA_ARRAY(all->arena, double, all->items.count);
  double *best = ARENA_ARRAY(all->arena, double, all->items.count); // By a subject's worst cause.
  for (uint32_t id = 0; id < all->items.count; id++) {
    if (worst[id] == NONE) continue;
    standings[id] = standing(all, &causes[id], &causes[worst[id]]);
    best[worst[id]] = fmax(best[worst[id]], standings[id]);
  }
  for (uint32_t id = 0; id < all->items.count; id++) {
    if (worst[id] == NONE || standings[id] == 0 || !is_in_front(standings[id], best[worst[id]])) continue;
    uint32_t *leader = table_slot(all->arena, &merger->leaders, subjects[id]);
    if (!is_in_front(standings[*leader], best[worst[id]]) ||
        comes_before(all->facts, &causes[id], &causes[*leader]))
      *leader = id;
  }
  for (uint32_t id = 0; id < all->items.count; id++) {
    uint32_t leader = worst[id] == NONE ? id : table_get(&merger->leaders, subjects[id]);
    merger->leader_of[id] = leader == id ? NONE : leader;
  }
}

// Hides a leader or its follower, if the user would not see it. True if either is hidden.
static bool hide_either(const CauseFilter *filter, Cause *leader, Cause *follower) {
  Visibility of_leader = filter->visibility(filter->context, leader->kind, leader->place);
  Visibility of_follower = filter->visibility(filter->context, follower->kind, follower->place);
  leader->is_hidden = of_leader != VISIBLE;
  // A store in a file that is only imported is still worth listing under a finding that is shown.
  follower->is_hidden = of_follower == HIDDEN_WITH_FILE ? leader->is_hidden : of_follower != VISIBLE;
  // A comment may name the rule of the finding that listed the store, which is not always the store's own.
  if (follower->kind != leader->kind &&
      filter->visibility(filter->context, leader->kind, follower->place) == HIDDEN_BY_COMMENT)
    follower->is_hidden = follower->is_merged = true;
  return leader->is_hidden || follower->is_hidden;
}

// True if some cause was hidden, so that the others must choose their leaders again.
static bool hide_causes(const Merger *merger, const CauseFilter *filter) {
  Cause *causes = merger->causes->items.items;
  bool has_hidden = false;
  for (uint32_t id = 0; id < merger->causes->items.count; id++)
    if (merger->leader_of[id] != NONE)
      has_hidden |= hide_either(filter, &causes[merger->leader_of[id]], &causes[id]);
  return has_hidden;
}

static double merged_weight(const Causes *causes, const Cause *leader) {
  double weight = leader->weight;
  for (uint32_t i = 0; i < leader->merged.count; i++)
    weight += causes->items.items[leader->merged.items[i]].weight;
  return weight;
}

// Optional fields also come in any order, and giving each a first value cures both faults.
static void defer_order(const Merger *merger, Cause *cause) {
  static const CauseKind KINDS[] = {CAUSE_CONDITIONAL_FIELD, CAUSE_LATE_FIELD};
  uint32_t hidden = table_get(&merger->hidden_fields, field_of(merger, cause));
  if (hidden != NONE && merger->causes->items.items[hidden].weight * ORDER_DEFERS_WITHIN >= cause->weight)
    cause->is_indirect = true;
  for (uint32_t i = 0; i < COUNT_OF(KINDS); i++) {
    uint32_t id = table_get(&merger->leaders, subject_of(merger, cause, KINDS[i]));
    if (id == NONE) continue;
    const Cause *fields = &merger->causes->items.items[id];
    bool is_optional = ids_contain(&fields->keys, cause->key) ||
                       ids_contain(&fields->keys, merger->causes->facts->steps.items[cause->rival].key);
    if (is_optional && merged_weight(merger->causes, fields) * ORDER_DEFERS_WITHIN >= cause->weight)
      cause->is_indirect = true;
  }
}

void merge_causes(Causes *causes, const CauseFilter *filter) {
  Merger merger = {.causes = causes,
                   .group = ARENA_ARRAY(causes->arena, uint32_t, causes->histories.kinds.count),
                   .is_general = ARENA_ARRAY(causes->arena, bool, causes->items.count),
                   .leader_of = ARENA_ARRAY(causes->arena, uint32_t, causes->items.count)};
  relate_kinds(&merger);
  choose_leaders(&merger);
  while (filter && hide_causes(&merger, filter)) choose_leaders(&merger);
  for (uint32_t id = 0; id < causes->items.count; id++) {
    const Cause *cause = &causes->items.items[id];
    if (merger.leader_of[id] != NONE) absorb(causes, merger.leader_of[id], id);
    if (!cause->is_hidden || !cause_adds_field(cause->kind)) continue;
    uint32_t *worst = table_slot(causes->arena, &merger.hidden_fields, field_of(&merger, cause));
    if (*worst == NONE) *worst = id;
  }
  for (uint32_t id = 0; id < causes->items.count; id++)
    if (causes->items.items[id].kind == CAUSE_ORDER) defer_order(&merger, &causes->items.items[id]);
}
