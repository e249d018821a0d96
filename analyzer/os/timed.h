// Running a program out of sight, for its exit status and its time. Call child_forward_signals first.
#pragma once
#include "base/text.h"
#include "os/clock.h"

typedef enum { TIMED_ENDED, TIMED_TOO_LONG, TIMED_INTERRUPTED } TimedEnd;

typedef struct {
  TimedEnd end;
  int status;     // If it ended. 127 if it could not be started.
  double seconds; // Of CPU time, with that of its own children.
} Timed;

// Runs a line of the system's shell in `folder`, with no input and its output in the file `log`. All that it
// started is ended with it. Gives an errno value.
int timed_run(const char *line, const char *folder, const char *log, Moment deadline, Timed *result);
// The word as the shell must be given it.
const char *timed_quote(Arena *arena, const char *word);
// Whether this process has been told to end.
bool timed_is_interrupted(void);
