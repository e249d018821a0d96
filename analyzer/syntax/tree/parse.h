// Parses with Tree-sitter, within budgets, and works around what its grammars cannot read.
#pragma once
#include "syntax/tree/node.h"

// Always gives a tree, allocated in `arena`; it is empty if the file is refused.
Tree *tree_parse(Arena *arena, Text source, const SyntaxOptions *options);
