// Splits between objects of one kind that have different prototypes.
#include <math.h>

#include "causes/blame.h"
#include "cost/hot_marks.h"

// A class is made as often as its objects are, over the number of objects that each gets.
static void count_classes(const Facts *facts, Cause *cause, const Kind *kind) {
  if (kind->objects == 0) return;
  cause->own_heat = event_heat(&kind->made, 0) * kind->roots / (double)kind->objects;
  // Each test makes classes of its own, so only the calls of their maker show how many one program makes.
  uint32_t maker = facts->steps.items[cause->step].function;
  if (maker != NONE && 2 * (uint64_t)kind->made.tested > kind->made.startup)
    cause->own_heat = fmin(cause->own_heat, event_heat(&facts->functions.items[maker].calls, 0));
  cost_add(&cause->own_cost, facts, &kind->made, maker, cause->own_heat, PRICE_CLASS_PER_OBJECT);
}

static bool blame_class(Causes *causes, SlowAccess access) {
  const Step *creation = step_creation(causes->facts, access.step);
  // An object whose prototype is unknown has no root, and no class to blame.
  if (creation->root == NONE) return false;
  Place definition = causes->facts->roots.items[creation->root].definition;
  // A factory whose classes have different fields declares a family on purpose.
  const Kind *kind = history_kind(&causes->histories, access.step);
  if (definition.file == NONE ||
      (kind->keys.count >= VARIANT_KEY_RATIO * kind->most_keys && kind->keys.count > 0))
    return false;
  uint32_t step = causes->facts->steps.items[access.step].creation;
  Cause *cause = cause_at(causes, CAUSE_CLASS_PER_CALL, definition, step);
  if (cause->accesses.count == 0) count_classes(causes->facts, cause, kind);
  cause_add_access(causes, cause, access);
  return true;
}

bool differ_by_swap(const Facts *facts, SlowAccess access) {
  const Step *steps = facts->steps.items;
  if (map_info(facts->maps, steps[access.step].map).prototype.index ==
      map_info(facts->maps, steps[access.other].map).prototype.index)
    return false;
  return history_find_step(facts, access.step, STEP_SET_PROTOTYPE) != NONE ||
         history_find_step(facts, access.other, STEP_SET_PROTOTYPE) != NONE;
}

// Blames the swap only if the other objects keep their prototype. A kind with many prototypes is a family.
bool blame_swap(Causes *causes, SlowAccess access) {
  const Facts *facts = causes->facts;
  if (history_find_step(facts, access.step, STEP_SET_PROTOTYPE) == NONE) access = swap_sides(access);
  if (history_find_step(facts, access.other, STEP_SET_PROTOTYPE) != NONE ||
      facts->sites.items[access.site].state == CACHE_MEGAMORPHIC)
    return false;
  blame_step(causes, CAUSE_PROTOTYPE_SWAP, history_find_step(facts, access.step, STEP_SET_PROTOTYPE), NONE,
             access, false);
  return true;
}

// Blames the replacement of a constructor's `prototype`. One that is replaced many times is a class for each
// call.
static bool blame_replacement(Causes *causes, SlowAccess access) {
  uint32_t step = causes->facts->steps.items[access.step].creation;
  uint32_t root = causes->facts->steps.items[step].root;
  Place place = root == NONE ? NOWHERE : causes->facts->roots.items[root].replacement;
  if (place.file == NONE ||
      history_kind(&causes->histories, step)->roots > cache_limit(causes->facts->target))
    return false;
  cause_add_access(causes, cause_at(causes, CAUSE_PROTOTYPE_SWAP, place, step), access);
  return true;
}

bool blame_roots(Causes *causes, SlowAccess access) {
  return blame_replacement(causes, access) || blame_replacement(causes, swap_sides(access)) ||
         blame_class(causes, access);
}
