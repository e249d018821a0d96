// From the facts' sites and maps to those of a report.
#pragma once
#include "engine/run.h"

bool group_reports_on(const Run *run, const Group *group, Place place);
// Fills the group's `sites`, `maps` and `operations`.
void collect_sites(const Run *run, Group *group, const Facts *facts, Arena *arena);
