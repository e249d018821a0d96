// The cure for a copy by descriptors, whose time a measured run finds in V8's runtime.
#include "rules/cures/cures.h"

// With more, stores under computed keys would make the copy a hash table.
enum { MAX_STORED_KEYS = 16 };

static bool defines_many(const Check *check, uint32_t function) {
  for (uint32_t id = 0; id < check->facts->steps.count; id++) {
    const Step *step = &check->facts->steps.items[id];
    if (step->kind == STEP_DEFINE && step->function == function &&
        check->causes->histories.items[id].key_count > MAX_STORED_KEYS)
      return true;
  }
  return false;
}

static void add(Check *check, Remedy *remedy, const Charge *charge) {
  Repair repair = {.kind = REPAIR_DESCRIPTORS, .place = charge->place};
  repair_blame(check, &repair, charge->place);
  remedy_add(check, remedy, repair);
}

static bool may_copy_descriptors(const Check *check, const Charge *charge) {
  Expense expense = charge->spot->expense;
  return (expense == EXPENSE_PROTOTYPE || expense == EXPENSE_DEFINE) && share_is_costly(charge->steady) &&
         !defines_many(check, charge->function);
}

Remedy cure_descriptors(Check *check, const Charge *charge) {
  Remedy remedy = {.is_trade = true};
  if (!may_copy_descriptors(check, charge)) return remedy;
  // The copies that are made in one way share their shapes, so all change together.
  add(check, &remedy, charge);
  for (uint32_t i = 0; i < check->bill->charges.count; i++)
    if (may_copy_descriptors(check, &check->bill->charges.items[i]))
      add(check, &remedy, &check->bill->charges.items[i]);
  return remedy;
}
