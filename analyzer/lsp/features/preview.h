// A quick look at what an edit adds, while the whole of a large project is still to be analysed.
//
// The edited file is analysed with only its imports, which says some things that the whole project would not.
// So it is analysed before the edit too, and only the findings that are new count.
#pragma once
#include "engine/engine.h"

typedef struct {
  Analysis *analysis; // NULL when the edit adds nothing. Its arena owns `added`.
  IdVec added;        // Indices of findings.
} Preview;

// The request names one file, whose text is its first overlay.
Preview preview_make(const Request *request, Text before);
void preview_clear(Preview *preview);

static inline bool spans_overlap(Span left, Span right) {
  return left.start < right.end && right.start < left.end;
}
