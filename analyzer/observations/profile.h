// What a CPU profile showed, by source file: times and calls, but no shapes.
#pragma once
#include "base/names.h"
#include "base/span.h"

// Part of the time that one function had for itself.
typedef struct {
  Position function; // Of its parameter list; line 0 for a module's body.
  uint32_t line;     // 0 if it is not known. Where V8 has inlined a callee, it may be a line of that.
  double share;      // Of all the time that the program was busy.
} Timing;

typedef Vec(Timing) Timings;

// A call that some sample's stack held.
typedef struct {
  uint32_t caller_file, callee_file; // In Profile.paths.
  Position caller, callee;           // As Timing.function.
} ProfiledCall;

typedef struct {
  Names paths;          // Absolute, with links resolved.
  Vec(Timings) timings; // By id in `paths`.
  Vec(ProfiledCall) calls;
  double samples;   // Of the time that the program was busy.
  Table timing_ids; // From a hash of the file, the function and the line.
} Profile;
