// Lets a profile say what is hot, in place of the prediction.
#pragma once
#include "engine/run.h"

typedef Vec(Place) Places;
typedef struct Measures Measures;

// The analysed files in which the profile has time.
uint32_t count_profiled_files(const Run *run);
// Adds all that the profile says of the group.
void digest_timings(Digest *digest, const Run *run, const Group *group);

// Works out the time of each function of the group, and adds the code that is hot to `hot`.
const Measures *measures_take(Arena *arena, const Run *run, const Group *group, const Facts *facts,
                              Places *hot);
// Weighs the findings by the time of their functions, and makes a note of a warning that has next to none.
// `marked` is the code that its author calls hot.
void measures_apply(const Measures *measures, Findings *findings, const Places *marked);
