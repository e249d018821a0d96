// What the interpreter can hold, whatever the policy.
#pragma once

enum {
  MAX_STRING_LENGTH = 1 << 19, // A longer string is unknown.
  MAX_CALL_DEPTH = 400,        // Calls recurse in C, on a thread's stack.
  MAX_REGISTERS = 1 << 20,     // Of all calls in progress.
  MAX_ARGUMENTS = 1 << 14,
  // A *tick* is one call, one round of a loop or one allocation of an object, so a statement that does none
  // of these moves no budget, and no result. This many instructions are taken to be as much work.
  INSTRUCTIONS_PER_TICK = 100,

  // An unknown that is listed has up to this many elements or keys, and none from this depth on.
  MAX_UNKNOWN_ELEMENTS = 3,
  MAX_UNKNOWN_DEPTH = 5,
};
