// A pattern as a tree, which samples are drawn from, and as the code that the matcher runs.
#pragma once
#include "regexp/charset.h"

// Deeper nesting is unsupported, which bounds every recursion in this folder.
enum { MAX_PATTERN_DEPTH = 100 };

typedef enum {
  PATTERN_SET,
  PATTERN_SEQUENCE,
  PATTERN_CHOICE,
  PATTERN_GROUP,
  PATTERN_BACKREFERENCE,
  PATTERN_REPEAT,
  PATTERN_LOOK,
  PATTERN_START,
  PATTERN_END,
  PATTERN_BOUNDARY,
} PatternKind;

typedef struct RegexpNode RegexpNode;
struct RegexpNode {
  PatternKind kind;
  uint32_t flags;           // Those in force here: `(?i:...)` changes them.
  RegexpNode *child, *next; // The first child, and the next sibling.
  CharSet *set;
  uint32_t group, group_end; // A group's number; for a repeat, the range of those inside it.
  uint32_t min, max;         // NONE is no upper bound.
  bool is_lazy, is_negated, looks_behind;
};

// Fills in `status`, `groups` and `tree`.
void regexp_parse(Arena *arena, Regexp *regexp, Utf16 source);

typedef enum {
  MATCH_SET,
  MATCH_RUN,   // A greedy repeat of one set.
  MATCH_SPLIT, // Goes on, with `target` as the alternative.
  MATCH_JUMP,
  MATCH_SAVE, // The position, into `slot`.
  MATCH_BACKREFERENCE,
  MATCH_ASSERT,
  MATCH_LOOK,      // Its body follows, up to a MATCH_ACCEPT; `target` is after that.
  MATCH_LOOP_INIT, // `slot` counts the rounds, and the next register has where the round began.
  MATCH_LOOP_TEST, // `target` is the exit.
  MATCH_LOOP_ENTER,
  MATCH_LOOP_AGAIN, // `target` is the test.
  MATCH_ACCEPT,
} MatchOperation;

typedef struct RegexpInstruction {
  MatchOperation operation;
  bool backward; // In a lookbehind.
  uint32_t slot, target;
  const RegexpNode *node;
} RegexpInstruction;
