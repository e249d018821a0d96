// The files of `--profile`.
#pragma once
#include "cli/session.h"
#include "observe/sourcemap/locator.h"

// A locator for the working directory and the operands.
Locator locator_for(Arguments *arguments);
// Says which source maps and files could not be used.
void locator_report(const Locator *locator);

// Reads them into the request, if there are any. False, after saying why, if one is unreadable.
bool profiles_read(Session *session);
// Says so if they had nothing to do with what was analysed.
void profiles_check_match(const Session *session);
