// Confirms or refutes each finding by V8's logs of a real run.
#pragma once
#include "observe/log/recording.h"
#include "report/report.h"

typedef struct Verifier Verifier;

// The analysis must have kept its facts. All that the verifier makes lives in the locator's arena.
Verifier *verifier_new(Analysis *analysis, Locator *locator);
// Takes in the log of one isolate. The order of the logs changes no result.
void verifier_add(Verifier *verifier, Recording *recording);
// Writes the confirmations into the findings.
Verification verifier_finish(Verifier *verifier);
// Gives each miss the finding that names it in `observed`, an analysis of the same files with the run's maps.
void verification_add_causes(Arena *arena, Verification *verification, const Analysis *predicted,
                             const Analysis *observed);

// Whether some claim needs V8 to print each new map in full, which can make the run several times slower.
bool verification_needs_map_details(const Analysis *analysis);
