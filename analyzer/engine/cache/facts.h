// A group's facts as bytes, which also serve the same code at other offsets.
#pragma once
#include "engine/cache/codec.h"
#include "facts/facts.h"
#include "ir/layout.h"
#include "run/interp/program.h"

// A stored place has its file's position in the program, and its span in ranks.
typedef struct {
  const Program *program;
  const IrLayout *layouts; // By unit. That of JSON is of an empty module.
  Table positions;         // By Place.file.
} Placing;

Place place_to_stored(const Placing *placing, Place place);
Place place_from_stored(const Placing *placing, Place stored);

void code_limit(Codec *codec, LimitCount *limit);
// It leaves the facts as they were. They must have no passages.
void facts_write(Codec *codec, const Placing *placing, Facts *facts);
// The codec's arena is not used.
Facts *facts_read(const Codec *codec, const Placing *placing);
