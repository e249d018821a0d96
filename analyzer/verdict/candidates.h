// The maps that an access may get in a real run, each with the clues that speak for and against it.
#pragma once
#include "verdict/feedback.h"

enum {
#define MAP_CLUE(name, weight) CLUE_##name,
#define SITE_CLUE(name, unstable, megamorphic)
#include "verdict/clues.def"
#undef MAP_CLUE
#undef SITE_CLUE
  MAP_CLUES
};

enum {
#define MAP_CLUE(name, weight)
#define SITE_CLUE(name, unstable, megamorphic) CLUE_##name,
#include "verdict/clues.def"
#undef MAP_CLUE
#undef SITE_CLUE
  SITE_CLUES
};

typedef struct {
  const Receiver *receiver; // At the access itself if it was seen there, else at another.
  bool is_inferred;
  float clues[MAP_CLUES];
  double probability; // Set by verdict.c.
} Candidate;

typedef struct {
  Arena arena;
  const Facts *facts;
  const Feedback *feedback;  // By site.
  Table best_of_variable;    // From a variable and a map to that variable's busiest site with the map.
  Table best_of_map;         // From a map to the busiest site at which it is the commonest.
  struct NameVote *votes;    // By key.
  Table nearest_of_variable; // From a variable to its latest site that was reached.

  // Of the site that was last collected.
  Vec(Candidate) list;     // The commonest first.
  float clues[SITE_CLUES]; // All but CLUE_MORE_MAPS, which follows from the maps' probabilities.
} Candidates;

// Only initialisation reached it, so its maps are counted, not weighed.
static inline bool site_is_exact(const Site *site) {
  return site->tally.explored == 0 && site->sightings.count > 0;
}

Candidates candidates_begin(const Facts *facts);
// Call it for the sites in order.
void candidates_collect(Candidates *all, uint32_t index);
