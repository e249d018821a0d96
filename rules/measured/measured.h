// Findings from a real run.
#pragma once
#include "rules/measured/bill.h"
#include "rules/shared/check.h"

// Gives each charge to the finding that explains it, adds findings for the rest, and levels and ranks them
// all by that time. `first` is the index of the first finding of these facts.
void charge_findings(Check *check, const Bill *bill, uint32_t first);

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
