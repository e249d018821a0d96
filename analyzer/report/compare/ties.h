// What ties a finding to a change: the changed line that brings it about.
#pragma once
#include "report/compare/hunks.h"
#include "report/report.h"

typedef struct {
  Hunks hunks;
  const char *moved_from; // Or NULL.
} FileChange;

// `changes` goes by the files of the analysis. Each of these adds the tie to the finding's related places,
// and says whether there is one.

// By the places that the finding names.
bool tie_by_places(Analysis *analysis, const FileChange *changes, Finding *finding);
// By the code that builds its objects and brings them to its accesses. `facts` must have passages.
bool tie_by_paths(Analysis *analysis, const FileChange *changes, Finding *finding, const Facts *facts);

void tie_add(Analysis *analysis, Finding *finding, Place place, const char *message);
