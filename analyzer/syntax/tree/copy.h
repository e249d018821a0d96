// Copies Tree-sitter's tree into ours, in one walk that does not recurse.
#pragma once
#include <tree_sitter/api.h>

#include "syntax/tree/node.h"

// `text`, then spaces to the end of the span.
typedef struct {
  Span span;
  const char *text;
} Respelling;

typedef struct {
  Vec(IrProblem) errors;       // The innermost and the outermost alike, in source order.
  Vec(Respelling) respellings; // What would put the grammar's misreadings right.
  bool is_too_deep;
} Flaws;

Flaws tree_copy(Tree *tree, const TSTree *parsed);
