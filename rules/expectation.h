// The code that `shapelint-expect` comments pin.
#pragma once
#include "facts/facts.h"
#include "rules/finding.h"

typedef struct {
  Place comment;
  Text claim;  // The word after `shapelint-expect`; it may be empty.
  Place scope; // The function or statement; its span is empty if there is none.
} Pin;

void check_pin(const Facts *facts, const Pin *pin, Findings *out);
// Whether the finding says that a pin cannot be decided.
bool finding_is_undecided_pin(const Finding *finding);
