// Which source showed a finding's fault: not just its access, which any client may have run without harm.
#pragma once
#include "rules/shared/check.h"

// `site` may be NULL. It tells which workload it was, which a tally does not.
Witness witness_of_tally(const Facts *facts, const Tally *tally, const Site *site);
// That of the objects which the cause changed, at the access that suffers most; with no access, of its step.
Witness witness_of_cause(const Facts *facts, const Cause *cause);
