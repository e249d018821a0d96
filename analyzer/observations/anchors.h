// Names places by the text of their lines, so that they survive edits elsewhere.
#pragma once
#include "observations/observations.h"

Anchor anchor_at(const LineIndex *lines, uint32_t file, uint32_t offset);
// Sets `offsets[id]` for each anchor of the file: where it is now, or NONE if its line has changed or gone.
void anchors_find(const Observations *observations, uint32_t file, const LineIndex *lines, uint32_t *offsets);

// For ObservedFile.functions. Blanks do not count.
uint32_t function_hash(Text source, Span span);
