// The V8 versions that are modelled, and all that differs between them.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef enum {
  TARGET_NODE20,
  TARGET_NODE22,
  TARGET_NODE24,
  TARGET_NODE26,
  TARGET_CHROME,
  TARGET_COUNT
} Target;

#define DEFAULT_TARGET TARGET_NODE24
#define NEWEST_NODE TARGET_NODE26

typedef struct {
  const char *name;       // "node24"
  const char *v8_version; // "13.6"
  uint32_t node_major;    // 0 for a browser.
  uint32_t max_polymorphic_maps;
  bool has_31_bit_smis;         // As pointers are compressed; else they have 32 bits.
  bool doubles_hold_undefined;  // An array of numbers that gets `undefined` becomes one of holey doubles.
  bool delete_rolls_back;       // Deleting the newest property returns to the parent map.
  bool spread_keeps_map;        // `{ ...s }` has the map of a plain `s`.
  bool spread_cache_is_lenient; // It takes locked literals, and passes over instances during slack tracking.
  bool fill_repacks;            // A whole-array `fill` picks a packed kind afresh.
  bool prototype_comes_first;   // Setting the prototype before or after the stores gives one map.
  bool wide_literal_is_dictionary;     // A literal of 128 keys or more.
  bool overwritten_fields_are_limited; // Named stores give up beyond 128 such fields outside the object.
  bool concat_keeps_holey_doubles;     // With an argument that is no array; else holes box the result.
  bool shares_foreign_roots; // `Reflect.construct(A, args, F)`, for an F that is no subclass, keeps its map.
  bool json_follows_sibling; // In a JSON array, an object can take the root of the one before it.
  bool assign_clones;        // `Object.assign({}, s)` takes the map of an `s` that has the root of `{}`.
  bool global_match_is_holey;
  bool pop_keeps_locked_fast;  // A non-extensible array becomes holey, and not sparse.
  bool freezing_locks_length;  // So it changes the map of a sealed array that has nothing else to lock.
  bool stack_is_accessor_pair; // Else `Error.captureStackTrace` makes a dictionary of any object.
} TargetTraits;

const TargetTraits *target_traits(Target target);
bool target_from_name(const char *name, Target *target);
