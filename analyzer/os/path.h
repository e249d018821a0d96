// Paths as text, with `/` between their parts. Nothing here touches the disk.
#pragma once
#include "base/text.h"

bool path_is_absolute(const char *path);
// `path` as seen from the absolute `folder`, with no `.`, `..`, doubled or trailing slash.
const char *path_join(Arena *arena, const char *folder, const char *path);

// The rest take what path_join gives.

// NULL for a root.
const char *path_parent(Arena *arena, const char *path);
const char *path_base(const char *path);
// With its dot; "" if there is none.
const char *path_extension(const char *path);
// What follows `folder` in `path`: "" if they are equal, NULL if `path` lies elsewhere.
const char *path_within(const char *folder, const char *path);
// The way from `folder` to `path`; "." if they are equal.
const char *path_relative(Arena *arena, const char *folder, const char *path);

// A copy with each backslash turned into a slash, for paths written on Windows.
char *path_with_slashes(Arena *arena, const char *path);

// Whether `name` is one of the space-separated `names`.
bool name_is_among(Text name, const char *names);
// Whether one of the folders on the way along `path` has one of these names.
bool path_passes_through(const char *path, const char *names);
