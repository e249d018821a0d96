// The wording that `--help` and the man page share.
#pragma once
#include "cli/commands/commands.h"

typedef struct {
  const char *term, *meaning;
} Definition;

extern const char help_introduction[];
// Each ends with an empty entry.
extern const Definition help_examples[], help_statuses[];

// The option's help, with its choices if they are the whole value.
const char *help_for_option(Arena *arena, const Option *option);
