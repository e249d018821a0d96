// Starting other programs. Errors are errno values, and each list of `words` ends with NULL.
#pragma once
#include "base/text.h"

// Whether a `#!/bin/sh` script on PATH can stand in for a program.
#ifdef _WIN32
enum { CHILD_CAN_BE_SCRIPT = 0 };
#else
enum { CHILD_CAN_BE_SCRIPT = 1 };
#endif

// Call it before the first program is started.
void child_set_up(void);
// A NULL `value` removes it.
void child_set_variable(const char *name, const char *value);

// From now on a signal that would end this process stays pending, or is forwarded by child_run, so that the
// caller can clean up.
void child_forward_signals(void);

typedef struct {
  int status;           // The exit status; or 128 plus the signal that ended the child.
  int signal;           // That signal, or 0.
  bool was_interrupted; // By Ctrl+C, which is how a server is stopped.
  bool was_terminated;  // This process was told to end.
} ChildExit;

// Runs a program from PATH, with its standard output on standard error.
int child_run(Arena *arena, const char *const *words, ChildExit *result);
// Runs a program from PATH without a shell, and adds its standard output to `output`.
int child_capture(const char *const *words, Buffer *output, bool *succeeded);
