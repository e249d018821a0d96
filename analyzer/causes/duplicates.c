// Splits are found by comparing one history for each map. Other code may lead to the same map in the same
// way. It is listed with the cause that was found, and takes its place if that one is suppressed.
#include "causes/blame.h"

// The step of another history that does what the cause's step does, or NONE.
static uint32_t counterpart(const Causes *causes, const Cause *cause, uint32_t history) {
  const Facts *facts = causes->facts;
  if (cause->kind == CAUSE_CONSTRUCTION)
    return facts->steps.items[cause->step].parent == NONE ? facts->steps.items[history].creation : NONE;
  uint32_t id = history_find_key(facts, history, cause->key);
  if (id == NONE) return NONE;
  const Step *step = &facts->steps.items[id];
  if (cause->kind == CAUSE_ORDER)
    return step->kind == STEP_NAMED_STORE || step->kind == STEP_LITERAL_KEY ? id : NONE;
  bool is_optional = !history_always_gets(&causes->histories, step->creation, step->key, STEP_BUILDING);
  return step->kind == STEP_NAMED_STORE && is_optional ? id : NONE;
}

static void blame_duplicates(Causes *causes, const Table *blamed, const Cause *cause, SlowAccess access) {
  const Facts *facts = causes->facts;
  const Site *site = &facts->sites.items[access.site];
  uint32_t known = access.step;
  MapId map = site_sighting(site, known)->map;
  for (uint32_t i = 0; i < site->sightings.count; i++) {
    const Sighting *sighting = &site->sightings.items[i];
    if (sighting->step == NONE || sighting->step == known || !map_equal(sighting->map, map)) continue;
    if (meeting_evidence(site, sighting) < ENOUGH_EVIDENCE ||
        sighting_is_misguess(&causes->histories, access.site, sighting))
      continue;
    uint32_t id = counterpart(causes, cause, sighting->step);
    if (id == NONE || table_get(blamed, place_hash(facts->steps.items[id].place)) != NONE) continue;
    CauseKind kind = cause_adds_field(cause->kind)
                         ? field_cause_kind(&causes->histories, &facts->steps.items[id])
                         : cause->kind;
    uint32_t count = causes->items.count;
    access.step = sighting->step;
    blame_step(causes, kind, id, cause->rival, access, false);
    if (causes->items.count == count) continue;
    vec_last(&causes->items)->is_duplicate = true;
    vec_last(&causes->items)->original = cause->original;
  }
}

void find_duplicates(Causes *causes) {
  uint32_t count = causes->items.count;
  Table blamed = {0};
  for (uint32_t i = 0; i < count; i++)
    table_set(causes->arena, &blamed, place_hash(causes->items.items[i].place), i);
  for (uint32_t i = 0; i < count; i++) {
    const Cause cause = causes->items.items[i];
    bool may_have_duplicates =
        cause_adds_field(cause.kind) || cause.kind == CAUSE_ORDER || cause.kind == CAUSE_CONSTRUCTION;
    for (uint32_t j = 0; may_have_duplicates && !cause.is_indirect && j < cause.accesses.count; j++) {
      if (cause.accesses.items[j].evidence >= ENOUGH_EVIDENCE)
        blame_duplicates(causes, &blamed, &cause, cause.accesses.items[j]);
    }
  }
}
