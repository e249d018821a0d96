// `shapelint-expect` comments. The engine finds them, and runs the program several times to decide them.
#pragma once
#include "facts/facts.h"
#include "rules/finding.h"

// The most that any run showed at a pinned access.
typedef struct {
  uint32_t site;
  uint32_t maps;          // Those that the program brings.
  uint32_t possible_maps; // With those that needed a guess.
  bool needs_setting;     // It has as many `maps` only in a run with another environment.
  bool is_reached, is_on_error_path, saw_unknown;
} PinnedAccess;

typedef struct {
  Place comment;
  Place scope; // The statement or function under it; empty if there is none.
  Text claim;
  Vec(PinnedAccess) accesses;
  bool is_explored; // The synthetic client reached it.
} Pin;

// What kept the runs from seeing the whole program.
typedef struct {
  const char *limit; // A budget, or NULL,
  Place cut;         // and where it ran out.
  const char *skipped_file;
} Unseen;

// Adds one run's evidence. Every run numbers its sites alike.
void pin_observe(Arena *arena, Pin *pin, const Facts *facts, bool is_varied);
void check_pin(const Facts *facts, const Pin *pin, const Unseen *unseen, Findings *out);
