// `shapelint-expect` comments. The engine finds them, and runs the program several times to decide them.
#pragma once
#include "facts/facts.h"
#include "facts/forks.h"
#include "rules/finding.h"

// The most that any run showed at a pinned access.
typedef struct {
  uint32_t site;
  uint32_t maps;          // Those that the program brings.
  uint32_t possible_maps; // With those that needed a guess.
  uint32_t added_maps;    // By all detours.
  bool needs_setting;     // It has as many `maps` only in a run with another environment.
  bool is_reached, is_on_error_path, saw_unknown;
} PinnedAccess;

typedef struct {
  Place comment;
  Place scope; // The statement or function under it; empty if there is none.
  Text claim;
  Target target;
  Vec(PinnedAccess) accesses;
  bool is_explored; // The synthetic client reached it.
  Place handover;   // A call that gave its objects to unseen code; empty if there is none.
  Place untried;    // The same for a fork in its file for which no detour was left.
  bool is_doubted;  // A detour has brought it too many maps, or an unknown,
  Fork doubt;       // by turning this fork.
} Pin;

// What kept the runs from seeing the whole program.
typedef struct {
  const char *limit; // A budget, or NULL,
  Place cut;         // and where it ran out.
  Place eval;        // Or NOWHERE.
  const char *skipped_file;
} Unseen;

// Adds one run's evidence. Every run numbers its sites alike.
void pin_observe(Arena *arena, Pin *pin, const Facts *facts, const Forks *forks, bool is_varied);
// Whether nothing speaks against it so far.
bool pin_stands(const Pin *pin);
// Whether a detour brought it more than the plain runs did.
bool pin_is_affected(const Pin *pin, const Facts *detour);
void pin_observe_detour(Pin *pin, const Facts *detour, const Fork *turned);
void check_pin(const Facts *facts, const Pin *pin, const Unseen *unseen, Findings *out);
