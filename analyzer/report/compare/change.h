// Compares an analysis with that of an earlier revision.
#pragma once
#include "report/compare/ties.h"

typedef struct {
  const char *from, *to; // Paths from the root of the repository.
} Rename;

typedef Vec(Rename) Renames;

// Both analyses need their sites. Gives, by finding of `current`, whether it is known: it was there before,
// and the change has not made it much worse. Accesses that gained maps say so in their messages from now on.
bool *change_compare(Arena *arena, const Analysis *old, Analysis *current, const char *root,
                     const Renames *renames);

// By file of `current`.
const FileChange *change_by_file(Arena *arena, const Analysis *old, Analysis *current, const char *root,
                                 const Renames *renames);
