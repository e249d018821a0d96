// What cmake/tree-sitter/runtime.c adds to Tree-sitter's interface.
#pragma once
#include <tree_sitter/api.h>

// As ts_parser_new, for UTF-8 text with no included ranges.
TSParser *parser_new(void);

typedef enum { VISIT_CHILDREN, VISIT_NEXT, VISIT_NO_MORE } Visit;

typedef struct {
  void *context;
  Visit (*meet)(void *context, TSNode node); // The node knows its offsets, but not its row and column.
  void (*leave)(void *context);              // After the children, of which there may be none.
} ParsedVisitor;

// Meets the nodes that a cursor would, in the same order, at a fraction of the cost.
void parsed_walk(const TSTree *tree, const ParsedVisitor *visitor);
