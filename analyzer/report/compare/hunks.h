// The lines that differ between two versions of a file.
#pragma once
#include "base/span.h"

typedef struct {
  Span span;          // In the new text; empty where lines were only deleted.
  bool has_directive; // The lines that came or went hold a `shapelint-` comment.
} Hunk;

typedef Vec(Hunk) Hunks;

// Indentation, blank lines and lines of comment do not count.
Hunks hunks_between(Arena *arena, const LineIndex *old, const LineIndex *current);
