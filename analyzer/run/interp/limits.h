// Every budget of the interpreter. A *tick* is one call, one round of a loop or one allocation of an object,
// so that a statement which does none of these moves no budget, and no result.
#pragma once

// With less to spend, a fuzzer tries many more programs, and reaches the end of the budget more often.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define STARTUP_SCALE 1
#else
#define STARTUP_SCALE 300
#endif

enum {
  MAX_STRING_LENGTH = 1 << 16,
  MAX_CALL_DEPTH = 400,
  MAX_REGISTERS = 1 << 20, // Of all calls in progress.
  MAX_ARGUMENTS = 1 << 14,
  MAX_HEAP_BYTES = 192 << 20,
  MAX_HISTORY_STEPS = 400000,
  // Ends the code that does much between two ticks.
  INSTRUCTIONS_PER_TICK = 100,

  // Initialisation. Loops and recursion go on while they show something new, and then for a share of what is
  // left.
  STARTUP_TICKS = 10000 * STARTUP_SCALE,
  STARTUP_TICKS_PER_MODULE = 5000, // What a module gets even after the rest is spent.
  THOROUGH_TICKS_FACTOR = 10,      // For a run that decides pins.
  THOROUGH_BYTES_FACTOR = 4,
  PATIENCE_SHARE = 5,
  LEAST_PATIENCE = 1000,
  UNCUT_ROUNDS = 8,
  STARTUP_ROUNDS_WITH_DECISIONS = 2000,
  STARTUP_RECURSION_WITH_DECISIONS = 8,
  MAX_DEFERRED_CALLS = 100000,
  // A call that waits is off the stack, where no limit on recursion sees it. So later ones go on at once.
  MAX_WAITS = 200,

  // Episodes.
  ROUNDS_WITH_DECISIONS = 12,
  ROUNDS_WITHOUT_DECISIONS = 128,
  RECURSION_WITH_DECISIONS = 3,
  RECURSION_WITHOUT_DECISIONS = 12,
  MAX_PASSED_ERRORS = 12,

  // Unknown values.
  MAX_UNKNOWN_ELEMENTS = 3,
  MAX_UNKNOWN_DEPTH = 5, // Properties deeper than this in an input tend to be absent.
};
