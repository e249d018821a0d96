// Confirms or refutes each finding by what the measurer has gathered of a real run.
#pragma once
#include "measure/measure.h"
#include "report/report.h"

typedef struct Verifier Verifier;

// What V8 has to log for the claims of some findings, beyond what it always does.
typedef struct {
  bool map_details; // Each new map in full, which can make the run several times slower.
  bool samples;
} Needs;

Needs verification_needs(const Analysis *analysis);

// The analysis is the measurer's.
Verifier *verifier_new(Arena *arena, Analysis *analysis, Measurer *measurer);
// Looks at the maps of one isolate, which the measurer does not keep. Their order changes no result.
void verifier_add(Verifier *verifier, const Isolate *isolate);
// Writes the confirmations into the findings.
Verification verifier_finish(Verifier *verifier);
// Gives each miss the finding that names it in `observed`, an analysis of the same files with the run's maps.
void verification_add_causes(Arena *arena, Verification *verification, const Analysis *predicted,
                             const Analysis *observed);
