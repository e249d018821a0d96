// `--baseline` and `--write-baseline`. Each function says why it fails, and gives false.
#pragma once
#include "cli/session.h"
#include "report/compare/baseline.h"

typedef struct {
  const char *name; // As the user wrote it.
  const char *path; // With links resolved.
  Baseline baseline;
} BaselineFile;

bool baseline_file_read(Arena *arena, const char *name, BaselineFile *file);
// The same for a file that is to be written, and so need not exist. Any other kind of file is refused.
bool baseline_file_start(Arena *arena, const char *name, BaselineFile *file);

// Both mark the session's known findings.
bool baseline_file_apply(BaselineFile *file, Session *session);
bool baseline_file_record(BaselineFile *file, Session *session);
