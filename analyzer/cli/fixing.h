// `--fix` and `--diff`, and the fixes that reports show.
#pragma once
#include "cli/session.h"
#include "fix/revise.h"

// False, after saying why, if the options do not go together.
bool fixing_check_options(const Arguments *arguments);

typedef struct {
  bool has_written; // So the analysis is out of date.
  bool has_printed; // A diff or the fixed input, which takes the place of the report.
  bool has_failed;
} Fixing;

// Does nothing unless the options ask for it.
Fixing fixing_run(Session *session);
// Prints the diff or the fixed input, or writes the files; and sums up.
Fixing fixing_deliver(Session *session, const Revisions *revisions);

// Replaces the file in one step, unless it no longer holds what was analysed. NULL, or why it was left alone.
const char *fixing_write(Arena *arena, const RevisedFile *file);

// As much as the reports' formats use; NULL if they use none.
Fixes *fixing_for_reports(const Session *session);
