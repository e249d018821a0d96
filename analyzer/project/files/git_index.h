// The paths in git's index file, versions 2 to 4: see gitformat-index(5).
#pragma once
#include "os/disk.h"

typedef struct {
  Strings
      paths; // In the file's order. In a split index, an entry that replaces a shared one has an empty path.
  // For a split index:
  const char *shared_name; // The file that holds the other entries, or NULL.
  Text deleted;            // Starts with a bitmap of those that are gone.
} GitIndex;

// False if the bytes are no index. Any are safe to pass.
bool git_index_parse(Arena *arena, Text bytes, GitIndex *index);
// Adds the entries of the shared index that a split one has not deleted.
void git_index_add_shared(Arena *arena, GitIndex *index, const GitIndex *shared);
