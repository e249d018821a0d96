// More evidence for the findings that rest on made-up calls.
#pragma once
#include "engine/run.h"
#include "run/interp/program.h"

// `facts` are from one sample, and have their verdicts. Returns them, or frees them and returns the mean of
// several, with verdicts, if a finding that the group reports is in doubt.
Facts *settle_doubts(const Run *run, Group *group, Program program, Facts *facts);
