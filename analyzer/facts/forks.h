// What the runs for pins learn, from one to the next. A *fork* is an instruction at which a real run may go
// another way than ours did. A *detour* is a run that takes that way.
#pragma once
#include "base/span.h"
#include "base/table.h"

typedef enum {
  FORK_TEST,    // Of known values, which change.
  FORK_SETTING, // A test of an unknown.
  FORK_LOOP,    // A loop that an unknown ends.
  FORK_THROW,   // An operation that the analysis cannot see through, where an error would be caught.
} ForkKind;

typedef struct {
  ForkKind kind;
  Place place;
  bool is_users;     // The user's code was running, or waiting for it.
  bool outcomes[2];  // Whether it came out false, and true.
  uint64_t operands; // A hash of the first that it had,
  bool varies;       // and whether it has had others.
  bool in_episodes;
  uint32_t detour; // The one that came upon it, or 0 for a plain run.

  // The run whose start-up passed it most often.
  uint32_t variation, most_visits;

  // In this run.
  bool is_chosen;
  uint32_t visits, turns;
} Fork;

// Objects went to code that the analysis cannot see.
typedef struct {
  uint32_t creation; // A step in the facts of this run.
  Place call;
} Handover;

typedef struct Forks {
  Arena *arena;
  Vec(Fork) all;
  uint32_t *tests;        // By instruction, one more than the index of its fork.
  Table throws;           // The same, by the instruction and the one in the `try`.
  bool is_open;           // A real run may have other input, or go on for longer.
  Place eval;             // A call of `eval` by the user's code, or NOWHERE.
  uint64_t startup_ticks; // The most that a plain run took.

  // Of this run.
  uint32_t detour;
  bool turns_episodes; // The chosen forks are turned in episodes, and not at start-up.
  Vec(Handover) handovers;
} Forks;
