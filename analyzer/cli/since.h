// `--since`: which findings an earlier revision already had.
#pragma once
#include "cli/revision.h"
#include "cli/session.h"

// Analyses the revision as the session analysed the present, and marks the session's known findings.
void revision_compare(Revision *revision, Session *session);
