// Deciding `shapelint-expect` comments. They get runs of their own, so that a pin moves no other finding.
#pragma once
#include "engine/run.h"
#include "run/interp/program.h"

// Whether it may hold a pin, judged without a parse.
bool text_has_pin(Text text);
// A file that was left out, in whole or in part, and that may call the group's pinned code; or NULL.
const Module *pins_skipped_file(const Run *run, const Group *group);
// Adds a finding for each pin that does not hold. The group's comments must have been read.
void check_pins(Arena *scratch, const Run *run, Group *group, const Program *program, const Facts *facts);
