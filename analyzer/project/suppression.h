// Which rules the comments of one file switch off, and where.
#pragma once
#include "project/directive.h"

typedef struct {
  Text rule;      // Empty for every rule.
  Span covered;   // A finding that starts here is suppressed.
  Span written;   // The rule's name, or the whole comment if it names at most one.
  bool is_region; // From `shapelint-disable`.
  bool is_used;
} Suppression;

typedef struct {
  Text source;
  Vec(Suppression) all;
  Vec(Directive) partial_enables; // Those that name rules, and so make exceptions to a region for every rule.
  Vec(Directive) others;          // The directives that are not about suppression, misspelt ones included.
} Suppressions;

// `comments` are in source order.
Suppressions suppressions_read(Arena *arena, const LineIndex *lines, const Span *comments, uint32_t count);
// Whether a finding is suppressed. Each comment that does so is marked as used.
bool suppressions_apply(Suppressions *suppressions, const char *rule, uint32_t offset, bool must_be_named);
