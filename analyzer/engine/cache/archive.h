// What running a group's code gave, kept apart from what the rules made of it. It outlasts every change that
// the interpreter cannot see: to comments, spacing and most types, and to the settings of the rules.
#pragma once
#include "engine/run.h"

typedef struct Archive Archive;

// For the thread that runs the group. NULL if the request has no cache, and the others then do nothing.
Archive *archive_open(Arena *arena, Run *run, const Group *group, const Program *program);
// The facts that running the program now would give, or NULL.
Facts *archive_find(const Archive *archive, Stage stage);
// In place of those that it has for the group and stage, unless they are as quick to make again.
void archive_keep(const Archive *archive, Stage stage, Facts *facts);
