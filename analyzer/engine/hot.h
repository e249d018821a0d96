// What `shapelint-hot` comments point at.
#pragma once
#include "ir/ir.h"

// The functions and loops of one file, in order of their start.
typedef Vec(Span) HotCandidates;

HotCandidates hot_candidates(Arena *arena, const IrModule *ir);
// The function or loop that starts on a line; an empty span if there is none.
Span hot_subject(const HotCandidates *candidates, const LineIndex *lines, uint32_t line);
