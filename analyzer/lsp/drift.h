// Where code has moved between two versions of a text. It compares the texts and needs no history, so it
// holds through an undo, a formatter, and a client that sends whole files.
#pragma once
#include "base/span.h"

// A range of text that is the same in both versions.
typedef struct {
  uint32_t from, to, length;
} CommonRange;

typedef Vec(CommonRange) Drift; // In the order of both texts.

Drift drift_between(Arena *arena, Text from, Text to);
Drift drift_reverse(Arena *arena, const Drift *drift);
// From the first to the last byte of the span that is left. False if none is.
bool drift_carry(const Drift *drift, Span span, Span *carried);
// False unless the span is left whole and unchanged.
bool drift_carry_whole(const Drift *drift, Span span, Span *carried);
