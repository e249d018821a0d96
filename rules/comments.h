// The findings about comments that do nothing. The engine, which reads the comments, decides which those are.
#pragma once
#include "rules/finding.h"

// The names must live in the findings' arena. `rule` is "" for a comment that suppresses every rule.
void report_unused_suppression(Findings *out, Place place, const char *rule);
void report_unknown_rule(Findings *out, Place place, const char *name, const char *nearest);
void report_unknown_directive(Findings *out, Place place, const char *name, const char *nearest);
void report_unused_hot_mark(Findings *out, Place place);
