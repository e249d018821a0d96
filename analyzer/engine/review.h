// What the user has said about findings: levels, test files and comments.
#pragma once
#include "engine/run.h"

// Drops the group's findings that are not to be reported, sets the levels of the rest, and adds those about
// comments.
void review_findings(const Run *run, Group *group);
