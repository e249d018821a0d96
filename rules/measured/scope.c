// Keeps what only tests and made-up calls did out of the findings that speak for a real run.
#include "rules/measured/measured.h"

static bool is_absent(const Facts *facts, const Bill *bill, Place place) {
  if (place.file == NONE) return false;
  for (uint32_t i = 0; i < facts->functions.count; i++)
    if (bill->is_idle[i] && place_contains(facts->functions.items[i].place, place)) return true;
  return bill->is_absent[place.file];
}

static const Charge *charge_of(const Facts *facts, const Bill *bill, const Operation *operation) {
  uint32_t id = (uint32_t)(operation - facts->operations.items);
  for (const Charge *charge = bill->charges.items; charge < bill->charges.items + bill->charges.count;
       charge++)
    if (charge->operation == id) return charge;
  return NULL;
}

const bool *steps_of_run(Arena *arena, const Facts *facts, const Bill *bill) {
  bool *is_seen = ARENA_ARRAY(arena, bool, facts->steps.count);
  Table places = {0};
  for (const Charge *charge = bill->charges.items; charge < bill->charges.items + bill->charges.count;
       charge++) {
    table_set(arena, &places, place_hash(charge->place), 0);
    for (uint32_t i = 0; i < charge->steps.count; i++)
      for (uint32_t id = charge->steps.items[i]; id != NONE; id = facts->steps.items[id].parent)
        is_seen[id] = true;
  }
  // V8 logs no maps at a `delete` or a change of prototype, but its time shows that it ran.
  for (uint32_t id = 0; id < facts->steps.count; id++)
    is_seen[id] |= table_get(&places, place_hash(facts->steps.items[id].place)) != NONE;
  return is_seen;
}

// The history by which a finding names the objects: the interpreter's, unless the run rules its class out.
static uint32_t object_to_name(const Facts *facts, const Bill *bill, const Charge *charge, uint32_t step) {
  if (step == NONE || step_creation(facts, step)->kind != STEP_CONSTRUCT) return step;
  const Step *creation = step_creation(facts, step);
  for (uint32_t i = 0; i < charge->steps.count; i++) {
    MapId map = facts->steps.items[charge->steps.items[i]].map;
    if (strcmp(facts_root_name(facts, map), facts_root_name(facts, creation->map)) == 0) return step;
  }
  if (charge->steps.count) return charge->steps.items[0];
  return creation->root != NONE && is_absent(facts, bill, facts->roots.items[creation->root].definition)
             ? NONE
             : step;
}

void keep_charged_operations(Causes *causes, const Bill *bill) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < causes->operations.count; i++) {
    OperationCause cause = causes->operations.items[i];
    uint32_t count = cause.operations.count;
    cause.operations.count = 0;
    for (uint32_t j = 0; j < count; j++) {
      SlowOperation slow = cause.operations.items[j];
      const Charge *charge = charge_of(causes->facts, bill, slow.operation);
      if (!charge) continue;
      slow.step = object_to_name(causes->facts, bill, charge, slow.step);
      cause.operations.items[cause.operations.count++] = slow;
    }
    if (cause.operations.count == 0) continue;
    cause.lead = cause.operations.items[0];
    causes->operations.items[kept++] = cause;
  }
  causes->operations.count = kept;
}

void drop_absent_places(const Facts *facts, const Bill *bill, Finding *finding) {
  uint32_t related = 0, flow = 0;
  for (uint32_t i = 0; i < finding->related.count; i++)
    if (finding->related.items[i].kind == RELATED_ACCESS ||
        !is_absent(facts, bill, finding->related.items[i].place))
      finding->related.items[related++] = finding->related.items[i];
  for (uint32_t i = 0; i < finding->flow.count; i++)
    if (!is_absent(facts, bill, finding->flow.items[i].place))
      finding->flow.items[flow++] = finding->flow.items[i];
  finding->related.count = related;
  finding->flow.count = flow;
  for (uint32_t i = 0; i < finding->shapes.count; i++)
    if (is_absent(facts, bill, finding->shapes.items[i].creation))
      finding->shapes.items[i].creation = NOWHERE;
}
