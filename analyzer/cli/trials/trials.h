// `shapelint measure` with `--fix` or `--diff`: tries each fix, and keeps those that pay.
#pragma once
#include "cli/session.h"

// False, after saying why, if the options do not go together.
bool trials_check_options(Arguments *arguments);
// Prints the table, and then prints or applies the fixes that it keeps. False if the job could not be done.
bool trials_run(Session *session);
