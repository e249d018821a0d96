// What the register code does not keep of a file's structure: its statements, and the tests that they run
// under.
#pragma once
#include "syntax/syntax.h"

typedef enum {
  GUARD_IF,      // The test is truthy.
  GUARD_UNLESS,  // It is falsy: an `else`, the right side of `||`, what follows `if (test) return`.
  GUARD_NULLISH, // The right side of `??`.
  GUARD_CASE,    // The test is the `case` labels.
  GUARD_DEFAULT, // The test is the subject of the `switch`.
  GUARD_CATCH,
  GUARD_EACH,   // The test is what the loop runs over.
  GUARD_CHOICE, // The test picks what a spread copies.
} GuardKind;

typedef struct {
  GuardKind kind;
  Span test;
  Span body;
} Guard;

typedef struct {
  Vec(Guard) guards;    // Of two whose bodies nest, the outer comes first.
  Vec(Span) statements; // With class members and a literal's properties; by start, the outer first.
} Outline;

// It parses the source, so it needs the stack of a parallel_for thread.
Outline syntax_outline(Arena *arena, Text source, const SyntaxOptions *options);
