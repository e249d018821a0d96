#include "cost/operations.h"

#include <math.h>

#include "cost/hot_marks.h"

// Enumerations and copies were measured on objects with this many keys, and take time in proportion.
static const double MEASURED_KEYS = 6, MEASURED_KEYS_WITH_INHERITED = 16;
// Their fixed cost is about that of this many keys.
static const double FEWEST_KEYS = 2;
// An episode cuts the loop that fills an accumulator. It is taken to reach the size that was measured.
static const double MEASURED_ACCUMULATOR_KEYS = 16;

static Price copy_price(const Operation *operation) {
  if (operation->kind == OPERATION_REST) return PRICE_REST_COPY;
  return operation->kind == OPERATION_ASSIGN ? PRICE_ASSIGN_COPY : PRICE_LATER_SPREAD;
}

static Price price_of(const Operation *operation) {
  switch (operation->mechanism) {
    case MECHANISM_SEVERAL_NAMES: return PRICE_KEYED_NAMES;
    case MECHANISM_BUILT_KEY:
      return operation_share(operation, MARK_METHOD) > 0 ? PRICE_BUILT_NAME : PRICE_BUILT_KEY;
    case MECHANISM_OBJECT_KEY: return PRICE_OBJECT_KEY;
    case MECHANISM_NUMBER_KEY: return PRICE_NUMBER_KEY;
    case MECHANISM_MANY_MAPS: return PRICE_LOAD_5_MAPS;
    case MECHANISM_MANY_ARRAYS: return PRICE_MANY_ARRAYS;
    case MECHANISM_NEGATIVE_INDEX: return PRICE_AFTER_NEGATIVE_INDEX;
    case MECHANISM_PAST_END: return PRICE_PAST_END;
    case MECHANISM_FROZEN_ELEMENTS:
      return operation->kind == OPERATION_VISIT ? PRICE_FROZEN_VISIT : PRICE_FROZEN_LOAD;
    case MECHANISM_MIXED_PRIMITIVES: return PRICE_MIXED_PRIMITIVES;
    case MECHANISM_MIXED_STRINGS: return PRICE_MIXED_STRINGS;
    case MECHANISM_EXPORT_GETTER: return PRICE_EXPORT_GETTER;
    case MECHANISM_OWN_TEST: return PRICE_OWN_TEST;
    case MECHANISM_INHERITED_KEYS: return PRICE_INHERITED_KEYS;
    case MECHANISM_INDEXED_KEYS: return PRICE_INDEXED_KEYS;
    case MECHANISM_DICTIONARY_KEYS: return PRICE_DICTIONARY_KEYS;
    case MECHANISM_COPY_LOOP: return PRICE_COPY_LOOP;
    case MECHANISM_COPY_BY_KEY: return copy_price(operation);
    case MECHANISM_GROWING_COPY: return PRICE_GROWING_COPY;
    case MECHANISM_RUNTIME_DEFINE: return PRICE_DEFINE_PROPERTY;
    default: return PRICE_COUNT;
  }
}

static double own_heat(const Operation *operation) {
  return event_heat(operation_slow_tally(operation), operation->flags);
}

// Whether the slow case leaves the cache slow for every execution.
static bool spoils_cache(const Operation *operation) {
  return operation->site != NONE &&
         (operation->mechanism == MECHANISM_MANY_ARRAYS || operation->mechanism == MECHANISM_NEGATIVE_INDEX ||
          operation->mechanism == MECHANISM_PAST_END);
}

// How much more one execution does than the one that was measured.
static double relative_size(const Operation *operation) {
  if (operation->mechanism == MECHANISM_COPY_LOOP || operation->properties == 0) return 1;
  double known = ((double)operation->tally.startup + operation->tally.explored) *
                 (1 - operation_share(operation, MARK_UNKNOWN_OBJECT));
  double keys = fmax((double)operation->properties / fmax(known, 1), FEWEST_KEYS);
  if (operation->mechanism == MECHANISM_GROWING_COPY)
    return operation->tally.explored > 0 ? 1 : keys / MEASURED_ACCUMULATOR_KEYS;
  return keys /
         (operation->mechanism == MECHANISM_INHERITED_KEYS ? MEASURED_KEYS_WITH_INHERITED : MEASURED_KEYS);
}

OperationCost operation_cost(const Facts *facts, const Operation *operation) {
  OperationCost cost = {.price = price_of(operation)};
  if (cost.price == PRICE_COUNT) return cost;
  cost.heat = spoils_cache(operation) ? site_heat(&facts->sites.items[operation->site]) : own_heat(operation);
  const Tally *slow = operation_slow_tally(operation);
  const Tally *tally = spoils_cache(operation) ? &facts->sites.items[operation->site].tally : slow;
  Cost measured = {0};
  cost_add(&measured, facts, tally, operation->function, cost.heat, cost.price);
  cost_merge(&cost.total, measured, relative_size(operation));
  if (operation_has_cut_keys(operation)) {
    const Tally *cut = &operation->marks[MARK_CUT_KEY];
    cost_add(&cost.total, facts, cut, operation->function, event_heat(cut, operation->flags), PRICE_CUT_KEY);
  }
  if (operation->mechanism == MECHANISM_NEGATIVE_INDEX)
    cost_add(&cost.total, facts, slow, operation->function, fmin(cost.heat, own_heat(operation)),
             PRICE_NEGATIVE_INDEX);
  return cost;
}
