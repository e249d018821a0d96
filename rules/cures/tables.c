// The cure for a table that a measured run looks up far more often than it fills. Without a prototype, a
// lookup takes a fifth less time, but making the table twice as long, and an index three times as long.
#include "facts/operations.h"
#include "rules/cures/cures.h"
#include "rules/measured/bill.h"

static const double LEAST_READS_PER_STORE = 20;

// The kind of all its objects; NONE if there are several.
static uint32_t sole_kind(const Check *check, const Operation *operation) {
  uint32_t kind = operation->operand_count ? kind_of(check, operation->operands[0].step) : NONE;
  for (uint32_t i = 1; i < operation->operand_count; i++)
    if (kind_of(check, operation->operands[i].step) != kind) return NONE;
  return kind;
}

// Whether code reads a property of such objects by name, converts them, or may call `hasOwnProperty` on them.
static bool may_need_prototype(const Check *check, uint32_t kind) {
  const Facts *facts = check->facts;
  if (usage_reliances(check->usage, kind, names_find(&facts->keys, text_of("toString"))) & RELIES_ON_DEFAULT)
    return true;
  uint32_t own_test = names_find(&facts->keys, text_of("hasOwnProperty"));
  if (own_test != NONE && table_get(&check->usage->blind_reads, own_test) != NONE) return true;
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    for (uint32_t i = 0; site->kind != SITE_KEYED && i < site->sightings.count; i++)
      if (site->sightings.items[i].step != NONE && kind_of(check, site->sightings.items[i].step) == kind)
        return true;
  }
  return false;
}

static bool reaches_callers(const Check *check, uint32_t kind) {
  for (uint32_t i = 0; i < check->facts->reliances.count; i++) {
    const Reliance *reliance = &check->facts->reliances.items[i];
    if (reliance->kind == RELIES_ON_RESULT && reliance->creation != NONE &&
        kind_of(check, reliance->creation) == kind)
      return true;
  }
  return usage_reliances(check->usage, kind, NONE) & RELIES_ON_KEYS;
}

static double measured_stores(const Check *check, const Bill *bill, uint32_t kind) {
  double stores = 0;
  for (const Charge *charge = bill->charges.items; charge < bill->charges.items + bill->charges.count;
       charge++) {
    if (charge->spot->is_store && charge->operation != NONE &&
        has_operand(check, &check->facts->operations.items[charge->operation], kind))
      stores += charge->spot->executions;
  }
  return stores;
}

Remedy cure_lookups(Check *check, const Bill *bill, const Charge *charge) {
  Remedy remedy = {0};
  const HotSpot *spot = charge->spot;
  if (spot->expense != EXPENSE_KEYED_LOAD || !(spot->keys & KEYS_SEVERAL_NAMES) || charge->operation == NONE)
    return remedy;
  const Operation *operation = &check->facts->operations.items[charge->operation];
  uint32_t kind = sole_kind(check, operation);
  if (kind == NONE) return remedy;
  usage_of(check);
  const Step *creation = step_creation(check->facts, operation->operands[0].step);
  if (creation->kind != STEP_LITERAL || may_need_prototype(check, kind) || reaches_callers(check, kind) ||
      spot->executions <= LEAST_READS_PER_STORE * measured_stores(check, bill, kind))
    return remedy;
  Repair repair = {REPAIR_BARE_TABLE, creation->place, .is_partial = true};
  repair_blame(check, &repair, operation->place);
  remedy_add(check, &remedy, repair);
  return remedy;
}
