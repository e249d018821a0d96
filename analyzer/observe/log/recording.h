// What one V8 isolate did, from its log (`--log-ic --log-maps --log-code`).
#pragma once
#include "observations/observations.h"
#include "observe/log/log_lines.h"
#include "observe/sourcemap/locator.h"
#include "shapemodel/cache.h"
#include "shapemodel/elements.h"

typedef struct {
  uint32_t parent; // The map that it was made from, or NONE.
  uint32_t key;    // The property that it added, in Recording.keys; or NONE.
  // V8's letter for how that property was stored at first: s, d, h or t; 0 if the log does not say.
  char representation;
  bool is_dictionary, is_deprecated, is_string;
  bool is_locked; // Frozen, sealed or made non-extensible.
  bool is_array;  // Known to be one, of `elements`.
  ElementsKind elements;

  // How it was made, which is also known for a root, a dictionary and the maps that V8 starts with.
  MapOrigin origin;
  uint32_t source; // The map that the object had before, or NONE.
  uint32_t name;   // As ObservedMap.name, in Recording.keys; or NONE.
  Located at;
  bool is_symbol, has_event, is_announced;
} SeenMap;

typedef struct {
  Located at;
  uint32_t key; // In Recording.keys. For a keyed access it is NONE, unless it is a symbol or a private name.
  bool is_store, is_keyed;
  CacheState state;   // The worst that it reached.
  IdVec maps;         // Those that it missed on, up to a limit.
  uint32_t most_maps; // The most at one time. A deprecated map does not count, and strings count once.
  bool missed_again;  // On a map that it knew: what it had cached was discarded.
  bool is_past_end;   // It has learnt to take an index past the end.
  uint64_t first_event, last_event; // The numbers of its first and last lines in the log.
  uint32_t keys;                    // For a keyed access, a set of KEYS_ bits.
  uint32_t new_maps;                // How often it missed on a map that was newer than any that it had seen.
  uint32_t newest_map;
  uint64_t last_name; // A hash.
} SeenCache;

// From this offset of a script on, code ran so many more times than the code before it.
typedef struct {
  Script *script;
  uint32_t offset;
  double change;
} CountStep;

typedef enum { CHANGE_TO_DICTIONARY, CHANGE_DEPRECATION, CHANGE_OF_PROTOTYPE } ChangeKind;

typedef struct {
  ChangeKind kind;
  Located at;
} SeenChange;

typedef struct {
  Arena arena;
  const char *v8_version; // Such as "13.6"; NULL unless it started as V8's logs do.
  Names keys;
  Table added_keys; // The ids of those that some map added.
  Vec(SeenMap) maps;
  Vec(SeenCache) caches;   // Those of scripts that have a file.
  Vec(SeenChange) changes; // The same, each once.
  Vec(CountStep) counts;   // In no order; empty unless executions were counted.
  uint64_t last_swap;      // The number of the last line that changed an object's prototype, or 0.
  uint64_t last_count;     // The same for the last report of counts.
} Recording;

// Its memory follows the number of maps and accesses, and not the length of the log. Free its arena
// afterwards.
Recording recording_read(LogSource log, Locator *locator);

// The state that a cache's maps account for: V8 also leaves the first state for a change of key or handler.
CacheState seen_state(const SeenCache *cache);
