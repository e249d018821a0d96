// Running the user's command: the calls that differ between POSIX and Windows. Errors are errno values.
#pragma once
#include "base/text.h"

// A new folder that only this user can enter: absolute, with `/`. NULL with errno set.
const char *child_make_folder(Arena *arena);
int child_make_subfolder(const char *path);
int child_remove_folder(const char *path);
void child_set_variable(const char *name, const char *value);

// From now on a signal that would end this process waits, or goes to the command, so that it can clean up.
void child_hold_signals(void);

typedef struct {
  int status;           // The command's own; or 128 and the signal that ended it.
  int signal;           // That signal, or 0.
  bool was_interrupted; // By Ctrl+C, which is how a server is ended.
  bool was_terminated;  // This process was told to end.
} Ending;

// Runs a program from PATH, with its standard output on standard error. `words` ends with NULL.
int child_run(Arena *arena, const char *const *words, Ending *ending);
