// What a finding's evidence is.
#pragma once
#include "engine/run.h"

void describe_sources(const Run *run, const Facts *facts, Findings *findings);
