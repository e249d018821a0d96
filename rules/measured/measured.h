// Findings from a real run.
#pragma once
#include "rules/measured/bill.h"
#include "rules/shared/check.h"

// The rules run twice: over what the run showed, and then over everything.

// Gives each charge to the finding that explains it, adds findings for the rest, and levels and ranks them
// all by that time. Those that the run has no part in are dropped. `first` is the index of the pass's first.
void charge_findings(Check *check, const Bill *bill, uint32_t first);
// Of the second pass's findings, keeps those that the first pass's, from `measured` on, do not stand for.
void keep_predictions(Check *check, const Bill *bill, uint32_t measured, uint32_t first);

// scope.c

// By step: whether the run took it.
const bool *steps_of_run(Arena *arena, const Facts *facts, const Bill *bill);
void keep_charged_operations(Causes *causes, const Bill *bill);
// A map may have the history that a test gave it, in code that the run never reached.
void drop_absent_places(const Facts *facts, const Bill *bill, Finding *finding);

// unexplained.c

// Equal for the charges that make one finding, where no cause explains them.
uint64_t unexplained_topic(const Check *check, const Charge *charge);
// Equal for all that take one kind of cure, in whatever function.
uint64_t unexplained_cure(Check *check, const Charge *charge);
// Adds the finding, in the words of its costliest charge.
void report_unexplained(Check *check, const Bill *bill, const Charge *charge);
// Whether it is an access that only its receivers can make slow.
bool charge_is_named(const Facts *facts, const Charge *charge);
// Whether primitives help to make it megamorphic, which no change to the objects would end.
bool charge_has_primitives(const Facts *facts, const Charge *charge);
