// The cure for literals that list the same properties differently: give them all one order.
#include "rules/cures/cures.h"

static bool is_literal(const Check *check, uint32_t step) {
  return step_creation(check->facts, step)->kind == STEP_LITERAL;
}

// The keys for the reshaped literals: those of `model`, less any that both kinds of object only get later.
// Empty if the program relies on one of them being absent.
static RepairKeys common_keys(Check *check, uint32_t step, uint32_t model) {
  const FieldUsage *usage = usage_of(check);
  IdVec steps = {0};
  RepairKeys keys = {0};
  history_keys(check->scratch, check->facts, model, &steps);
  for (uint32_t i = 0; i < steps.count; i++) {
    uint32_t key = check->facts->steps.items[steps.items[i]].key;
    const Field *own = usage_field(usage, kind_of(check, step), key);
    const Field *other = usage_field(usage, kind_of(check, model), key);
    if (own && other && !(own->built && other->built)) continue;
    const Field *field = own ? own : other;
    uint32_t barriers = RELIES_ON_DEFAULT | RELIES_ON_UNKNOWN | RELIES_ON_TEST;
    if (field && !field_is_always_built(check, field)) barriers |= RELIES_ON_MERGE;
    if (field &&
        (usage_reliances(usage, field->kind, key) & barriers || (field->is_named && !field->is_unguessed)))
      return (RepairKeys){0};
    vec_push(check->out->arena, &keys,
             (RepairKey){key_name(check, key),
                         .initial_value = field ? field_initial_value(check, field) : INITIAL_UNDEFINED});
  }
  return keys;
}

// The histories of literals that bring the same properties as `step` to the cause's accesses, one for each
// literal.
static IdVec rivals_of(Check *check, const Cause *cause, uint32_t step) {
  const Facts *facts = check->facts;
  const Histories *histories = &check->causes->histories;
  IdVec rivals = {0};
  Table seen = {0};
  for (uint32_t i = 0; i < cause->accesses.count; i++) {
    const Site *site = &facts->sites.items[cause->accesses.items[i].site];
    for (uint32_t j = 0; j < site->sightings.count; j++) {
      uint32_t other = site->sightings.items[j].step;
      if (other == NONE || !is_literal(check, other) ||
          histories->items[other].set != histories->items[step].set)
        continue;
      // A literal that also makes objects with other properties would suit neither.
      if (history_kind(histories, other)->all_keys > history_kind(histories, step)->all_keys &&
          other != cause->worst.other)
        continue;
      uint32_t *slot = table_slot(check->scratch, &seen, kind_of(check, other));
      if (*slot == NONE) vec_push(check->scratch, &rivals, other);
      *slot = 0;
    }
  }
  return rivals;
}

// The one whose order most of the literals already have.
static uint32_t commonest_order(const Check *check, const IdVec *rivals, uint32_t favourite) {
  const History *histories = check->causes->histories.items;
  uint32_t most = 0, best = favourite;
  for (uint32_t i = 0; i <= rivals->count; i++) {
    uint32_t candidate = i == 0 ? favourite : rivals->items[i - 1], count = 0;
    for (uint32_t j = 0; j < rivals->count; j++)
      count += histories[rivals->items[j]].order == histories[candidate].order;
    if (count > most) best = candidate;
    if (count > most) most = count;
  }
  return best;
}

// Code that stores under computed keys may, on another call, store other keys or none.
static bool has_computed_keys(const Check *check, uint32_t step) {
  return history_find_step(check->facts, step, STEP_KEYED_STORE) != NONE;
}

static Repair reshaping(Check *check, uint32_t step, RepairKeys keys) {
  Repair repair = {REPAIR_RESHAPE, step_creation(check->facts, step)->place, .keys = keys};
  repair.is_observed =
      usage_reliances(check->usage, kind_of(check, step), NONE) & (RELIES_ON_KEYS | RELIES_ON_JSON);
  for (uint32_t id = step; id != NONE; id = check->facts->steps.items[id].parent)
    repair_blame(check, &repair, check->facts->steps.items[id].place);
  return repair;
}

Remedy cure_by_reshaping(Check *check, const Cause *cause) {
  const SlowAccess *worst = &cause->worst;
  Remedy remedy = {0};
  bool is_parsed = step_creation(check->facts, worst->other)->kind == STEP_PARSE;
  if (!is_literal(check, worst->step) || !(is_literal(check, worst->other) || is_parsed)) return remedy;
  IdVec rivals = rivals_of(check, cause, worst->step);
  for (uint32_t i = 0; i < rivals.count; i++)
    if (has_computed_keys(check, rivals.items[i])) return remedy;
  uint32_t model = is_parsed ? worst->other : commonest_order(check, &rivals, worst->other);
  RepairKeys keys = common_keys(
      check, kind_of(check, model) == kind_of(check, worst->step) ? worst->other : worst->step, model);
  for (uint32_t i = 0; keys.count > 0 && i < rivals.count; i++)
    remedy_add(check, &remedy, reshaping(check, rivals.items[i], keys));
  return remedy;
}
