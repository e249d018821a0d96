// Directives: the comments that start with `shapelint-`.
#pragma once
#include "base/span.h"

typedef enum {
  DIRECTIVE_DISABLE_NEXT_LINE,
  DIRECTIVE_DISABLE_LINE,
  DIRECTIVE_DISABLE,
  DIRECTIVE_ENABLE,
  DIRECTIVE_HOT,
  DIRECTIVE_EXPECT,
  DIRECTIVE_MISSPELT,
  DIRECTIVE_NONE, // Prose that mentions shapelint.
} DirectiveKind;

typedef struct {
  DirectiveKind kind;
  Span comment;
  Span name;
  const char *meant;   // The directive's name; for a misspelt one, the nearest.
  Vec(Span) arguments; // The words before `--`, which commas or spaces separate.
} Directive;

// `comment` includes the comment's own marks.
Directive directive_parse(Arena *arena, Text source, Span comment);

typedef Vec(Directive) Directives;

// The one that the comment opens with, and those further on, as in a documentation comment: any that starts a
// line, and a pin anywhere but in backticks.
Directives directives_in(Arena *arena, Text source, Span comment);

// The line that a directive applies to: its own if code stands before it, else the next line with code.
// `*next_code` starts at 0; over comments in source order, it saves passing a run of them more than once.
uint32_t directive_subject_line(const LineIndex *lines, Span comment, uint32_t *next_code);
