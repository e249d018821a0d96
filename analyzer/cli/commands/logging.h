// Runs a command so that each of its Node processes writes V8's log, into a folder of its own.
#pragma once
#include "cli/usage/arguments.h"
#include "observe/log/log_lines.h"
#include "os/child.h"

// What to log; a set of these.
enum {
  LOG_SHAPES = 1 << 0,      // Maps and inline caches.
  LOG_MAP_DETAILS = 1 << 1, // Each new map in full, which can make the run several times slower.
  LOG_COUNTS = 1 << 2,      // How often each block runs.
  LOG_TIME = 1 << 3,
  LOG_UNOPTIMISED = 1 << 4, // With the optimisers off, no access passes its cache by.
};

typedef struct {
  Arena *arena;
  const char *folder;
  Strings flags;
  uint32_t runs;
  Strings former_values; // Of the variables that it sets.
} Logging;

// Makes the folder, and sets the environment that commands inherit. False, after saying why, if it cannot.
// logging_end must follow in any case.
bool logging_start(Logging *logging, Arena *arena);
// Runs the command, and adds the paths of its logs to `logs`. False, after saying why, if it cannot be
// started or this process is told to end. A command that fails is not that: see ending_check.
bool logging_run(Logging *logging, unsigned contents, const Strings *command, ChildExit *ending,
                 Strings *logs);
// Removes the folder, and restores the environment.
void logging_end(const Logging *logging);

// False, after saying so, if the command failed. Ctrl+C is no failure.
bool ending_check(const ChildExit *ending);

typedef void LogReader(void *context, LogSource log);
// Reads each log, and shows on a terminal how far it is. `passes` is how often `read` goes through one.
bool logs_read(const Arguments *arguments, const Strings *logs, uint32_t passes, LogReader *read,
               void *context);
