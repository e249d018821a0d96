#include "rules/cures/cures.h"

void remedy_add(Check *check, Remedy *remedy, Repair repair) {
  for (uint32_t i = 0; i < remedy->repairs.count; i++)
    if (place_equal(remedy->repairs.items[i].place, repair.place)) return;
  vec_push(check->out->arena, &remedy->repairs, repair);
}

void repair_blame(Check *check, Repair *repair, Place place) {
  vec_push(check->out->arena, &repair->blamed_places, (BlamedPlace){place, check->rule->id});
}

RepairKeys repair_key(Check *check, uint32_t key) {
  RepairKeys keys = {0};
  vec_push(check->out->arena, &keys, (RepairKey){.name = key_name(check, key)});
  return keys;
}

bool cure_pays(const Check *check, const Cause *cause, Level level) {
  return level != LEVEL_NOTE || cause_impact(check->facts, cause).hot_count > 0;
}

Remedy cure_each_merged(Check *check, const Cause *cause, Level level, Planner *plan) {
  Remedy remedy = {0};
  if (cure_pays(check, cause, level)) plan(check, &remedy, cause);
  for (uint32_t i = 0; remedy.repairs.count > 0 && i < cause->merged.count; i++)
    plan(check, &remedy, &check->causes->items.items[cause->merged.items[i]]);
  return remedy;
}
