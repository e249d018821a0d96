// `--watch`: runs a command again whenever something that it read has changed.
#pragma once
#include "cli/commands.h"

// Returns only if the command cannot be started.
Status watch_run(const Command *command, const Arguments *arguments);

// Takes over a round's analysis. False if it says what the last one said, so that there is nothing to report.
bool watch_accept(Watch *watch, Analysis *analysis);
