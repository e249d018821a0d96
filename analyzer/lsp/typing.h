// Detects code that is still being typed.
#pragma once
#include "base/span.h"

// Whether the cursor ends a line that breaks off, as in `this.` or `if (ready)`. Such a line often parses, by
// swallowing the next one.
bool typing_breaks_off(const LineIndex *lines, uint32_t cursor);

typedef struct {
  uint32_t problems;   // Syntax errors, and whatever else would be left out.
  uint32_t directives; // `shapelint-` comments.
} Parsed;

// Parses the text as the file at `path`. From any thread.
Parsed typing_parse(const char *path, Text text);
