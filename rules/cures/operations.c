// The cures for slow keyed accesses, enumerations and copies.
#include "cost/heat.h"
#include "rules/cures/cures.h"
#include "rules/shared/keys.h"

// A longer literal is no edit that its author would make.
enum { MAX_NAMED_IN_COPY = 16 };

static void add(Check *check, Remedy *remedy, Repair repair, const Operation *operation) {
  repair_blame(check, &repair, operation->place);
  remedy_add(check, remedy, repair);
}

// A key that is added to a hash table leaves no step.
static bool has_symbols(const Check *check, uint32_t kind) {
  const Facts *facts = check->facts;
  for (uint32_t id = 0; id < facts->steps.count; id++)
    if (kind_of(check, id) == kind && key_is_symbol(facts_key_text(facts, facts->steps.items[id].key)))
      return true;
  for (uint32_t id = 0; id < facts->operations.count; id++) {
    const Operation *operation = &facts->operations.items[id];
    for (uint32_t i = 0; i < operation->name_count; i++)
      if (key_is_symbol(facts_key_text(facts, operation->names[i])) && has_operand(check, operation, kind))
        return true;
  }
  return false;
}

static bool changes_keys(const Facts *facts, uint32_t function) {
  for (uint32_t i = 0; i < facts->operations.count; i++) {
    const Operation *operation = &facts->operations.items[i];
    if (operation->function == function && tally_total(&operation->marks[MARK_CHANGED_KEY]) > 0) return true;
  }
  return false;
}

static void plan_map(Check *check, Remedy *remedy, const SlowOperation *slow, RepairKind kind) {
  if (slow->step == NONE) return;
  const FieldUsage *usage = usage_of(check);
  uint32_t table = kind_of(check, slow->step);
  Repair repair = {.kind = kind, .place = step_creation(check->facts, slow->step)->place};
  // Whatever lists, prints or clones its holder would meet the `Map`.
  repair.is_observed = usage_reliances(usage, table, NONE) & (RELIES_ON_KEYS | RELIES_ON_JSON);
  if (!has_symbols(check, table)) add(check, remedy, repair, slow->operation);
}

bool has_operand(const Check *check, const Operation *operation, uint32_t kind) {
  for (uint32_t i = 0; i < operation->operand_count; i++)
    if (kind_of(check, operation->operands[i].step) == kind) return true;
  return false;
}

// Whether some store may put data under a negative index of the arrays that `read` sees.
static bool holds_negative_entries(const Check *check, const Operation *read) {
  for (uint32_t i = 0; i < check->facts->operations.count; i++) {
    const Operation *store = &check->facts->operations.items[i];
    if (store->kind != OPERATION_STORE || tally_total(&store->marks[MARK_NEGATIVE_INDEX]) == 0) continue;
    for (uint32_t j = 0; j < read->operand_count; j++)
      if (has_operand(check, store, kind_of(check, read->operands[j].step))) return true;
  }
  return false;
}

// The keys of the objects that `operation` reads, if they are one literal's, which nothing ever changes. Else
// none: callers may add to an object that they made, or to a single one, such as a module's defaults.
static RepairKeys known_keys(Check *check, const Operation *operation) {
  const FieldUsage *usage = usage_of(check);
  if (operation->operand_count != 1 || operation->operands[0].count != tally_total(&operation->tally) ||
      tally_total(&operation->marks[MARK_OPEN]) > 0 || tally_total(&operation->marks[MARK_INDEXED]) > 0)
    return (RepairKeys){0};
  uint32_t step = operation->operands[0].step, kind = kind_of(check, step);
  const KindUsage *own = &usage->kinds[kind];
  if (step != own->born || step_creation(check->facts, step)->kind != STEP_LITERAL ||
      own->first_field != NONE || check->facts->steps.items[step].kind != STEP_LITERAL_KEY ||
      usage->kinds[usage_family(usage, kind)].is_explored ||
      history_kind(&check->causes->histories, step)->objects == 1)
    return (RepairKeys){0};
  for (uint32_t id = 0; id < check->facts->steps.count; id++)
    if (kind_of(check, id) == kind && check->facts->steps.items[id].kind > STEP_LITERAL_KEY &&
        check->facts->steps.items[id].kind != STEP_RECONFIGURE)
      return (RepairKeys){0};
  IdVec steps = {0};
  RepairKeys keys = {0};
  history_keys(check->scratch, check->facts, step, &steps);
  for (uint32_t i = 0; i < steps.count; i++) {
    const char *name = key_name(check, check->facts->steps.items[steps.items[i]].key);
    if (key_is_symbol(name) || strcmp(name, "__proto__") == 0 || i == MAX_NAMED_IN_COPY)
      return (RepairKeys){0};
    vec_push(check->out->arena, &keys, (RepairKey){.name = name});
  }
  return keys;
}

// Whether any object was seen to get `undefined` for the key, or one of the operation's for a key that
// varies.
static bool may_hold_undefined(const Check *check, const Operation *operation, uint32_t key) {
  const Facts *facts = check->facts;
  for (const Step *step = facts->steps.items; step < facts->steps.items + facts->steps.count; step++)
    if (step->key == key && step->held & HELD_UNDEFINED) return true;
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    if (!site->is_store || (site->key != key && site->kind != SITE_KEYED)) continue;
    for (uint32_t i = 0; i < site->sightings.count; i++) {
      const Sighting *sighting = &site->sightings.items[i];
      if (sighting->was_nullish && sighting->step != NONE &&
          has_operand(check, operation, kind_of(check, sighting->step)))
        return true;
    }
  }
  return false;
}

// Whether the objects at a test for one own key have it just when it reads as defined. Only the literals of
// the code itself are known well enough: a caller may mean something by `undefined`, and a class can be
// extended.
static bool reads_as_it_tests(Check *check, const Operation *operation) {
  const Facts *facts = check->facts;
  uint32_t key = operation->names[0];
  const Tally *unknown = &operation->marks[MARK_UNKNOWN_OBJECT];
  if (operation->tally.startup > 0 ? unknown->startup : unknown->credible) return false;
  for (uint32_t i = 0; i < operation->operand_count; i++) {
    const Step *creation = step_creation(facts, operation->operands[i].step);
    if (creation->tally.startup == 0 && operation->tally.startup > 0) continue;
    if (creation->kind != STEP_LITERAL || creation->function == NONE ||
        !facts->functions.items[creation->function].is_reported)
      return false;
  }
  return table_get(&usage_of(check)->shared, key) == NONE && !may_hold_undefined(check, operation, key);
}

static void plan(Check *check, Remedy *remedy, Fault fault, const SlowOperation *slow) {
  const Operation *operation = slow->operation;
  bool can_spread = target_traits(check->facts->target)->spread_keeps_map;
  Repair repair = {.place = operation->place};
  switch (fault) {
    case FAULT_INHERITED_KEYS: repair.kind = REPAIR_OWN_KEYS; break;
    case FAULT_BUILT_KEY: plan_map(check, remedy, slow, REPAIR_MAP); return;
    case FAULT_NUMBER_KEY: plan_map(check, remedy, slow, REPAIR_NUMBER_MAP); return;
    case FAULT_OBJECT_KEY:
      // Any other key may be a symbol.
      if (operation_share(operation, MARK_CONSTANT_KEY) > 0 ||
          changes_keys(check->facts, operation->function))
        return;
      repair.kind = REPAIR_KEY_ONCE;
      repair.is_partial = true;
      break;
    case FAULT_OWN_TEST:
      if (operation->rare_names || !reads_as_it_tests(check, operation)) return;
      repair.kind = REPAIR_READ_TEST;
      repair.keys = repair_key(check, operation->names[0]);
      break;
    case FAULT_NEGATIVE_INDEX:
      if (holds_negative_entries(check, operation)) {
        plan_map(check, remedy, slow, REPAIR_NUMBER_MAP);
        return;
      }
      repair.kind = REPAIR_BOUNDS;
      break;
    case FAULT_ASSIGN_TO_NEW:
      if (!can_spread) return;
      repair.kind = REPAIR_SPREAD;
      break;
    case FAULT_COPY_LOOP:
      if (operation->source == NONE || operation->kind != OPERATION_STORE) return;
      repair.kind = REPAIR_COPY_LOOP;
      repair.keys = known_keys(check, &check->facts->operations.items[operation->source]);
      break;
    case FAULT_REST:
    case FAULT_ASSIGN_FIELDS:
      repair.kind = REPAIR_COPY;
      repair.keys = known_keys(check, operation);
      if (repair.keys.count == 0) return;
      break;
    default: return;
  }
  add(check, remedy, repair, operation);
}

Remedy cure_operations(Check *check, const OperationCause *cause) {
  if (cause->fault == FAULT_MIXED_PRIMITIVES && heat_is_hot(cause->heat))
    return cure_by_guarding_file(check, cause->lead.operation->place.file);
  if (cause->fault == FAULT_MIXED_STRINGS) return cure_string_calls(check);
  Remedy remedy = {.is_trade = cause->fault == FAULT_OWN_TEST};
  // One such `for...in` costs as much as hundreds of slow reads.
  bool pays = heat_is_hot(cause->heat) || cause->fault == FAULT_INHERITED_KEYS;
  for (uint32_t i = 0; pays && i < cause->operations.count; i++)
    plan(check, &remedy, cause->fault, &cause->operations.items[i]);
  return remedy;
}
