// "Did you mean": the valid name that is closest to a mistaken one.
#pragma once
#include "base/text.h"

// A shorter text is part of too many names to suggest one.
enum { MIN_NAME_PART = 3 };

// Insertions, deletions, changes and swaps of neighbours, whatever the case. Long texts count by their start.
uint32_t edit_distance(Text left, Text right);
// The first of the closest; NULL only if there are no names.
const char *nearest_name(const char *given, const char *const *names, uint32_t count);
