// What changed between two saved runs.
#pragma once
#include "observations/observations.h"
#include "report/terminal/page.h"

void runs_write_text(const Observations *before, const Observations *after, Look look, FILE *stream);
void runs_write_json(const Observations *before, const Observations *after, FILE *stream);
