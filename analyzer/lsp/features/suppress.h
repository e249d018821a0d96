// The comments that silence a finding, as edits.
#pragma once
#include "base/span.h"

typedef struct {
  uint32_t offset;
  const char *text; // NULL if there is no way.
} Insertion;

// `path` gives the language, and `offset` is where the finding starts.
Insertion suppress_on_line(Arena *arena, const char *path, const LineIndex *lines, uint32_t offset,
                           const char *rule);
Insertion suppress_in_file(Arena *arena, const char *path, const LineIndex *lines, const char *rule);
