// Every budget of the synthetic client, in the interpreter's ticks.
#pragma once

enum {
  ROUNDS = 8,
  LATE_ROUNDS = 2, // After those, for the reruns of a library: one to find what they reach, and one to spend.
  FIRST_FORCING_ROUND = 3,  // From here on, some episodes force their way into arms that none has taken.
  FIRST_INTERNAL_ROUND = 6, // From here on, what nothing has reached is called directly.
  // In each round, for each call, creation and store in the code that an entry reaches.
  TICKS_PER_OPERATION = 40,
  AMPLE_EPISODES = 64,     // Through a function with a possible cause: far more than a finding needs.
  WITNESS_OPERATIONS = 24, // Until then, it counts as having at least this many.
  CLEARING_EPISODES = 16,  // Through any other, after which it is taken to hold none.
  FIRST_EPISODES = 2,      // Of a new entry, whose reach is not known yet.
  MOST_EPISODES = 2000,    // Of one entry in one round.

  LARGEST_BATCH = 8, // Of samples. A larger one would use more threads, and more often be needless.
  LARGE_SAMPLE_BYTES =
      32 << 20, // The holes that one leaves are then worth the time that it takes to give them back.
  // Of heap and facts, beyond which no more samples are taken:
  MOST_SAMPLE_BYTES = 256 << 20, // of one, since each thread keeps a few times that,
  MOST_MERGED_BYTES = 512 << 20, // and of all so far, with their sightings packed.

  // Pinned code, whatever the size of the program.
  PINNED_TICKS = 1 << 17, // In each round, for all the entries that reach it.
  LONG_CALL_TICKS = 4000000,
  MOST_LONG_TICKS = 30000000,

  // Real programs stay well within these, which end those built to explode.
  MOST_TICKS = 30000000,
  MOST_TICKS_PER_OPERATION = 1000, // On top of that,
  MOST_NEW_HISTORIES = 150000,
  MOST_HISTORIES_PER_OPERATION = 8, // and of that.
  MOST_HISTORIES_PER_ENTRY = 50000,
  MOST_CANDIDATES = 512,            // For one choice among methods or kinds.
  LONGEST_CHAIN = 64,               // Of prototypes, for an object that the client holds.
  SHARES_PER_SHARD = 2,             // Of the ticks and histories that are left.
  DENSE_INSTRUCTIONS_PER_TICK = 10, // The rate for instructions beyond what an episode's ticks cover.

  CALL_TICKS = 400, // For one call of the client; doubled at random.
  MOST_DOUBLINGS = 4,
  RERUN_CALLS = 4, // A module's body gets the budget of this many calls.
  MOST_PREPARING_CALLS = 8,
  MOST_FOLLOWING_CALLS = 4,
  MOST_NESTING = 3,

  STOCKING_TICKS = 30000, // That calls of one producer take in a round, before its results are kept.
  STOCK_BATCHES = 4,
  AMPLE_BATCH_BYTES =
      1 << 20, // Of one producer, after which it makes no more: a batch keeps all its garbage.
  STOCK_CALL_TICKS = CALL_TICKS << MOST_DOUBLINGS, // At least: an object that is kept should be whole.
  MOST_STOCK_BYTES = 64 << 20,

  ENTRY_DEPTH = 4, // Links from an export.
  MOST_EXPORTED_OBJECTS = 20000,
  POOL_DISTANCE = 3,
  POOL_SCAN = 48, // Objects looked at for each result.
  POOL_SIZE = 256,
  MOST_PRODUCERS = 6,
  MOST_RECIPES = 8,
  MOST_RECEIVERS = 3, // Kinds for one method; with more, the client itself would make it megamorphic.
  MOST_GUESSES = 3,   // Kinds for one origin.
  ORIGIN_DEPTH = 4,
  MOST_ORIGIN_KEYS = 48,
  MOST_ORIGIN_SITES = 6,
};
