// What the engine does with the remedies of findings.
#pragma once
#include "engine/cache/codec.h"
#include "engine/run.h"

// Marks the repairs and keys that stand for code under a suppressing comment. Such a comment counts as used.
void remedy_apply_suppressions(const Run *run, const Group *group, Remedy *remedy);

typedef void PlaceCoder(Codec *codec, Place *place);
void code_remedy(Codec *codec, Remedy *remedy, PlaceCoder *code_place);
