// Every budget of a path, in the interpreter's ticks unless it says otherwise.
#pragma once

// With less to spend, a fuzzer tries many more programs, and reaches the end of the budget more often.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define STARTUP_SCALE 1
#else
#define STARTUP_SCALE 300
#endif

// Any path. Past its budget it *winds down*: loops and recursion end early. Later it is stopped.
enum {
  MAX_HEAP_BYTES = 192 << 20,      // Nothing is collected, so this bounds all that a path allocates.
  MAX_HISTORY_STEPS = 400000,      // At start-up, and one more for each instruction of the program.
  MAX_DATA_HISTORY_STEPS = 200000, // For all JSON modules, which also have MAX_HEAP_BYTES of their own.
  MAX_CALL_HISTORY_STEPS = 50000,  // For one call of the client.
  SPARE_SHARE = 32,                // Of those two, what a module still gets after another has used them up.
  STOP_FACTOR = 3,                 // Times its budget, after which a call of the client is stopped.
  LEAST_GRACE = 200,               // Between winding down and stopping: enough to return from a few calls.
};

// Start-up. A loop or a recursion goes on while it shows something new, and then for a share of what is left.
enum {
  STARTUP_TICKS = 10000 * STARTUP_SCALE, // About a second.
  // On top of the budgets, for each loop in the source: enough for every one to show as hot.
  STARTUP_TICKS_PER_LOOP = 20 * STARTUP_SCALE,
  STARTUP_BYTES_PER_LOOP = 200 << 10,
  MAX_EXTRA_BYTES = 512 << 20,
  STARTUP_TICKS_PER_MODULE = 5000, // What a module gets even after the rest is spent.
  RESERVE_SHARE = 16,              // Of a second budget, for each module that follows a greedy one.
  PATIENCE_SHARE = 5,
  LEAST_PATIENCE = 1000,
  UNCUT_ROUNDS = 8, // Short loops build tables, which must be whole.
  // Code that follows unknown values has no end of its own. These are enough for it to count as hot.
  STARTUP_ROUNDS_WITH_DECISIONS = 2000,
  STARTUP_RECURSION_WITH_DECISIONS = 8,
  // What a README leaves undeclared is a placeholder, and must not make a loop hot.
  EXAMPLE_GUESSED_EXITS = 12,
  STARTUP_TIMER_ROUNDS = 2000,
  STARTUP_TIMER_MILLISECONDS = 10 * 60 * 1000,
};

// A run that decides pins, where an early end is no answer.
enum {
  THOROUGH_TICKS_FACTOR = 30,
  THOROUGH_BYTES_FACTOR = 4,
  THOROUGH_TIMER_ROUNDS = 5000,
};

// Episodes. Many short ones see more shapes than a few long ones.
enum {
  ROUNDS_WITH_DECISIONS = 12,
  ROUNDS_WITHOUT_DECISIONS = 128,
  LONG_LOOP_ROUNDS = 64, // More than a call's own budget pays for.
  LONG_LOOP_TICKS = 8192,
  LONG_LOOP_TICKS_PER_FUNCTION = 32 * LONG_LOOP_TICKS, // In all; enough episodes for a finding.
  LONG_LOOP_TICKS_PER_SHARD = 4 * LONG_LOOP_TICKS,
  RECURSION_WITH_DECISIONS = 3,
  RECURSION_WITHOUT_DECISIONS = 12,
  EPISODE_TIMER_ROUNDS = 3,
  EPISODE_JOB_ROUNDS = 12,
  MAX_PASSED_ERRORS = 12, // In one call of the client; by then its input was plainly wrong.
  MAX_FORCED_ARMS = 4,    // In one episode.
  // On top of what start-up has left. Made-up input that wants more has made a loop run away.
  MAX_EPISODE_BYTES = 16 << 20,
};
