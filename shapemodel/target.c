#include "shapemodel/target.h"

#include <string.h>

static const TargetTraits traits[TARGET_COUNT] = {
    [TARGET_NODE20] = {.name = "node20",
                       .v8_version = "11.3",
                       .node_major = 20,
                       .max_polymorphic_maps = 4,
                       .delete_rolls_back = true,
                       .overwritten_fields_are_limited = true},
    [TARGET_NODE22] = {.name = "node22",
                       .v8_version = "12.4",
                       .node_major = 22,
                       .max_polymorphic_maps = 4,
                       .spread_keeps_map = true,
                       .json_follows_sibling = true,
                       .stack_is_accessor_pair = true,
                       .shares_foreign_roots = true,
                       .overwritten_fields_are_limited = true},
    [TARGET_NODE24] = {.name = "node24",
                       .v8_version = "13.6",
                       .node_major = 24,
                       .max_polymorphic_maps = 4,
                       .spread_keeps_map = true,
                       .json_follows_sibling = true,
                       .stack_is_accessor_pair = true,
                       .shares_foreign_roots = true,
                       .spread_cache_is_lenient = true,
                       .fill_repacks = true,
                       .assign_clones = true,
                       .global_match_is_holey = true,
                       .prototype_comes_first = true},
    [TARGET_NODE26] = {.name = "node26",
                       .v8_version = "14.6",
                       .node_major = 26,
                       .max_polymorphic_maps = 4,
                       .spread_keeps_map = true,
                       .json_follows_sibling = true,
                       .stack_is_accessor_pair = true,
                       .shares_foreign_roots = true,
                       .spread_cache_is_lenient = true,
                       .fill_repacks = true,
                       .assign_clones = true,
                       .global_match_is_holey = true,
                       .prototype_comes_first = true,
                       .wide_literal_is_dictionary = true,
                       .concat_keeps_holey_doubles = true},
    [TARGET_CHROME] = {.name = "chrome",
                       .v8_version = "15.6",
                       .has_31_bit_smis = true,
                       .doubles_hold_undefined = true,
                       .pop_keeps_locked_fast = true,
                       .freezing_locks_length = true,
                       .max_polymorphic_maps = 4,
                       .spread_keeps_map = true,
                       .json_follows_sibling = true,
                       .stack_is_accessor_pair = true,
                       .shares_foreign_roots = true,
                       .spread_cache_is_lenient = true,
                       .fill_repacks = true,
                       .assign_clones = true,
                       .global_match_is_holey = true,
                       .prototype_comes_first = true,
                       .wide_literal_is_dictionary = true,
                       .concat_keeps_holey_doubles = true},
};

const TargetTraits *target_traits(Target target) { return &traits[target]; }

bool target_from_name(const char *name, Target *target) {
  for (Target candidate = 0; candidate < TARGET_COUNT; candidate++) {
    if (strcmp(name, traits[candidate].name) != 0) continue;
    *target = candidate;
    return true;
  }
  return false;
}
