// Says what would cure each kind of cause.
#include "rules/usage.h"

enum { FEW_OBJECTS = 4 }; // So few soon have all their properties.

static void add_repair(Check *check, Remedy *remedy, Repair repair) {
  for (uint32_t i = 0; i < remedy->repairs.count; i++)
    if (place_equal(remedy->repairs.items[i].place, repair.place)) return;
  vec_push(check->out->arena, &remedy->repairs, repair);
}

static void blame(Check *check, Repair *repair, Place place) {
  vec_push(check->out->arena, &repair->blamed_places, (BlamedPlace){place, check->rule->id});
}

static RepairKeys one_key(Check *check, uint32_t key) {
  RepairKeys keys = {0};
  vec_push(check->out->arena, &keys, (RepairKey){.name = key_name(check, key)});
  return keys;
}

static Remedy initialise(Check *check, const Cause *cause, Level level) {
  if (level == LEVEL_NOTE && history_kind(&check->causes->histories, cause->step)->objects < FEW_OBJECTS)
    return (Remedy){0};
  // Keys before a leading spread would stop V8 from cloning its source.
  bool is_spread = check->facts->steps.items[cause->step].kind == STEP_SPREAD_KEY;
  if (step_creation(check->facts, cause->step)->kind == STEP_CLONE && !is_spread) return (Remedy){0};
  Remedy remedy = remedy_for_fields(check, kind_of(check, cause->step));
  remedy.key = key_name(check, cause->key);
  return remedy;
}

static bool is_literal(const Check *check, uint32_t step) {
  return step_creation(check->facts, step)->kind == STEP_LITERAL;
}

// The model's keys, without those that both kinds of object only get later. None if that needs more than
// literals.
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
      if (history_kind(histories, other)->keys > history_kind(histories, step)->keys &&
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
    blame(check, &repair, check->facts->steps.items[id].place);
  return repair;
}

// Gives one form to all those literals, or to them and to what `JSON.parse` makes.
static Remedy reshape(Check *check, const Cause *cause) {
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
    add_repair(check, &remedy, reshaping(check, rivals.items[i], keys));
  return remedy;
}

static Remedy unify(Check *check, const Cause *cause, Level level) {
  const Facts *facts = check->facts;
  uint32_t step = cause->worst.step;
  if (cause->kind == CAUSE_ORDER && kind_of(check, step) == kind_of(check, cause->worst.other))
    return initialise(check, cause, level);
  if (history_find_step(facts, step, STEP_ASSIGN) == NONE) return reshape(check, cause);
  Remedy remedy = {0};
  if (cause->kind == CAUSE_CONSTRUCTION && is_literal(check, step) &&
      target_traits(facts->target)->spread_keeps_map)
    add_repair(check, &remedy, (Repair){.kind = REPAIR_SPREAD, .place = step_creation(facts, step)->place});
  return remedy;
}

static bool may_stay_undefined(Check *check, const Cause *cause) {
  const FieldUsage *usage = usage_of(check);
  for (uint32_t id = 0; id < check->facts->steps.count; id++) {
    const Step *step = &check->facts->steps.items[id];
    if (step->kind != STEP_DELETE || !place_equal(step->place, cause->place)) continue;
    uint32_t reliances = usage_reliances(usage, kind_of(check, id), step->key) & ~(uint32_t)RELIES_ON_RERUN;
    if (step->flags & STEP_EXPORTS || reliances) return false;
  }
  return true;
}

static void plan_delete(Check *check, Remedy *remedy, const Cause *cause) {
  if (cause->key == NONE || !may_stay_undefined(check, cause)) return;
  Repair repair = {REPAIR_DELETE, cause->place, .keys = one_key(check, cause->key)};
  blame(check, &repair, cause->place);
  add_repair(check, remedy, repair);
}

static bool sees_first_value(Check *check, const Cause *cause, uint32_t key) {
  const FieldUsage *usage = usage_of(check);
  for (uint32_t i = 0; i < cause->accesses.count; i++)
    if (usage_sees_placeholder(usage, kind_of(check, cause->accesses.items[i].step), key)) return true;
  return usage_sees_placeholder(usage, kind_of(check, cause->step), key);
}

static void plan_double(Check *check, Remedy *remedy, const Cause *cause) {
  uint32_t first = cause->kind == CAUSE_DEPRECATED_FIELD ? cause->rival : cause->event;
  // Guessed input makes a `NaN` of any counter sooner or later, and a counter is slower as a double.
  bool is_guess =
      cause->kind == CAUSE_DEPRECATED_FIELD && !check->facts->field_events.items[cause->event].at_startup;
  if (first == NONE || is_guess) return;
  const FieldEvent *event = &check->facts->field_events.items[first];
  if (event->change != FIELD_INITIALISED) return;
  Repair repair = {REPAIR_DOUBLE, event->place, .keys = one_key(check, event->key),
                   .is_observed = sees_first_value(check, cause, event->key)};
  blame(check, &repair, cause->place);
  blame(check, &repair, event->place);
  add_repair(check, remedy, repair);
}

typedef void Planner(Check *check, Remedy *remedy, const Cause *cause);

static Remedy with_merged(Check *check, const Cause *cause, Planner *plan) {
  Remedy remedy = {0};
  plan(check, &remedy, cause);
  for (uint32_t i = 0; remedy.repairs.count > 0 && i < cause->merged.count; i++)
    plan(check, &remedy, &check->causes->items.items[cause->merged.items[i]]);
  return remedy;
}

Remedy remedy_for(Check *check, const Cause *cause, Level level) {
  // An edit that a program could observe must have something to gain.
  bool is_idle = level == LEVEL_NOTE && cause_impact(check->facts, cause).hot_count == 0;
  if (is_idle && cause->kind != CAUSE_CONSTRUCTION) return (Remedy){0};
  switch (cause->kind) {
    case CAUSE_CONDITIONAL_FIELD:
    case CAUSE_LATE_FIELD: return initialise(check, cause, level);
    case CAUSE_ORDER:
    case CAUSE_CONSTRUCTION: return unify(check, cause, level);
    case CAUSE_DELETE: return with_merged(check, cause, plan_delete);
    case CAUSE_BOXED_FIELD:
    case CAUSE_DEPRECATED_FIELD: return with_merged(check, cause, plan_double);
    default: return (Remedy){0};
  }
}
