// A change to a file's text.
#pragma once
#include "base/span.h"

// Replaces a span of the analysed text, which is empty for an insertion.
typedef struct {
  Place place;
  const char *text; // With the file's own indentation and line ends.
} Edit;

typedef Vec(Edit) Edits;
