// What the commands that analyse share: running the engine, and delivering its reports.
#pragma once
#include "cli/io/console.h"
#include "cli/io/destinations.h"

typedef struct {
  Arguments *arguments;
  Request request;
  Meter meter;
  Analysis *analysis;
  Report report;
} Session;

// Analyses the operands, and names what was skipped. False, after saying why, if the job cannot be done.
// session_end must follow in any case.
bool session_start(Session *session, Arguments *arguments);
// Analyses again, with a real run for evidence, and so does any later session of these arguments.
bool session_observe(Session *session, const Observations *observations);
// Writes each report that was asked for.
bool session_deliver(Session *session, bool of_sites);
void session_end(Session *session);
