// Lists of patterns in the manner of .gitignore, where the last one that matches decides.
#pragma once
#include "project/project.h"

typedef struct {
  const char *glob;
  bool negated;
  bool only_folders;
  bool anchored; // It is matched against the whole path, and not just the last name.
} Pattern;

typedef Vec(Pattern) Patterns;

typedef enum { MATCH_NONE, MATCH_POSITIVE, MATCH_NEGATED } Match;

void patterns_add_gitignore(Arena *arena, Patterns *patterns, Text text);
// A pattern from a JSON file, which may also have braces, a leading `./`, and backslashes between its parts.
// False if it is past the limits.
bool patterns_add(Arena *arena, Patterns *patterns, const char *written);

// `path` is relative to the patterns' folder. Only the path itself is looked at, as during a walk.
Match patterns_match(const Patterns *patterns, const char *path, bool is_folder);
// Whether the path is selected, itself or by a folder that holds it. The innermost match decides.
bool patterns_cover(const Patterns *patterns, const char *path, bool is_folder);
