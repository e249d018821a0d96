// What the grammars' symbols become in our tree.
#pragma once
#include "syntax/tree/node.h"

typedef struct {
  const char *name;
  uint8_t kind;         // NODE_ERASED for a token.
  uint8_t min_children; // With fewer, the node is a syntax error.
  uint8_t op;           // Of a token.
  bool is_leaf;
  uint32_t flags; // Of the node; for a token or a MODIFIER, of its parent.
} SymbolInfo;

// A symbol that is not listed, as all types, is erased.
const SymbolInfo *symbol_info(const char *name, bool is_named);
