// Code that draws no warning, however it is called: scripts, generated files, JSX props, the branches
// that a production build leaves out, and deprecated functions that only made-up calls reach. What a comment,
// the configuration or a profile calls hot is exempt.
#pragma once
#include "engine/observed/profiled.h"

// Call before the rules run, and before hot code is marked.
void cool_development_code(const Run *run, Facts *facts);
// Makes notes of the warnings about such code.
void demote_cold_findings(const Run *run, Findings *findings, const Places *hot);
