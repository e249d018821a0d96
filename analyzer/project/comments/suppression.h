// Which rules the comments of one file switch off, and where.
#pragma once
#include "base/names.h"
#include "project/comments/directive.h"

// What one comment says of one rule.
typedef struct {
  Text rule;    // Empty for every rule.
  Span written; // The rule's name, or the whole comment if it names at most one.
  bool is_used;
} Suppression;

typedef struct Switch Switch;

typedef struct {
  Vec(Suppression) all;
  Vec(Directive) others; // The directives that are not about suppression, misspelt ones included.
  Names rules;
  Vec(Switch) switches;
} Suppressions;

Suppressions suppressions_read(Arena *arena, const LineIndex *lines, const Span *comments, uint32_t count);
// Whether a finding that starts at `offset` is suppressed. The comments that do so are marked as used.
bool suppressions_apply(Suppressions *suppressions, const char *rule, uint32_t offset, bool must_be_named);
