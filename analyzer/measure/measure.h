// Turns V8's logs of a run into observations for the engine.
#pragma once
#include "engine/analysis.h"
#include "observe/log/recording.h"

typedef struct Measurer Measurer;

// The analysis says which files count and where their accesses are, so it must have kept its facts. All that
// the measurer makes lives in the locator's arena.
Measurer *measurer_new(const Analysis *analysis, Locator *locator);
// Takes in the maps, caches and counts of one isolate. All of these come before any time.
void measurer_add_shapes(Measurer *measurer, const Recording *recording);
// Takes in the ticks of one isolate, unless it ran none of the analysed files.
void measurer_add_time(Measurer *measurer, LogSource log);
// The paths in the result start from the folder that holds `directory` and all the files.
Observations *measurer_finish(Measurer *measurer, const char *directory);
