// Copies Tree-sitter's tree into ours, in one walk that does not recurse.
#pragma once
#include <tree_sitter/api.h>

#include "syntax/tree/node.h"

typedef struct {
  Vec(IrProblem) errors; // The innermost and the outermost alike, in source order.
  IdVec arrow_ends;      // Where the grammar ran an arrow function's block into the next statement.
  bool is_too_deep;
} Flaws;

Flaws tree_copy(Tree *tree, const TSTree *parsed);
