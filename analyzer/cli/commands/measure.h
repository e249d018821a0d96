// Taking a measurement.
#pragma once
#include "cli/session.h"
#include "os/child.h"

// Runs the command, or reads the logs that were named. The session's analysis must have kept its facts. NULL,
// after saying why, if there is nothing to report; a command that failed may still have left a run.
Observations *measure_take(const Session *session, ChildExit *ending);
