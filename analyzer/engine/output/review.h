// What the user has said about findings: levels, test files and comments.
#pragma once
#include "engine/run.h"
#include "rules/measured/bill.h"

// Runs the rules. A suppressed cause is not merged with others, or it would hide them too.
void check_rules(const Run *run, Group *group, const Facts *facts, const Bill *bill);

// Drops the group's findings that are not to be reported, sets the levels of the rest, and adds those about
// comments.
void review_findings(const Run *run, Group *group);
