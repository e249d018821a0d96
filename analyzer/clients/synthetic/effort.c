// How much effort each function needs. It follows from the function's own code and from what has been seen in
// it, so it is the same in a program of any size.
#include "clients/synthetic/explorer.h"

// Whether the code alone could be a cause, whatever maps reach it.
static bool has_candidate(const IrFunction *ir) {
  for (uint32_t pc = 0; pc < ir->code.count; pc++) {
    Op op = ir->code.items[pc].op;
    if (op == OP_DELETE || op == OP_CLONE_OBJECT || op == OP_REST_OBJECT || op == OP_ITERATE_KEYS)
      return true;
  }
  return false;
}

// Whether the access has been seen to be anything but monomorphic on a fast object.
static bool is_suspect(const Facts *facts, const Site *site, Sightings seen) {
  const Sighting *sightings = seen.items;
  for (uint32_t i = 0; i < seen.count; i++) {
    const Step *step = &facts->steps.items[sightings[i].step];
    StepKind creation = facts->steps.items[step->creation].kind;
    bool is_array = creation == STEP_ARRAY || creation == STEP_PRESIZED || creation == STEP_BUILTIN;
    if (!map_equal(sightings[i].map, sightings[0].map) || map_is_dictionary(facts->maps, step->map) ||
        (site->kind == SITE_KEYED && (!is_array || step->parent != NONE)))
      return true;
  }
  return false;
}

// A small function with a possible cause gets the budget of a larger one, since each episode costs much the
// same.
static float effort_of(uint32_t operations, uint32_t episodes, bool needs_witnesses) {
  if (!needs_witnesses) return episodes < CLEARING_EPISODES ? 1 : CLEARED_EFFORT;
  return episodes < AMPLE_EPISODES ? fmaxf(1, (float)WITNESS_OPERATIONS / (float)operations) : 1;
}

const float *efforts_of(Arena *arena, const Explorer *explorer) {
  const Facts *facts = explorer->facts;
  bool *needs_witnesses = ARENA_ARRAY(arena, bool, facts->functions.count);
  for (uint32_t id = 0; id < facts->sites.count; id++) {
    const Site *site = &facts->sites.items[id];
    if (!needs_witnesses[site->function])
      needs_witnesses[site->function] =
          is_suspect(facts, site, record_sightings(explorer->heap->recorder, id));
  }
  for (uint32_t i = 0; i < facts->field_events.count; i++) {
    const FieldEvent *event = &facts->field_events.items[i];
    if (event->from == REPRESENTATION_DOUBLE && event->function != NONE)
      needs_witnesses[event->function] = true;
  }
  float *efforts = ARENA_ARRAY(arena, float, facts->functions.count);
  for (uint32_t i = 0; i < facts->functions.count; i++) {
    if (explorer->operations[i] == 0) continue;
    efforts[i] = effort_of(explorer->operations[i], facts->functions.items[i].calls.episodes,
                           needs_witnesses[i] || has_candidate(run_code(explorer->vm, i)->ir));
  }
  return efforts;
}
