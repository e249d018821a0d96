// The file that `shapelint measure --save` writes. docs/measure.md describes it.
#pragma once
#include "observations/observations.h"

// JSON, with one entry to a line.
Text saved_run_write(Arena *arena, const Observations *run);
// NULL, or why the text is no saved run. It starts with "line:column: " where it has a position.
const char *saved_run_read(Arena *arena, Text text, Observations *run);
