// `--watch`: runs a command again whenever something that it read has changed.
#pragma once
#include "cli/commands/commands.h"

// Returns only if the command cannot be started.
Status watch_run(const Command *command, const Arguments *arguments);

// Also watches the folder where git keeps its state, which had `version` when `commit` was the merge base.
void watch_revision(Watch *watch, const char *git_folder, uint64_t version, const char *commit);

// As engine_analyse, but it starts again on an edit during further samples, and it may give a draft.
Analysis *watch_analyse(const Watch *watch, const Request *request);

// Takes over a round's analysis. False if it says what the last one said, so that there is nothing to report.
bool watch_accept(Watch *watch, Analysis *analysis);
