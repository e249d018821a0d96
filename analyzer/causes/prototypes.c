// Splits between objects of one kind that have different prototypes.
#include "causes/blame.h"

static bool blame_class(Causes *causes, Victim victim) {
  const Step *creation = step_creation(causes->facts, victim.step);
  // An object whose prototype is unknown has no root, and no class to blame.
  if (creation->root == NONE) return false;
  Place definition = causes->facts->roots.items[creation->root].definition;
  // A factory whose classes have different fields is how a family is declared.
  const Kind *kind = history_kind(&causes->histories, victim.step);
  if (definition.file == NONE || (kind->keys >= 2 * kind->most_keys && kind->keys > 0)) return false;
  uint32_t step = causes->facts->steps.items[victim.step].creation;
  cause_add_victim(causes, cause_at(causes, CAUSE_CLASS_PER_CALL, definition, step), victim);
  return true;
}

bool differ_by_swap(const Facts *facts, Victim victim) {
  const Step *steps = facts->steps.items;
  if (map_info(facts->maps, steps[victim.step].map).prototype.index ==
      map_info(facts->maps, steps[victim.other].map).prototype.index)
    return false;
  return history_find_step(facts, victim.step, STEP_SET_PROTOTYPE) != NONE ||
         history_find_step(facts, victim.other, STEP_SET_PROTOTYPE) != NONE;
}

// Where some objects of a kind keep their prototype. Many prototypes for one kind are a family.
bool blame_swap(Causes *causes, Victim victim) {
  const Facts *facts = causes->facts;
  if (history_find_step(facts, victim.step, STEP_SET_PROTOTYPE) == NONE) victim = turned_round(victim);
  if (history_find_step(facts, victim.other, STEP_SET_PROTOTYPE) != NONE ||
      facts->sites.items[victim.site].state == CACHE_MEGAMORPHIC)
    return false;
  blame_step(causes, CAUSE_PROTOTYPE_SWAP, history_find_step(facts, victim.step, STEP_SET_PROTOTYPE), NONE,
             victim, false);
  return true;
}

// A constructor's `prototype` that is replaced once or twice. More often, it is a class for each call.
static bool blame_replacement(Causes *causes, Victim victim) {
  uint32_t step = causes->facts->steps.items[victim.step].creation;
  uint32_t root = causes->facts->steps.items[step].root;
  Place place = root == NONE ? NOWHERE : causes->facts->roots.items[root].replacement;
  if (place.file == NONE || history_kind(&causes->histories, step)->roots > MAX_POLYMORPHIC_MAPS)
    return false;
  cause_add_victim(causes, cause_at(causes, CAUSE_PROTOTYPE_SWAP, place, step), victim);
  return true;
}

bool blame_roots(Causes *causes, Victim victim) {
  return blame_replacement(causes, victim) || blame_replacement(causes, turned_round(victim)) ||
         blame_class(causes, victim);
}
