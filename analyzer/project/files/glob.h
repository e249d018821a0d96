// Patterns for paths: `*`, `?` and `[a-z]` within a name, and `**` for any number of folders.
#pragma once
#include "project/project.h"

// Whether the whole of `path` matches. A backslash quotes the next character. Time is at worst the product of
// the lengths.
bool glob_matches(const char *glob, const char *path);

// Adds each pattern that the `{a,b}` groups of `glob` stand for. False if it is too long, or they are too
// many.
bool glob_expand_braces(Arena *arena, const char *glob, Strings *globs);

// Adds the real files and folders that match below `folder`. Wildcards pass over node_modules and hidden
// names.
void glob_find(Project *project, const File *folder, const char *glob, Files *found);
