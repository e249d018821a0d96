// Fixing until nothing is left to fix: a fix can uncover another, or have to wait for one that it overlaps.
#pragma once
#include "fix/fix.h"

typedef struct {
  const char *path, *real_path; // As in SourceFile.
  Text original, text;
  IdVec old_lines; // Where each line of `original` starts, and then its length.
  IdVec new_lines; // Where each of those lines starts in `text`; NONE if it was changed.
} RevisedFile;

typedef struct {
  Vec(RevisedFile) files; // In path order.
  uint32_t fixed;         // Findings.
  uint32_t unsafe_left;   // Findings with a fix that was not allowed.
} Revisions;

typedef struct {
  bool includes_unsafe, includes_notes;
  const char *const *rules; // Only the findings of these, unless there are none.
  uint32_t rule_count;
  const bool *is_excluded; // By finding, or NULL. If given, only one pass runs, since later passes number
                           // their findings anew.
  const bool *is_chosen;   // By finding: the user named its place. May be NULL.
} RevisionScope;

bool revision_covers(RevisionScope scope, const Analysis *analysis, uint32_t finding);
// The files that the edits change.
Revisions revisions_of(Arena *arena, const Analysis *analysis, const Edits *edits);

// `analysis` is what `request` gave. The result lies wholly in `arena`.
Revisions revise(Arena *arena, const Request *request, const Analysis *analysis, RevisionScope scope);

// A unified diff that `patch -p1` and `git apply` take, for the file at `path`.
Text revised_diff(Arena *arena, const RevisedFile *file, const char *path);
