// Which findings to fix: `--only`, with `--quiet` and what is already known.
#pragma once
#include "cli/session.h"
#include "fix/revise.h"

// False, after saying why, if `--only` names a place that has no finding.
bool choice_scope(Session *session, RevisionScope *scope);
