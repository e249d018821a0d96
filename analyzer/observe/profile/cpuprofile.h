// The `.cpuprofile` files that `node --cpu-prof` and the browsers' tools write.
#pragma once
#include "base/span.h"

typedef struct {
  uint32_t line;
  double ticks;
} LineTicks;

// One node of the call tree. A function has one for each way to it.
typedef struct {
  const char *url;
  Position start; // Line 0 for a module's body.
  double share;   // Of the time that the program was busy.
  double samples;
  Vec(LineTicks) lines;
  uint32_t parent; // Its index, or NONE.
} ProfileNode;

typedef Vec(ProfileNode) ProfileNodes;

// NULL, or why the text is no profile.
const char *cpuprofile_parse(Arena *arena, Text text, ProfileNodes *nodes);
