// Makes every Node process of a command write V8's log, into a folder of its own.
#pragma once
#include "os/disk.h"

typedef struct {
  Arena *arena;
  const char *folder;
  Strings flags;
} Logging;

// Makes the folder, and sets the environment that the command inherits. False, after saying why, if it
// cannot. logging_end must follow in any case.
bool logging_start(Logging *logging, Arena *arena, bool keeps_map_details);
// The command, with the flags if it is Node itself. A NULL follows its words.
const char *const *logging_command(const Logging *logging, const Strings *command);
// The paths of the logs.
Strings logging_list(const Logging *logging);
// Removes the folder.
void logging_end(const Logging *logging);
