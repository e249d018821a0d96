// The files, and the parts of its own text, that a group's code reads while it is interpreted.
#pragma once
#include "engine/run.h"

// One look at a file.
typedef struct {
  const char *path; // As the program sees it.
  bool wants_contents;
  Digest answer;
} FixtureRead;

typedef Vec(FixtureRead) FixtureReads;

struct GroupFixtures {
  Run *run;
  const File *root;      // What the program sees at REPOSITORY_PATH.
  const char *directory; // As in Fixtures.
  FixtureReads reads;    // In the order in which they were first made.
  Digest first_key;      // The group's, before any answer was added to it.

  // While the group runs.
  Arena *scratch;
  Names asked;
  Vec(Fixture) answers;
  uint64_t bytes_read;
  Vec(Place) quotes; // The functions whose text it has read.
  Table quoted;
};

// Before any group runs.
void fixtures_open(Run *run, Group *group);
// As in Unit.
const char *fixtures_path_of(Arena *arena, const Group *group, const Module *module);
// For the thread that runs the group. Contents are kept in `scratch`.
Fixtures fixtures_serve(Arena *scratch, const Group *group);
// Makes the look again, for its answer today.
Digest fixtures_answer(const Group *group, const char *path, bool wants_contents);
